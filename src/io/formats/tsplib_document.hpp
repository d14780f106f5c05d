#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.hpp"

namespace wcoreset::io {

/// A header or a section.
struct TsplibEntry {
  std::string key;         ///< in lower case
  std::string_view value;  ///< a header's value or a section's lines
  std::string_view line;   ///< from the key to the end of its line, with the line feed
};

/// The headers and sections of a TSPLIB file, in whatever order they came, not yet interpreted.
class TsplibDocument {
 public:
  /// @throws TextError for a line that is neither, or one that repeats another.
  explicit TsplibDocument(std::string_view text);

  [[nodiscard]] static bool recognises(std::string_view start);

  /// A header's value or a section's lines. Keys are in lower case here.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view key) const;
  /// @throws InputError if it is missing.
  [[nodiscard]] std::string_view get(std::string_view key) const;
  /// The first word of a header's value, in lower case; empty if it is missing.
  [[nodiscard]] std::string word(std::string_view key) const;

  /// In the order of the file.
  [[nodiscard]] const std::vector<TsplibEntry>& get_entries() const { return entries_; }

 private:
  std::vector<TsplibEntry> entries_;
  /// Of the sections, and of the headers that decide how the file is read.
  std::map<std::string, std::size_t, std::less<>> indices_;
};

}  // namespace wcoreset::io
