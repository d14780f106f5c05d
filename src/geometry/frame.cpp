#include "geometry/frame.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "geometry/pieces.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/point_set.hpp"

namespace wcoreset::geometry {
namespace {

constexpr double flat = 2e-11;
constexpr double endless = std::numeric_limits<double>::infinity();
using Square = std::array<Row, max_kernel_dimension>;

double dot(const Row& a, const Row& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The point x with the largest |map (x - origin)|; the first of them if they tie.
template <std::size_t D>
std::size_t farthest(PointSpan points, const Row& origin, const Square& map) {
  const auto best = over_pieces(points.size(), [&](std::size_t begin, std::size_t end) {
    std::pair<double, std::size_t> found{-1, begin};
    for (std::size_t i = begin; i < end; ++i) {
      const double* point = &points.coordinates[i * D];
      std::array<double, D> image{};
      for (std::size_t k = 0; k < D; ++k) {
        for (std::size_t row = 0; row < D; ++row)
          image[row] += map[k][row] * (point[k] - origin[k]);
      }
      const double length = std::inner_product(image.begin(), image.end(), image.begin(), 0.0);
      if (length > found.first) found = {length, i};
    }
    return found;
  });
  return std::ranges::max(best, {}, [](const auto& found) { return found.first; }).second;
}

/// Twice, since what is left of a nearly dependent vector is mostly rounding error at first.
Row orthogonal_part(Row vector, const std::vector<Row>& axes) {
  for (int pass = 0; pass < 2; ++pass) {
    for (const Row& axis : axes) {
      const double along = dot(vector, axis);
      for (std::size_t k = 0; k < vector.size(); ++k) vector[k] -= along * axis[k];
    }
  }
  return vector;
}

/// The point farthest from the flat through `origin` along `axes`, in units of `sides`.
std::size_t farthest_from(PointSpan points, const Row& origin, const std::vector<Row>& axes,
                          const Row& sides) {
  if (points.dimension == 1) {
    return farthest<1>(points, origin, {Row{1 / sides[0]}});
  }
  Square columns{};
  for (std::size_t k = 0; k < points.dimension; ++k) {
    columns[k][k] = 1 / sides[k];
    columns[k] = orthogonal_part(columns[k], axes);
  }
  return in_dimension(points.dimension,
                      [&](auto d) { return farthest<d()>(points, origin, columns); });
}

}  // namespace

Box bounding_box(PointSpan points) {
  const std::size_t d = points.dimension;
  if (d == 0 || d > max_kernel_dimension) {
    throw InputError(fmt::format("points have {} coordinates each; kernels take 1 to {}", d,
                                 max_kernel_dimension));
  }
  if (points.size() == 0) throw InputError("there are no points");
  Box box{};
  std::ranges::fill_n(box.low.begin(), static_cast<std::ptrdiff_t>(d), endless);
  std::ranges::fill_n(box.high.begin(), static_cast<std::ptrdiff_t>(d), -endless);
  const auto widened = [&](std::size_t begin, std::size_t end) {
    Box part = box;
    for (std::size_t k = 0; k < d; ++k) {
      double low = endless, high = -endless;
      for (std::size_t i = begin; i < end; ++i) {
        const double value = points.coordinates[i * d + k];
        if (!(std::abs(value) <= max_coordinate)) {
          throw InputError(
              fmt::format("point {} has the coordinate {}; it must be finite and within {:g}",
                          i + 1, value, max_coordinate));
        }
        low = std::min(low, value);
        high = std::max(high, value);
      }
      part.low[k] = low;
      part.high[k] = high;
    }
    return part;
  };
  for (const Box& part : over_pieces(points.size(), widened)) {
    for (std::size_t k = 0; k < d; ++k) {
      box.low[k] = std::min(box.low[k], part.low[k]);
      box.high[k] = std::max(box.high[k], part.high[k]);
    }
  }
  return box;
}

/// Each corner is the farthest point from the flat of those before it. The axes are scaled to the
/// bounding box first, since they may be in different units.
Frame frame_of(PointSpan points) {
  const std::size_t d = points.dimension;
  const Box box = bounding_box(points);
  Row sides{};
  for (std::size_t k = 0; k < d; ++k) sides[k] = std::max(box.high[k] - box.low[k], 1e-150);

  Frame frame;
  std::vector<Row> axes;
  std::ranges::copy(points[0], frame.origin.begin());
  frame.corners = {farthest_from(points, frame.origin, axes, sides)};
  std::ranges::copy(points[frame.corners[0]], frame.origin.begin());
  while (axes.size() < d) {
    const std::size_t corner = farthest_from(points, frame.origin, axes, sides);
    Row axis{};
    for (std::size_t k = 0; k < d; ++k) axis[k] = (points[corner][k] - frame.origin[k]) / sides[k];
    axis = orthogonal_part(axis, axes);
    const double length = std::sqrt(dot(axis, axis));
    if (length <= flat) break;
    // The first corner is at one end of the first axis, so a ball keeps its shape.
    const double reach = axes.empty() ? length / 2 : length;
    Row to_local{}, to_world{};
    for (std::size_t k = 0; k < d; ++k) {
      axis[k] /= length;
      to_local[k] = axis[k] / (sides[k] * reach);
      to_world[k] = axis[k] * sides[k] * reach;
    }
    axes.push_back(axis);
    frame.corners.push_back(corner);
    frame.to_local.push_back(to_local);
    frame.to_world.push_back(to_world);
    frame.noise = std::max(frame.noise, 4e-15 / reach);
  }
  return frame;
}

}  // namespace wcoreset::geometry
