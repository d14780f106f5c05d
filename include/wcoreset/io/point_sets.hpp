#pragma once

#include <span>

#include "wcoreset/io/format.hpp"

// Files of bare points, as opposed to instances with their labels.
namespace wcoreset {

/// Opens a file with a point in each row: an (n, d) array, a table without instances,
/// or text with up to five numbers a line.
/// The records are pieces of the one set, so its size has no limit. Null for any other file.
[[nodiscard]] std::unique_ptr<Source> open_point_cloud(const std::filesystem::path& path,
                                                       const ReadOptions& options);

/// Writes point sets in the format that a file's extension names.
class PointSetWriter {
 public:
  /// @param alone whether there is only one set, which an array then holds as (n, d).
  /// @throws InputError if the extension names no format that can hold them.
  PointSetWriter(const std::filesystem::path& name, bool alone);

  /// @throws InputError unless the format can hold `set_count` sets among which are these two.
  void check_compatible(const PointSet& first, const PointSet& other, std::size_t set_count) const;

  /// Arrays repeat the last point of the smaller sets. @param path need not be `name`.
  void write(const std::filesystem::path& path, std::span<const PointSet> sets) const;

 private:
  std::string extension_;
  bool alone_;
};

}  // namespace wcoreset
