#include "embedding/linear_algebra.hpp"

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/core/random.hpp"

namespace wcoreset::embedding {
namespace {

template <class Number>
auto as_vector(std::span<Number> values) {
  using Vector =
      std::conditional_t<std::is_const_v<Number>, const Eigen::VectorXd, Eigen::VectorXd>;
  return Eigen::Map<Vector>(values.data(), static_cast<Eigen::Index>(values.size()));
}

/// A symmetric tridiagonal matrix whose eigenvalues lie between -1 and 1.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  ///< entry i joins rows i - 1 and i; the first and last are 0
};

double off_zero(double pivot) { return std::abs(pivot) < 1e-18 ? 1e-18 : pivot; }

/// Bisection on Sturm counts, for all the eigenvalues side by side so that divisions overlap.
std::vector<double> top_eigenvalues(const Tridiagonal& matrix, std::size_t count) {
  constexpr int halvings = 42;
  std::vector<double> values(count);
  std::vector<double> pivots(count);
  std::vector<std::size_t> greater(count);
  for (int halving = 1; halving <= halvings; ++halving) {
    std::ranges::fill(pivots, 1);
    std::ranges::fill(greater, 0);
    for (std::size_t i = 0; i < matrix.diagonal.size(); ++i) {
      const double coupling = matrix.beside[i] * matrix.beside[i];
      for (std::size_t k = 0; k < count; ++k) {
        pivots[k] = off_zero(matrix.diagonal[i] - values[k] - coupling / pivots[k]);
        greater[k] += pivots[k] > 0 ? 1 : 0;
      }
    }
    for (std::size_t k = 0; k < count; ++k)
      values[k] += std::ldexp(greater[k] > k ? 1 : -1, -halving);
  }
  return values;
}

/// Solves (matrix - shift) x = b in place, by elimination with row exchanges.
void solve_shifted(const Tridiagonal& matrix, double shift, std::span<double> b) {
  struct Row {
    double first, second, third, right;
  };
  const std::size_t size = b.size();
  std::vector<Row> upper(size);
  Row row{matrix.diagonal[0] - shift, matrix.beside[1], 0, b[0]};
  for (std::size_t i = 1; i < size; ++i) {
    Row next{matrix.beside[i], matrix.diagonal[i] - shift, matrix.beside[i + 1], b[i]};
    if (std::abs(next.first) > std::abs(row.first)) std::swap(row, next);
    const double factor = next.first / off_zero(row.first);
    upper[i - 1] = row;
    row = {next.second - factor * row.second, next.third - factor * row.third, 0,
           next.right - factor * row.right};
  }
  upper.back() = row;
  double after = 0;
  double after_that = 0;
  for (std::size_t i = size; i-- > 0;) {
    const Row& r = upper[i];
    b[i] = (r.right - r.second * after - r.third * after_that) / off_zero(r.first);
    after_that = std::exchange(after, b[i]);
  }
}

/// Inverse iteration. The shift lies a little off each eigenvalue, so that the vectors of a
/// repeated one grow alike and can be told apart.
Table eigenvectors(const Tridiagonal& matrix, std::span<const double> values) {
  constexpr double offset = 1e-11;
  constexpr int iterations = 3;
  Table vectors(values.size(), matrix.diagonal.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    for (std::size_t i = 0; i < vectors.columns(); ++i) {
      vectors[k][i] = static_cast<double>(random_key(k, i)) * 0x1p-64 - 0.5;
    }
    for (int iteration = 0; iteration < iterations; ++iteration) {
      solve_shifted(matrix, values[k] + offset, vectors[k]);
      orthonormalize(vectors, k);
    }
  }
  return vectors;
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
  return as_vector(a).dot(as_vector(b));
}

void add_multiple(std::span<double> sum, double factor, std::span<const double> term) {
  as_vector(sum) += factor * as_vector(term);
}

void orthonormalize(Table& rows, std::size_t row) {
  check_cancellation();
  const double before = dot(rows[row], rows[row]);
  // The second pass removes what rounding left of the first.
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t above = 0; above < row; ++above) {
      add_multiple(rows[row], -dot(rows[row], rows[above]), rows[above]);
    }
  }
  const double after = dot(rows[row], rows[row]);
  as_vector(rows[row]) *= after > 1e-22 * before ? 1 / std::sqrt(after) : 0;
}

Eigenpairs top_eigenpairs(const Table& matrix, std::size_t count) {
  const auto size = static_cast<Eigen::Index>(matrix.rows());
  const Eigen::Map<const Eigen::MatrixXd> entries(matrix.values().data(), size, size);
  const double scale = std::max(entries.norm(), 1e-300);
  const Eigen::Tridiagonalization<Eigen::MatrixXd> reduction(entries / scale);
  const Eigen::MatrixXd& packed = reduction.packedMatrix();

  Tridiagonal reduced{std::vector<double>(size), std::vector<double>(size + 1)};
  for (Eigen::Index i = 0; i < size; ++i) {
    reduced.diagonal[i] = packed(i, i);
    if (i > 0) reduced.beside[i] = packed(i, i - 1);
  }
  std::vector<double> values = top_eigenvalues(reduced, std::min(count, matrix.rows()));
  Table vectors = eigenvectors(reduced, values);

  // Eigen's own product with the reflections goes through blocks that are slow for so few vectors.
  const Eigen::VectorXd factors = reduction.householderCoefficients();
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] *= scale;
    for (Eigen::Index i = size - 1; i-- > 0;) {
      const std::span<const double> normal(packed.data() + i * size + i + 2, size - i - 2);
      const std::span<double> tail = vectors[k].subspan(i + 2);
      const double step = factors[i] * (vectors[k][i + 1] + dot(normal, tail));
      vectors[k][i + 1] -= step;
      add_multiple(tail, -step, normal);
    }
  }
  return {std::move(values), std::move(vectors)};
}

}  // namespace wcoreset::embedding
