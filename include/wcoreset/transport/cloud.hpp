#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "wcoreset/core/point_set.hpp"

namespace wcoreset {

/// Weighted points laid out axis after axis, which is what vector code wants.
struct Cloud {
  std::size_t size = 0;
  std::size_t dimension = 0;
  std::vector<double> values;
  std::span<const double> masses;    ///< of the point set it came from; empty if equal
  std::size_t mass_denominator = 0;  ///< if not 0, all `masses` are multiples of its inverse

  /// Becomes `points` minus `origin`, padded with zeros to `padded_dimension` axes.
  void assign(const PointSet& points, std::span<const double> origin, std::size_t padded_dimension);
  /// Becomes `other` times a square matrix, given row after row.
  void assign_turned(const Cloud& other, std::span<const double> rotation);

  [[nodiscard]] std::span<const double> axis(std::size_t k) const {
    return std::span(values).subspan(k * size, size);
  }
  [[nodiscard]] double at(std::size_t point, std::size_t k) const {
    return values[k * size + point];
  }
  [[nodiscard]] double squared_norm(std::size_t point) const {
    double sum = 0;
    for (std::size_t k = 0; k < dimension; ++k) sum += at(point, k) * at(point, k);
    return sum;
  }
  [[nodiscard]] double mass(std::size_t point) const {
    return masses.empty() ? 1.0 / static_cast<double>(size) : masses[point];
  }
};

[[nodiscard]] inline double squared_distance(const Cloud& a, std::size_t i, const Cloud& b,
                                             std::size_t j) {
  double sum = 0;
  for (std::size_t k = 0; k < a.dimension; ++k) {
    const double difference = a.at(i, k) - b.at(j, k);
    sum += difference * difference;
  }
  return sum;
}

}  // namespace wcoreset
