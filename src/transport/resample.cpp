#include "transport/resample.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace wcoreset::transport {
namespace {

/// Splits at the mean of the axis of widest spread, without a branch that depends on a point.
void order_spatially(const Cloud& cloud, std::span<std::uint32_t> points, std::size_t leaf_size,
                     int depth_left) {
  if (points.size() <= leaf_size || depth_left == 0) return;
  const auto count = static_cast<double>(points.size());
  std::size_t widest = 0;
  double widest_variance = 0;
  double middle = 0;
  for (std::size_t k = 0; k < cloud.dimension; ++k) {
    double sum = 0;
    double squares = 0;
    for (const std::uint32_t i : points) {
      sum += cloud.at(i, k);
      squares += cloud.at(i, k) * cloud.at(i, k);
    }
    if (const double variance = squares - sum * sum / count; variance > widest_variance) {
      widest = k;
      widest_variance = variance;
      middle = sum / count;
    }
  }
  std::size_t below = 0;
  for (std::uint32_t& i : points) {
    const bool is_below = cloud.at(i, widest) < middle;
    std::swap(i, points[below]);
    below += is_below ? 1 : 0;
  }
  if (below == 0 || below == points.size()) return;
  order_spatially(cloud, points.first(below), leaf_size, depth_left - 1);
  order_spatially(cloud, points.subspan(below), leaf_size, depth_left - 1);
}

}  // namespace

void resample(const Cloud& cloud, std::size_t count, Cloud& sample) {
  if (cloud.size == count && cloud.masses.empty()) {
    sample = cloud;
    return;
  }
  thread_local std::vector<std::uint32_t> order;
  order.resize(cloud.size);
  std::iota(order.begin(), order.end(), 0);
  order_spatially(cloud, order, 3 * cloud.size / count, 40);

  sample.size = count;
  sample.dimension = cloud.dimension;
  sample.masses = {};
  sample.values.assign(count * cloud.dimension, 0.0);
  std::size_t run = 0;
  double room = 1;
  for (const std::uint32_t i : order) {
    for (double mass = cloud.mass(i) * static_cast<double>(count); mass > 0 && run < count;) {
      const double share = std::min(mass, room);
      for (std::size_t k = 0; k < cloud.dimension; ++k) {
        sample.values[k * count + run] += share * cloud.at(i, k);
      }
      mass -= share;
      room -= share;
      if (room == 0) {
        ++run;
        room = 1;
      }
    }
  }
}

}  // namespace wcoreset::transport
