#pragma once

#include <array>
#include <vector>

#include "wcoreset/geometry/kernel.hpp"

namespace wcoreset::geometry {

using Row = std::array<double, max_kernel_dimension>;

/// Affine coordinates in which a set spans its dimensions and is fat: its widths are about 2, and
/// its corners make a simplex that is not much smaller. Ratios of widths are the same in any frame.
struct Frame {
  Row origin{};
  std::vector<Row> to_local;         ///< a row for each local axis
  std::vector<Row> to_world;         ///< what a unit along each local axis is
  std::vector<std::size_t> corners;  ///< one more than the rank
  double noise = 0;                  ///< bounds the rounding error of a local coordinate

  [[nodiscard]] std::size_t rank() const { return to_local.size(); }
  [[nodiscard]] double local(std::span<const double> point, std::size_t axis) const {
    double sum = 0;
    for (std::size_t k = 0; k < point.size(); ++k) {
      sum += to_local[axis][k] * (point[k] - origin[k]);
    }
    return sum;
  }
};

struct Box {
  Row low;
  Row high;
};

/// @throws InputError for no points, too many dimensions, or a coordinate that is not finite.
[[nodiscard]] Box bounding_box(PointSpan points);

[[nodiscard]] Frame frame_of(PointSpan points);

}  // namespace wcoreset::geometry
