#pragma once

#include <vector>

#include "metric/linear_algebra.hpp"
#include "wcoreset/metric/metric.hpp"
#include "wcoreset/transport/cloud.hpp"

namespace wcoreset::metric {

/// Gives a shape the frame, sketches and signature that the RWD uses. The frame comes from the
/// instance itself, so a moved copy has the same sketch unless its axes or farthest points tie.
void describe_rigid(Shape& shape);

/// Copies of a flat shape that are sketched along directions between its own. Near duplicates whose
/// directions differ have sketches that differ by aliasing.
[[nodiscard]] std::vector<Shape> shift_sketch_directions(const Shape& shape);

/// Copies of a shape of 3 or more dimensions whose frames and sketches are rotated against its
/// principal axes. With the cube's 48 symmetries they sample all orthogonal maps of those 3 axes.
[[nodiscard]] std::vector<Shape> rotate_frames(const Shape& shape);

/// The centred cloud of a shape, projected on its best plane.
[[nodiscard]] Cloud shadow(const Shape& shape, const Cloud& centred);

/// The root mean square distance of the points from their best plane.
[[nodiscard]] double thickness(const Shape& shape);

[[nodiscard]] float estimate_rwd(const Shape& a, const Shape& b);

/// Up to `count` rotations in `d` dimensions that may take `a` onto `b`, best first, leaving out
/// those whose squared estimate exceeds `tolerance` times the best.
[[nodiscard]] std::vector<Matrix> starting_rotations(const Shape& a, const Shape& b, std::size_t d,
                                                     std::size_t count, double tolerance);

/// The rotation that applies `between` to the coordinates in the shapes' own axes.
[[nodiscard]] Matrix between_frames(const Shape& a, const Shape& b, const Matrix& between,
                                    std::size_t d);

/// Whether both shapes are so nearly flat that the search for a rotation is a planar one.
[[nodiscard]] bool both_flat(const Shape& a, const Shape& b);

/// A lower bound on the RWD, from the principal deviations and the distances from the centroid.
[[nodiscard]] double invariant_lower_bound(const Shape& a, const Shape& b);

}  // namespace wcoreset::metric
