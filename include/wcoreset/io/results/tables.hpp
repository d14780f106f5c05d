#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "wcoreset/coreset/item.hpp"
#include "wcoreset/io/results/tree_file.hpp"

namespace wcoreset {

inline constexpr std::string_view assignments_header = "index,center,distance\n";

/// Adds a line of `assignments.csv`. Distances are written so that they read back exactly.
void append_row(const Assignment& assignment, std::string& text);

/// All of `coreset.csv`. Names are quoted, and made inert for spreadsheets, where they need it.
[[nodiscard]] std::string coreset_table(const CoresetTree& tree);

/// Reads `assignments.csv` line by line.
class AssignmentReader {
 public:
  explicit AssignmentReader(const std::filesystem::path& folder);

  /// @throws InputError, with the line, unless it is the next index's and has a valid distance.
  [[nodiscard]] std::optional<Assignment> next();
  /// The place of an instance's row, for messages.
  [[nodiscard]] std::string locate(std::uint64_t index) const;

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::string line_;
  std::uint64_t rows_ = 0;
};

}  // namespace wcoreset
