#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/attributes.hpp"

namespace wcoreset::io {

/// A column that holds neither coordinates nor masses.
struct CsvAttribute {
  std::size_t column;
  std::string name;
  Attribute attribute;
};

/// What the header of a table of points says.
struct CsvColumns {
  char separator = ',';  ///< a space stands for any run of spaces and tabs
  std::size_t count = 0;
  std::optional<std::size_t> instance;
  std::vector<std::size_t> coordinates;
  std::optional<std::size_t> mass;
  std::optional<std::size_t> demand;
  std::optional<std::size_t> capacity;
  std::optional<std::size_t> depot;
  std::vector<CsvAttribute> attributes;  ///< without labels, which need no attention

  /// Nothing if the line does not name the coordinates.
  [[nodiscard]] static std::optional<CsvColumns> of_header(std::string_view line);

  /// Fills `cells` with those of a row, trimmed and without their quotes.
  /// @throws TextError unless there is one for each column.
  void split_row(std::string_view line, std::vector<std::string_view>& cells) const;
};

}  // namespace wcoreset::io
