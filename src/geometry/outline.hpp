#pragma once

#include <vector>

#include "wcoreset/geometry/kernel.hpp"

namespace wcoreset::geometry {

/// Points whose hull holds a whole set once it is stretched about a point inside it.
struct Outline {
  std::vector<std::size_t> indices;  ///< rising
  std::vector<double> means;         ///< further points, if relaxed
};

struct OutlineOptions {
  double stretch;
  std::size_t settled = 0;  ///< so many points come first, and must be held without stretching
  bool relaxed = false;
};

/// Grows a convex hull by the point that sticks out most, until none does by more than the stretch.
/// Every width of the set is then at most `stretch` times the outline's.
[[nodiscard]] Outline outline_of(PointSpan points, const OutlineOptions& options,
                                 Progress& progress);

}  // namespace wcoreset::geometry
