#pragma once

#include "wcoreset/core/point_set.hpp"

namespace wcoreset::jobs {

/// Whether `candidate` is `reference` up to a rigid motion, a scale factor and the order of its
/// points, with equal masses. Unlike a small distance, this requires every single point to match.
/// @param allow_rounding widens the tolerance by the rounding that the coordinates show. Pass false
/// for the embeddings of graphs, which one edge changes only slightly.
[[nodiscard]] bool is_same_instance(const PointSet& reference, const PointSet& candidate,
                                    bool allow_rounding);

/// Returns the points with equal masses.
[[nodiscard]] PointSet remove_masses(const PointSet& points);

}  // namespace wcoreset::jobs
