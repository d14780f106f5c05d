#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "wcoreset/io/format.hpp"

namespace wcoreset {

/// The format of files with one instance a line: the one `options` names, or that of `first_line`.
/// @throws InputError if there is none.
[[nodiscard]] std::unique_ptr<Format> line_format(std::string_view first_line,
                                                  const ReadOptions& options);

/// The records of a pipe, FIFO or terminal, one a line, as they arrive. They are the records that
/// a file with the same bytes gives, except that the position is the line number, from 1.
class LineStream {
 public:
  /// Does not wait for a FIFO's writer. "-" is the standard input.
  explicit LineStream(const std::filesystem::path& path);
  ~LineStream();
  LineStream(const LineStream&) = delete;
  LineStream& operator=(const LineStream&) = delete;

  /// The next record; nothing if none is whole within `patience`, on a signal, or at the end.
  /// @throws InputError, with the line, if it is longer than any instance may be.
  [[nodiscard]] std::optional<Record> next(std::chrono::milliseconds patience);
  [[nodiscard]] bool ended() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wcoreset
