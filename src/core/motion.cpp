#include "wcoreset/core/motion.hpp"

namespace wcoreset {

Motion Motion::identity(std::size_t dimension) {
  Motion motion{std::vector<double>(dimension), std::vector<double>(dimension * dimension),
                std::vector<double>(dimension)};
  for (std::size_t k = 0; k < dimension; ++k) motion.rotation[k * dimension + k] = 1;
  return motion;
}

std::vector<double> Motion::apply(std::span<const double> coordinates) const {
  const std::size_t d = dimension();
  std::vector<double> moved(coordinates.size());
  for (std::size_t start = 0; start < coordinates.size(); start += d) {
    for (std::size_t row = 0; row < d; ++row) {
      double sum = 0;
      for (std::size_t k = 0; k < d; ++k) {
        sum += rotation[row * d + k] * (coordinates[start + k] - from[k]);
      }
      moved[start + row] = to[row] + scale * sum;
    }
  }
  return moved;
}

Motion Motion::inverse() const {
  const std::size_t d = dimension();
  Motion back{to, rotation, from, 1 / scale};
  for (std::size_t row = 0; row < d; ++row) {
    for (std::size_t k = 0; k < d; ++k) back.rotation[row * d + k] = rotation[k * d + row];
  }
  return back;
}

Motion Motion::then(const Motion& next) const {
  const std::size_t d = dimension();
  Motion both{from, std::vector<double>(d * d), next.apply(to), scale * next.scale};
  for (std::size_t row = 0; row < d; ++row) {
    for (std::size_t column = 0; column < d; ++column) {
      for (std::size_t k = 0; k < d; ++k) {
        both.rotation[row * d + column] += next.rotation[row * d + k] * rotation[k * d + column];
      }
    }
  }
  return both;
}

}  // namespace wcoreset
