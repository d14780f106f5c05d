#pragma once

#include <cstddef>
#include <random>
#include <span>
#include <vector>

namespace wcoreset::metric {

/// A small square matrix, row after row.
using Matrix = std::vector<double>;

[[nodiscard]] Matrix identity(std::size_t d);
[[nodiscard]] Matrix transposed(std::span<const double> matrix, std::size_t d);
[[nodiscard]] Matrix product(std::span<const double> left, std::span<const double> right,
                             std::size_t d);
/// The identity of size `d` with a smaller matrix in its upper left corner.
[[nodiscard]] Matrix padded(std::span<const double> corner, std::size_t corner_size, std::size_t d);
/// Reflects the second axis if asked, then turns the first two axes by `angle`.
[[nodiscard]] Matrix planar_turn(double angle, bool mirror, std::size_t d);

/// The orthogonal matrix with the largest inner product with `matrix`: Procrustes' solution.
[[nodiscard]] Matrix nearest_orthogonal(std::span<const double> matrix, std::size_t d);

/// A uniformly distributed orthogonal matrix.
[[nodiscard]] Matrix draw_orthogonal(std::mt19937_64& random, std::size_t d);

struct PrincipalAxes {
  Matrix axes;                     ///< one a row
  std::vector<double> deviations;  ///< falling
};
[[nodiscard]] PrincipalAxes principal_axes(std::span<const double> covariance, std::size_t d);

}  // namespace wcoreset::metric
