#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "wcoreset/core/record.hpp"

namespace wcoreset::io {

/// Tells the lines that are instances from blank lines, comments and titles. It learns from the
/// lines up to the second instance, which it must see in order; after those, any order will do.
class LineSieve {
 public:
  /// The line's record, ending in a line feed; nothing if the line is no instance.
  /// @throws InputError for a last line that seems cut off.
  [[nodiscard]] std::optional<Record> sift(std::string_view line, std::uint64_t position);
  [[nodiscard]] bool settled() const { return instances_seen_ == 2; }

 private:
  std::size_t instances_seen_ = 0;
  /// Of the first lines, if they agree and are bare numbers, which show no other sign of a cut.
  std::size_t usual_numbers_ = 0;
};

/// Whether a line has no tokens or is a `#` comment.
[[nodiscard]] bool is_blank_or_comment(std::string_view line);
/// Whether a line is one of those, or prose or column names with too few numbers for an instance.
[[nodiscard]] bool is_preamble(std::string_view line);
/// The first line of `text` that is none of these.
[[nodiscard]] std::string_view first_data_line(std::string_view text);

}  // namespace wcoreset::io
