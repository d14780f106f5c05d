#include "metric/profile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metric/profile.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wcoreset::metric::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, direction_count>;
using Row = Projections::value_type;

template <bool Weighted>
HWY_INLINE void order_pair(Row* values, Row* masses, std::size_t low, std::size_t high) {
  const Tag tag;
  for (std::size_t k = 0; k < direction_count; k += hn::Lanes(tag)) {
    const auto a = hn::LoadU(tag, &values[low][k]);
    const auto b = hn::LoadU(tag, &values[high][k]);
    hn::StoreU(hn::Min(a, b), tag, &values[low][k]);
    hn::StoreU(hn::Max(a, b), tag, &values[high][k]);
    if constexpr (Weighted) {
      const auto swapped = hn::Lt(b, a);
      const auto mass_a = hn::LoadU(tag, &masses[low][k]);
      const auto mass_b = hn::LoadU(tag, &masses[high][k]);
      hn::StoreU(hn::IfThenElse(swapped, mass_b, mass_a), tag, &masses[low][k]);
      hn::StoreU(hn::IfThenElse(swapped, mass_a, mass_b), tag, &masses[high][k]);
    }
  }
}

/// Batcher's merge exchange. It has no branch on the data, so each lane sorts its own direction.
template <bool Weighted>
void sort_lanes(Row* values, Row* masses, std::size_t count) {
  const std::size_t top = std::bit_ceil(count) / 2;
  for (std::size_t run = top; run > 0; run /= 2) {
    for (std::size_t span = top, gap = run, start = 0; gap > 0;
         gap = span - run, span /= 2, start = run) {
      for (std::size_t i = start; i + gap < count; i += ((i + 1) & (run - 1)) == 0 ? run + 1 : 1) {
        order_pair<Weighted>(values, masses, i, i + gap);
      }
    }
  }
}

/// sin(pi x) for x in [-1/2, 1/2], to 2e-4, which is ample for an estimate.
HWY_INLINE hn::Vec<Tag> sin_pi(hn::Vec<Tag> x) {
  const Tag tag;
  const auto square = hn::Mul(x, x);
  const auto tail = hn::MulAdd(square, hn::Set(tag, 2.316768F), hn::Set(tag, -5.141429F));
  return hn::Mul(x, hn::MulAdd(square, tail, hn::Set(tag, 3.140864F)));
}

/// By parts, a coefficient is a sum over the gaps between neighbours, each times a sine of the mass
/// to its left; the sines of the orders follow from Chebyshev's recurrence.
void sum_gaps(const Projections& values, const Projections& masses, Profile& profile) {
  const Tag tag;
  const auto half = hn::Set(tag, 0.5F);
  const auto equal_mass = hn::Set(tag, 1.0F / static_cast<float>(values.size()));
  for (std::size_t k = 0; k < direction_count; k += hn::Lanes(tag)) {
    auto mass_to_right = half;  // less one half
    for (std::size_t i = 0; i + 1 < values.size(); ++i) {
      mass_to_right =
          hn::Sub(mass_to_right, masses.empty() ? equal_mass : hn::LoadU(tag, &masses[i][k]));
      const auto cosine = sin_pi(mass_to_right);
      const auto twice_cosine = hn::Add(cosine, cosine);
      const auto gap = hn::Sub(hn::LoadU(tag, &values[i + 1][k]), hn::LoadU(tag, &values[i][k]));
      auto term = hn::Mul(gap, sin_pi(hn::Sub(half, hn::Abs(mass_to_right))));
      auto previous = hn::Zero(tag);
      for (auto& order : profile) {
        hn::StoreU(hn::Add(hn::LoadU(tag, &order[k]), term), tag, &order[k]);
        const auto next = hn::MulSub(twice_cosine, term, previous);
        previous = term;
        term = next;
      }
    }
  }
}

void sort_and_sum(Projections& values, Projections& masses, Profile& profile) {
  (masses.empty() ? sort_lanes<false> : sort_lanes<true>)(values.data(), masses.data(),
                                                          values.size());
  Profile sums{};
  sum_gaps(values, masses, sums);
  profile = sums;
}

}  // namespace wcoreset::metric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wcoreset::metric {

HWY_EXPORT(sort_and_sum);

namespace {

/// What integration by parts leaves over, times the root of the order's gain. The gain's exponent
/// ranked pairs best on uniform, Gaussian and clustered sets alike.
std::array<float, order_count> order_factors() {
  std::array<float, order_count> factors{};
  for (std::size_t order = 0; order < order_count; ++order) {
    const auto waves = static_cast<double>(order + 1);
    const double gain = 2 * std::pow((waves + 1) / 2, 0.7);
    factors[order] = static_cast<float>(std::sqrt(2 * gain) / (std::numbers::pi * waves));
  }
  return factors;
}

}  // namespace

void project(const Cloud& cloud, std::span<const std::array<float, direction_count>> directions,
             Projections& projections) {
  projections.resize(cloud.size);
  for (std::size_t i = 0; i < cloud.size; ++i) {
    std::array<float, direction_count> sums{};
    for (std::size_t k = 0; k < directions.size(); ++k) {
      const auto coordinate = static_cast<float>(cloud.at(i, k));
      for (std::size_t j = 0; j < direction_count; ++j) sums[j] += coordinate * directions[k][j];
    }
    projections[i] = {sums};
  }
}

Profile quantile_profile(Projections& projections, std::span<const double> masses) {
  thread_local Projections mass_rows;
  mass_rows.resize(masses.size());
  for (std::size_t i = 0; i < masses.size(); ++i) mass_rows[i].fill(static_cast<float>(masses[i]));
  Profile profile;
  HWY_DYNAMIC_DISPATCH(sort_and_sum)(projections, mass_rows, profile);
  static const auto factors = order_factors();
  for (std::size_t order = 0; order < order_count; ++order) {
    for (float& coefficient : profile[order]) coefficient *= factors[order];
  }
  return profile;
}

}  // namespace wcoreset::metric
#endif
