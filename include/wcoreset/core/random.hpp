#pragma once

#include <cstdint>

namespace wcoreset {

/// A random number that depends on the seed and the index alone (SplitMix64), so that neither
/// threads nor ranks change it. Distinct indices give distinct numbers.
[[nodiscard]] constexpr std::uint64_t random_key(std::uint64_t seed, std::uint64_t index) {
  const auto mix = [](std::uint64_t z) {
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebULL;
    return z ^ (z >> 31U);
  };
  return mix(mix(seed) + (index + 1) * 0x9e3779b97f4a7c15ULL);
}

}  // namespace wcoreset
