#include "metric/linear_algebra.hpp"

#include <Eigen/Core>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>

namespace wcoreset::metric {
namespace {

using Square = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Svd = Eigen::JacobiSVD<Square, Eigen::NoQRPreconditioner>;

Svd decompose(std::span<const double> matrix, std::size_t d) {
  const auto size = static_cast<Eigen::Index>(d);
  return Svd(Eigen::Map<const Square>(matrix.data(), size, size),
             Eigen::ComputeFullU | Eigen::ComputeFullV);
}

std::span<const double> entries(const Square& matrix) {
  return {matrix.data(), static_cast<std::size_t>(matrix.size())};
}

Matrix nearest_planar(std::span<const double> m) {
  const double turn_cos = m[0] + m[3], turn_sin = m[2] - m[1];
  const double mirror_cos = m[0] - m[3], mirror_sin = m[2] + m[1];
  const double turn = std::hypot(turn_cos, turn_sin);
  const double mirror = std::hypot(mirror_cos, mirror_sin);
  if (mirror > turn) {
    return {mirror_cos / mirror, mirror_sin / mirror, mirror_sin / mirror, -mirror_cos / mirror};
  }
  if (turn == 0) return identity(2);
  return {turn_cos / turn, -turn_sin / turn, turn_sin / turn, turn_cos / turn};
}

}  // namespace

Matrix identity(std::size_t d) { return padded({}, 0, d); }

Matrix transposed(std::span<const double> matrix, std::size_t d) {
  Matrix result(d * d);
  for (std::size_t row = 0; row < d; ++row) {
    for (std::size_t k = 0; k < d; ++k) result[row * d + k] = matrix[k * d + row];
  }
  return result;
}

Matrix product(std::span<const double> left, std::span<const double> right, std::size_t d) {
  Matrix result(d * d);
  for (std::size_t row = 0; row < d; ++row) {
    for (std::size_t k = 0; k < d; ++k) {
      for (std::size_t column = 0; column < d; ++column) {
        result[row * d + column] += left[row * d + k] * right[k * d + column];
      }
    }
  }
  return result;
}

Matrix padded(std::span<const double> corner, std::size_t corner_size, std::size_t d) {
  Matrix result(d * d);
  for (std::size_t row = 0; row < corner_size; ++row) {
    std::ranges::copy(corner.subspan(row * corner_size, corner_size), &result[row * d]);
  }
  for (std::size_t k = corner_size; k < d; ++k) result[k * d + k] = 1;
  return result;
}

Matrix planar_turn(double angle, bool mirror, std::size_t d) {
  const double cos = std::cos(angle), sin = std::sin(angle), sign = mirror ? -1 : 1;
  return padded(std::array{cos, -sin * sign, sin, cos * sign}, 2, d);
}

Matrix nearest_orthogonal(std::span<const double> matrix, std::size_t d) {
  if (d == 2) return nearest_planar(matrix);
  const Svd svd = decompose(matrix, d);
  return product(entries(svd.matrixU()), transposed(entries(svd.matrixV()), d), d);
}

Matrix draw_orthogonal(std::mt19937_64& random, std::size_t d) {
  std::normal_distribution<double> normal;
  Matrix noise(d * d);
  for (double& entry : noise) entry = normal(random);
  return nearest_orthogonal(noise, d);
}

PrincipalAxes principal_axes(std::span<const double> covariance, std::size_t d) {
  const Svd svd = decompose(covariance, d);
  PrincipalAxes result{transposed(entries(svd.matrixU()), d), {}};
  for (const double variance : svd.singularValues()) {
    result.deviations.push_back(std::sqrt(variance));
  }
  return result;
}

}  // namespace wcoreset::metric
