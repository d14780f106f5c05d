#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "wcoreset/coreset/signatures.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "coreset/signature_table.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wcoreset::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block = SignatureTable::block;
constexpr std::size_t entries = std::tuple_size_v<Signature>;
using Tag = hn::CappedTag<float, block>;

void measure_blocks(const Signature& query, const float* signatures, std::span<float> distances) {
  const Tag tag;
  for (std::size_t first = 0; first < distances.size(); first += hn::Lanes(tag)) {
    const float* column = signatures + first / block * block * entries + first % block;
    auto even = hn::Zero(tag), odd = even;
    for (std::size_t k = 0; k < entries; k += 2) {
      const auto a = hn::Sub(hn::LoadU(tag, column + k * block), hn::Set(tag, query[k]));
      const auto b = hn::Sub(hn::LoadU(tag, column + (k + 1) * block), hn::Set(tag, query[k + 1]));
      even = hn::MulAdd(a, a, even);
      odd = hn::MulAdd(b, b, odd);
    }
    hn::StoreU(hn::Add(even, odd), tag, &distances[first]);
  }
}

std::size_t count_within(std::span<const float> distances, float limit) {
  const Tag tag;
  std::size_t count = 0;
  for (std::size_t first = 0; first < distances.size(); first += hn::Lanes(tag)) {
    count += hn::CountTrue(tag, hn::Le(hn::LoadU(tag, &distances[first]), hn::Set(tag, limit)));
  }
  return count;
}

/// A limit that `count` distances are within, and few more unless they tie. Bisection on the bits
/// of the limit takes a dozen branch-free passes, which is much less than a partial sort.
float selection_limit(std::span<const float> distances, std::size_t count) {
  std::int32_t low = -1;
  auto high = std::bit_cast<std::int32_t>(std::numeric_limits<float>::max());
  while (high - std::int64_t{low} > 1) {
    const std::int32_t middle = std::midpoint(low, high);
    const std::size_t within = count_within(distances, std::bit_cast<float>(middle));
    (within < count ? low : high) = middle;
    if (within >= count && within <= count + count / 4) break;
  }
  return std::bit_cast<float>(high);
}

void find_nearest(std::span<const float> distances, std::size_t count, std::vector<Slot>& places) {
  const Tag tag;
  const float limit = selection_limit(distances, count);
  const std::size_t enough_ties = places.size() + 2 * count;
  for (std::size_t first = 0; first < distances.size(); first += hn::Lanes(tag)) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, hn::Le(hn::LoadU(tag, &distances[first]), hn::Set(tag, limit)),
                      bytes.data());
    for (unsigned bits = bytes[0] | bytes[1] << 8U; bits != 0; bits &= bits - 1) {
      const std::size_t at = first + std::countr_zero(bits);
      if (distances[at] < limit || places.size() < enough_ties) {
        places.push_back(static_cast<Slot>(at));
      }
    }
  }
}

}  // namespace wcoreset::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wcoreset {

HWY_EXPORT(measure_blocks);
HWY_EXPORT(find_nearest);
using HWY_NAMESPACE::entries;

void SignatureTable::set(std::size_t row, const Signature& signature) {
  const std::size_t start = row / block * block * entries;
  values_.resize(std::max(values_.size(), start + block * entries));
  for (std::size_t k = 0; k < entries; ++k) values_[start + k * block + row % block] = signature[k];
}

Signature SignatureTable::operator[](std::size_t row) const {
  Signature signature;
  for (std::size_t k = 0; k < entries; ++k) {
    signature[k] = values_[row / block * block * entries + k * block + row % block];
  }
  return signature;
}

std::size_t SignatureTable::measure(const Signature& query, std::size_t begin, std::size_t end,
                                    std::vector<float>& distances) const {
  if (begin >= end) return begin;
  const std::size_t base = begin / block * block, count = (end - base + block - 1) / block * block;
  distances.resize(distances.size() + count);
  const auto added = std::span(distances).last(count);
  HWY_DYNAMIC_DISPATCH(measure_blocks)(query, &values_[base * entries], added);
  std::ranges::fill(added.first(begin - base), std::numeric_limits<float>::infinity());
  std::ranges::fill(added.subspan(end - base), std::numeric_limits<float>::infinity());
  return base;
}

void add_nearest(std::span<const float> distances, std::size_t count, std::vector<Slot>& places) {
  HWY_DYNAMIC_DISPATCH(find_nearest)(distances, count, places);
}

}  // namespace wcoreset
#endif
