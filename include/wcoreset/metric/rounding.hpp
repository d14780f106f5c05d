#pragma once

#include "wcoreset/metric/metric.hpp"

namespace wcoreset {

/// How far a point may have been moved by the rounding that the coordinates show: to a number of
/// decimals or digits, or to single precision. It is 0 if that is negligible, and for an exact
/// lattice.
[[nodiscard]] double estimate_rounding_error(const PointSet& points, double spread);

/// A `Fingerprint::tolerance` that allows for the given rounding error.
[[nodiscard]] float compute_moment_tolerance(const Shape& shape, double rounding_error);

/// The shape's rounding error, or 0 if it is so coarse that it distinguishes instances.
[[nodiscard]] double get_duplicate_rounding(const Shape& shape);

/// An upper bound on the certified distance from an instance to any duplicate of it.
[[nodiscard]] double get_max_duplicate_distance(double spread, double cover_error);

/// Whether rounding and the errors of covers explain the certified `distance` of two shapes.
[[nodiscard]] bool is_duplicate(const Shape& a, const Shape& b, double distance);

}  // namespace wcoreset
