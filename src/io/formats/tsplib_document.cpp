#include "io/formats/tsplib_document.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "io/failure.hpp"
#include "io/line_sieve.hpp"

namespace wcoreset::io {
namespace {

/// The headers that decide how a file is read; they may not repeat, and may lack their colon.
constexpr std::array<std::string_view, 5> deciding_keys{"type", "dimension", "capacity",
                                                        "edge_weight_type", "edge_weight_format"};

struct KeyedLine {
  std::string key;  ///< empty if the line does not start with one
  std::string_view value;

  [[nodiscard]] bool opens_section() const { return key.ends_with("_section"); }
  [[nodiscard]] bool decides() const {
    return std::ranges::find(deciding_keys, key) != deciding_keys.end();
  }
};

KeyedLine split_key(std::string_view line) {
  line = trimmed(line);
  if (line.empty() || std::isalpha(static_cast<unsigned char>(line.front())) == 0) return {};
  const std::size_t length = std::min(line.find_first_of(" \t:=,;"), line.size());
  KeyedLine keyed{lower_case(line.substr(0, length)), trimmed(line.substr(length))};
  if (keyed.value.starts_with(':') || keyed.value.starts_with('=')) {
    keyed.value = trimmed(keyed.value.substr(1));
  } else if (!keyed.opens_section() && !keyed.decides() && keyed.key != "eof" &&
             keyed.key != "name" && keyed.key != "comment") {
    return {};
  }
  return keyed;
}

}  // namespace

bool TsplibDocument::recognises(std::string_view start) {
  while (!start.empty()) {
    const std::string_view line = take_line(start);
    if (as_number(Tokens(line).peek())) return false;
    const KeyedLine keyed = split_key(line);
    if (keyed.opens_section() || keyed.key == "edge_weight_type") return true;
  }
  return false;
}

TsplibDocument::TsplibDocument(std::string_view text) {
  constexpr std::size_t max_entries = 100'000;
  require_plain_text(text);
  std::string_view* section = nullptr;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (is_blank_or_comment(line)) continue;
    const KeyedLine keyed = split_key(line);
    if (keyed.key == "eof") break;
    if (keyed.key.empty() && section == nullptr) {
      refuse_at(line, "expected 'KEY : value' or a section, but found {}", excerpt(trimmed(line)));
    }
    if (keyed.key.empty()) {
      *section = {section->begin(), line.end()};
      continue;
    }
    if (entries_.size() == max_entries)
      refuse_at(line, "there are more than {} headers and sections", max_entries);
    if ((keyed.opens_section() || keyed.decides()) &&
        !indices_.emplace(keyed.key, entries_.size()).second) {
      refuse_at(line, "{} appears twice; a file holds one instance", excerpt(trimmed(line)));
    }
    entries_.push_back({keyed.key, keyed.value, {trimmed(line).begin(), text.begin()}});
    section = keyed.opens_section() ? &entries_.back().value : nullptr;
  }
  if (recognises(text)) refuse_at(text, "another instance follows EOF; a file holds only one");
}

std::optional<std::string_view> TsplibDocument::find(std::string_view key) const {
  const auto found = indices_.find(key);
  return found == indices_.end() ? std::nullopt : std::optional(entries_[found->second].value);
}

std::string_view TsplibDocument::get(std::string_view key) const {
  if (const auto part = find(key)) return *part;
  std::string shown(key);
  std::ranges::transform(shown, shown.begin(), [](unsigned char c) { return std::toupper(c); });
  refuse("the file lacks {}; is it cut off?", shown);
}

std::string TsplibDocument::word(std::string_view key) const {
  return lower_case(Tokens(find(key).value_or("")).word());
}

}  // namespace wcoreset::io
