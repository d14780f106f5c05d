#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "io/numpy_array.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset::io {

struct StoredArray {
  NpyHeader header;
  std::unique_ptr<Bytes> bytes;
};

/// Arrays with equally many rows. A record is the same row of each, one after the other and in C
/// order.
[[nodiscard]] std::unique_ptr<Source> array_source(const std::filesystem::path& path,
                                                   std::unique_ptr<Format> format,
                                                   std::vector<StoredArray> arrays);

/// The dimension of the points in rows that are (n, d), or flat (n * d).
[[nodiscard]] std::size_t point_dimension(const ArrayLayout& layout, const ReadOptions& options);

/// @throws InputError if one of three or more columns seems to hold demands, not a coordinate.
void check_coordinate_columns(const PointSet& points, const ReadOptions& options);

}  // namespace wcoreset::io
