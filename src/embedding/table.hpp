#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace wcoreset::embedding {

/// A matrix, row after row.
class Table {
 public:
  Table(std::size_t rows, std::size_t columns, double value = 0)
      : rows_(rows), columns_(columns), values_(rows * columns, value) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] std::span<double> operator[](std::size_t row) {
    return values().subspan(row * columns_, columns_);
  }
  [[nodiscard]] std::span<const double> operator[](std::size_t row) const {
    return values().subspan(row * columns_, columns_);
  }

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::vector<double> values_;
};

}  // namespace wcoreset::embedding
