#include "io/line_reader.hpp"

#include <algorithm>

#include "io/failure.hpp"
#include "io/limits.hpp"

namespace wcoreset::io {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 16U;

}  // namespace

std::string place_of_offset(const std::filesystem::path& path, std::uint64_t offset) {
  InputFile file(path);
  std::uint64_t line = 1;
  for (std::uint64_t at = 0; at < offset; at += block_bytes) {
    line += std::ranges::count(file.text(at, std::min(block_bytes, offset - at)), '\n');
  }
  return fmt::format("{}:{}", path.string(), line);
}

void LineReader::seek(std::uint64_t offset) {
  const std::uint64_t before = offset == 0 ? 0 : offset - 1;
  if (before < window_offset_ || before > window_offset_ + window_.size()) {
    window_.clear();
    window_offset_ = before;
  }
  next_ = before - window_offset_;
  if (offset != 0) static_cast<void>(next());
}

std::string_view LineReader::next() {
  std::size_t searched = 0;
  std::size_t feed = 0;
  while ((feed = window_.find('\n', next_ + searched)) == std::string::npos) {
    searched = window_.size() - next_;
    check_record_size(searched);
    if (!read_more()) break;
  }
  const std::size_t end = feed == std::string::npos ? window_.size() : feed + 1;
  const std::string_view line = std::string_view(window_).substr(next_, end - next_);
  next_ = end;
  return line;
}

bool LineReader::read_more() {
  window_.erase(0, next_);
  window_offset_ += next_;
  next_ = 0;

  const std::size_t kept = window_.size();
  window_.resize(kept + block_bytes);
  const std::size_t count = file_.read(window_offset_ + kept, std::span(window_).subspan(kept));
  window_.resize(kept + count);
  return count > 0;
}

void LineReader::rest() { file_.rest(); }

}  // namespace wcoreset::io
