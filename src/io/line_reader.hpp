#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/files.hpp"

namespace wcoreset::io {

/// "path:line" for the byte at `offset`. Reads the file up to there.
[[nodiscard]] std::string place_of_offset(const std::filesystem::path& path, std::uint64_t offset);

/// The lines of a file from any offset on, through a window that holds at least the last line.
class LineReader {
 public:
  explicit LineReader(std::filesystem::path path) : file_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }
  /// Where the next line starts.
  [[nodiscard]] std::uint64_t offset() const { return window_offset_ + next_; }
  /// Goes to the first line that starts at or after `offset`.
  void seek(std::uint64_t offset);
  /// With its line feed, if it has one; empty at the end. Valid until the next call.
  [[nodiscard]] std::string_view next();
  void rest();

 private:
  [[nodiscard]] bool read_more();

  InputFile file_;
  std::string window_;
  std::uint64_t window_offset_ = 0;
  std::size_t next_ = 0;
};

}  // namespace wcoreset::io
