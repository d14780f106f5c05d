#include "io/failure.hpp"

#include <algorithm>

namespace wcoreset::io {

std::size_t TextError::line_in(std::string_view text) const {
  // A fault at the very end belongs to the last line, not to one after it.
  if (text.ends_with('\n')) text.remove_suffix(1);
  return std::ranges::count(text.substr(0, where_ - text.data()), '\n');
}

void refuse_mixture(const std::string& path, std::string_view kind, const std::string& first_path,
                    std::string_view first_kind) {
  refuse("{}: this is {}, but {} is {}; one output cannot hold both", path, kind, first_path,
         first_kind);
}

void require_one_of(std::string_view what, std::string_view value,
                    const std::vector<std::string>& known) {
  if (std::ranges::find(known, value) != known.end()) return;
  std::string list;
  for (const std::string& name : known) list.append(list.empty() ? "" : ", ").append(name);
  refuse("the {} {} is not one of {}", what, excerpt(value), list);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown;
  for (const char c : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte >= ' ' && byte <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

}  // namespace wcoreset::io
