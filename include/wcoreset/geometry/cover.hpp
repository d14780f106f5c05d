#pragma once

#include <cstddef>

#include "wcoreset/core/point_set.hpp"

namespace wcoreset {

struct Cover {
  PointSet points;
  double error = 0;  ///< at least the Wasserstein distance from the original points
};

/// At most `count` weighted points that stand for a larger set. An epsilon-cover by farthest points
/// cuts the set into cells, and each cell's mass goes to its centroid. A moved set gets the moved
/// cover, unless distances tie. Takes time `count` times the size, and linear memory.
[[nodiscard]] Cover epsilon_cover(const PointSet& points, std::size_t count);

}  // namespace wcoreset
