#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "embedding/table.hpp"

namespace wcoreset::embedding {

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);
/// sum += factor * term
void add_multiple(std::span<double> sum, double factor, std::span<const double> term);
/// Makes a row orthogonal to the rows above it, which must be orthogonal and of length 1 or 0, and
/// scales it to length 1; or sets it to zero if they span it.
void orthonormalize(Table& rows, std::size_t row);

struct Eigenpairs {
  std::vector<double> values;  ///< descending
  Table vectors;               ///< one orthonormal row each
};

/// The `count` greatest eigenvalues of a symmetric matrix, or all if it has fewer, each as often
/// as it is repeated. A Krylov method would miss the repeats, such as the second axis of a grid.
[[nodiscard]] Eigenpairs top_eigenpairs(const Table& matrix, std::size_t count);

}  // namespace wcoreset::embedding
