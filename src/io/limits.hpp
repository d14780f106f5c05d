#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "io/failure.hpp"

namespace wcoreset::io {

/// The bytes of one instance: a line, a row of arrays, or a file of its own.
inline constexpr std::size_t max_record_bytes = std::size_t{128} << 20U;
/// The numbers in one list of an instance, such as its coordinates or the ends of its edges.
inline constexpr std::size_t max_values = std::size_t{1} << 24U;
/// The bytes of an array in Fortran order, all of which every rank holds in memory.
inline constexpr std::size_t max_fortran_bytes = std::size_t{1} << 30U;

/// How far compressed data may expand: far more than numbers do, even numbers that repeat.
[[nodiscard]] constexpr std::uint64_t most_unpacked(std::uint64_t packed) {
  return std::max(std::uint64_t{32} << 20U, 250 * packed);
}

/// @throws InputError if an instance of that many bytes is too long.
inline void check_record_size(std::size_t bytes) {
  if (bytes > max_record_bytes) {
    refuse("the instance is longer than the limit of {} MiB", max_record_bytes >> 20U);
  }
}

}  // namespace wcoreset::io
