#pragma once

#include <array>
#include <bit>
#include <cstddef>

// Expansion by minors never divides, so it is exact in integers.
namespace wcoreset::geometry {

__extension__ using Exact = __int128;

template <class Number, std::size_t D>
using Rows = std::array<std::array<Number, D>, D>;

/// The cofactors of one row. A minor is named by the set of its columns, and built on smaller ones.
template <class Number, std::size_t D>
[[nodiscard]] std::array<Number, D> cofactors_of(const Rows<Number, D>& rows, std::size_t row) {
  constexpr unsigned all = (1U << D) - 1;
  std::array<Number, all> minors;
  minors[0] = 1;
#pragma GCC unroll 32
  for (unsigned columns = 1; columns < all; ++columns) {
    const std::size_t last = std::popcount(columns) - 1;
    const auto& entries = rows[last < row ? last : last + 1];
    Number sum = 0;
#pragma GCC unroll 5
    for (unsigned k = 0; k < D; ++k) {
      if ((columns >> k & 1U) != 0) sum = entries[k] * minors[columns ^ (1U << k)] - sum;
    }
    minors[columns] = sum;
  }
  std::array<Number, D> result;
  for (unsigned k = 0; k < D; ++k) {
    result[k] = (row + k) % 2 == 0 ? minors[all ^ (1U << k)] : -minors[all ^ (1U << k)];
  }
  return result;
}

template <class Number, std::size_t D>
[[nodiscard]] Rows<Number, D> cofactors(const Rows<Number, D>& rows) {
  Rows<Number, D> result;
  for (std::size_t row = 0; row < D; ++row) result[row] = cofactors_of(rows, row);
  return result;
}

template <class Number, std::size_t D>
[[nodiscard]] Number determinant(const Rows<Number, D>& rows) {
  const auto minors = cofactors_of(rows, 0);
  Number sum = 0;
  for (std::size_t k = 0; k < D; ++k) sum += rows[0][k] * minors[k];
  return sum;
}

}  // namespace wcoreset::geometry
