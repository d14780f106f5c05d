#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "wcoreset/transport/cloud.hpp"

namespace wcoreset::metric {

inline constexpr std::size_t direction_count = 16;
inline constexpr std::size_t order_count = 12;

/// For each order and direction, a cosine coefficient of the quantile function of the points'
/// projections. Order k has k + 1 half-waves; reversing a direction negates the odd orders.
/// Projection hides fine detail more than coarse, so higher orders are amplified. Then the squared
/// differences of two profiles, averaged over directions, sum to about the squared distance.
using Profile = std::array<std::array<float, direction_count>, order_count>;

/// One point's projections. Aligned, so that no vector access of the sort spans two cache lines.
struct alignas(64) ProjectionRow : std::array<float, direction_count> {};
using Projections = std::vector<ProjectionRow>;

/// @param directions for each axis of the cloud, its component in every direction.
void project(const Cloud& cloud, std::span<const std::array<float, direction_count>> directions,
             Projections& projections);

/// Sorts `projections` on the way. @param masses empty if equal.
[[nodiscard]] Profile quantile_profile(Projections& projections, std::span<const double> masses);

}  // namespace wcoreset::metric
