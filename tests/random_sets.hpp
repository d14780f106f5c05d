#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "wcoreset/core/point_set.hpp"

namespace wcoreset::test {

using Random = std::mt19937_64;

inline std::vector<double> uniform_values(Random& random, std::size_t count, double scale = 1) {
  std::vector<double> values(count);
  for (double& value : values) value = scale * std::uniform_real_distribution<>()(random);
  return values;
}

inline PointSet uniform_set(Random& random, std::size_t count, std::size_t dimension = 2) {
  return {uniform_values(random, count * dimension), dimension};
}

inline double apart(std::span<const float> a, std::span<const float> b) {
  return std::sqrt(std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus{},
                                         [](float x, float y) { return (x - y) * (x - y); }));
}

/// The set reflected in random planes, shifted and reordered.
inline PointSet moved_copy(Random& random, const PointSet& points, double shift = 3) {
  const std::size_t d = points.dimension();
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, random);
  std::vector<double> values;
  std::vector<double> masses;
  for (const std::size_t i : order) {
    values.insert(values.end(), points.point(i).begin(), points.point(i).end());
    masses.push_back(points.mass(i));
  }
  for (std::size_t reflections = d + random() % 2; reflections > 0; --reflections) {
    std::vector<double> normal(d);
    for (double& entry : normal) entry = std::normal_distribution<>()(random);
    const double norm = std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0);
    for (std::size_t at = 0; at < values.size(); at += d) {
      const double along = std::inner_product(normal.begin(), normal.end(), &values[at], 0.0);
      for (std::size_t k = 0; k < d; ++k) values[at + k] -= 2 * along / norm * normal[k];
    }
  }
  for (double& value : values) value += shift;
  return {values, d, masses};
}

/// The least of `cost(order)` over all orders of `count` things.
template <class Cost>
double least_over_orders(std::size_t count, const Cost& cost) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  double least = cost(order);
  while (std::ranges::next_permutation(order).found) least = std::min(least, cost(order));
  return least;
}

}  // namespace wcoreset::test
