#include "wcoreset/transport/cloud.hpp"

#include <algorithm>

namespace wcoreset {

void Cloud::assign(const PointSet& points, std::span<const double> origin,
                   std::size_t padded_dimension) {
  size = points.size();
  dimension = padded_dimension;
  masses = points.masses();
  values.resize(size * dimension);
  const std::size_t stride = points.dimension();
  const double* coordinates = points.coordinates().data();
  for (std::size_t k = 0; k < stride; ++k) {
    double* out = values.data() + k * size;
    const double shift = origin[k];
    for (std::size_t i = 0; i < size; ++i) out[i] = coordinates[i * stride + k] - shift;
  }
  std::ranges::fill(std::span(values).subspan(stride * size), 0.0);
}

void Cloud::assign_turned(const Cloud& other, std::span<const double> rotation) {
  size = other.size;
  dimension = other.dimension;
  masses = other.masses;
  values.assign(size * dimension, 0.0);
  for (std::size_t row = 0; row < dimension; ++row) {
    double* out = values.data() + row * size;
    for (std::size_t k = 0; k < dimension; ++k) {
      const double* in = other.axis(k).data();
      const double factor = rotation[row * dimension + k];
      for (std::size_t i = 0; i < size; ++i) out[i] += factor * in[i];
    }
  }
}

}  // namespace wcoreset
