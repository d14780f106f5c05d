#include "wcoreset/geometry/cover.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/transport/cloud.hpp"

namespace wcoreset {
namespace {

void squared_distances(const Cloud& cloud, std::span<const double> point, std::span<double> out) {
  std::ranges::fill(out, 0.0);
  for (std::size_t k = 0; k < cloud.dimension; ++k) {
    const auto axis = cloud.axis(k);
    const double coordinate = point[k];
    for (std::size_t i = 0; i < cloud.size; ++i) {
      out[i] += (axis[i] - coordinate) * (axis[i] - coordinate);
    }
  }
}

/// The cell of each point. There are fewer than `count` cells if the points repeat.
std::vector<std::size_t> farthest_point_cells(const Cloud& cloud, std::size_t count) {
  std::vector<double> site(cloud.dimension);
  std::vector<double> to_site(cloud.size);
  squared_distances(cloud, site, to_site);
  auto farthest = static_cast<std::size_t>(std::ranges::max_element(to_site) - to_site.begin());

  std::vector<std::size_t> cells(cloud.size);
  std::vector<double> nearest(cloud.size, std::numeric_limits<double>::infinity());
  for (std::size_t cell = 0; cell < count && nearest[farthest] > 0; ++cell) {
    check_cancellation();
    for (std::size_t k = 0; k < cloud.dimension; ++k) site[k] = cloud.at(farthest, k);
    squared_distances(cloud, site, to_site);
    double largest = -1;
    for (std::size_t i = 0; i < cloud.size; ++i) {
      if (to_site[i] < nearest[i]) {
        nearest[i] = to_site[i];
        cells[i] = cell;
      }
      if (nearest[i] > largest) {
        largest = nearest[i];
        farthest = i;
      }
    }
  }
  return cells;
}

}  // namespace

Cover epsilon_cover(const PointSet& points, std::size_t count) {
  const PointSet massive = points.without_massless_points();
  if (massive.size() <= count) return {massive, 0};
  const std::size_t d = massive.dimension();
  const auto centroid = massive.centroid();
  Cloud cloud;
  cloud.assign(massive, centroid, d);
  const auto cells = farthest_point_cells(cloud, count);

  std::vector<double> masses(std::ranges::max(cells) + 1);
  std::vector<double> means(masses.size() * d);
  for (std::size_t i = 0; i < cloud.size; ++i) {
    masses[cells[i]] += cloud.mass(i);
    for (std::size_t k = 0; k < d; ++k) means[cells[i] * d + k] += cloud.mass(i) * cloud.at(i, k);
  }
  for (std::size_t at = 0; at < means.size(); ++at) {
    means[at] = means[at] / masses[at / d] + centroid[at % d];
  }
  double cost = 0;
  for (std::size_t i = 0; i < cloud.size; ++i) {
    for (std::size_t k = 0; k < d; ++k) {
      const double gap = massive.point(i)[k] - means[cells[i] * d + k];
      cost += cloud.mass(i) * gap * gap;
    }
  }
  return {PointSet(std::move(means), d, std::move(masses)), std::sqrt(cost)};
}

}  // namespace wcoreset
