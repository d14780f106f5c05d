#pragma once

#include <span>
#include <string>

namespace wcoreset::io {

/// A TSP line without a tour. Only a comment can then tell its dimension; on every line, that
/// survives any selection.
[[nodiscard]] std::string point_line(std::span<const double> coordinates, std::size_t dimension);

/// "instance,x1,x2" for two dimensions, with no line end.
[[nodiscard]] std::string point_table_header(std::size_t dimension);

}  // namespace wcoreset::io
