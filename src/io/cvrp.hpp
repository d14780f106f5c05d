#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "wcoreset/core/point_set.hpp"

namespace wcoreset::io {

/// With n customers and m = total demand / capacity, the depots share the mass m / (n + m), their
/// share of a solution's stops, and the customers share the rest in proportion to demand.
/// @param demands one per node; those of depots are ignored.
/// @param depots distinct positions in `demands`.
[[nodiscard]] std::vector<double> cvrp_masses(std::vector<double> demands,
                                              std::span<const std::size_t> depots, double capacity);

/// An instance whose first point is the depot. `demands` may start with the depot's 0 or lack it.
[[nodiscard]] PointSet cvrp_points(std::vector<double> coordinates, std::size_t dimension,
                                   std::vector<double> demands, double capacity);

/// Whether no value exceeds 1 and some are not integers, as for demands divided by the capacity.
[[nodiscard]] bool are_fractions(std::span<const double> values);

[[nodiscard]] double compute_distance(std::span<const double> a, std::span<const double> b);

/// The length of the closed walk from point 0 through `stops`, which are indices of points.
/// None unless it visits every other point exactly once.
[[nodiscard]] std::optional<double> compute_route_length(const PointSet& points,
                                                         std::span<const double> stops);

}  // namespace wcoreset::io
