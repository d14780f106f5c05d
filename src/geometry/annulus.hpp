#pragma once

#include <vector>

#include "wcoreset/geometry/kernel.hpp"

namespace wcoreset::geometry {

struct AnnulusCentre {
  std::vector<double> centre;
  double lower_bound;  ///< on the width about any centre
};

/// Searches all centres, however far, until the bound is within `tolerance` of the width, relative
/// to it, or a fixed amount of work is spent. The points must lie in the unit ball.
[[nodiscard]] AnnulusCentre thinnest_annulus(PointSpan points, double tolerance);

}  // namespace wcoreset::geometry
