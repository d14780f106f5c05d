#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "wcoreset/core/place.hpp"

namespace wcoreset::io {

/// A fault at a known place of a text; whoever owns the text turns that into a line number.
class TextError : public InputError {
 public:
  TextError(const char* where, const std::string& cause) : InputError(cause), where_(where) {}
  /// Counted from 0. `text` must hold the place.
  [[nodiscard]] std::size_t line_in(std::string_view text) const;

 private:
  const char* where_;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<const Args&...> cause, const Args&... args) {
  throw InputError(fmt::format(cause, args...));
}

template <class... Args>
[[noreturn]] void refuse_at(const char* where, fmt::format_string<const Args&...> cause,
                            const Args&... args) {
  throw TextError(where, fmt::format(cause, args...));
}

template <class... Args>
[[noreturn]] void refuse_at(std::string_view part, fmt::format_string<const Args&...> cause,
                            const Args&... args) {
  refuse_at(std::to_address(part.begin()), cause, args...);
}

[[noreturn]] void refuse_mixture(const std::string& path, std::string_view kind,
                                 const std::string& first_path, std::string_view first_kind);
/// @param what such as "format".
void require_one_of(std::string_view what, std::string_view value,
                    const std::vector<std::string>& known);

/// A piece of input fit for a message: in quotes, short and printable.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace wcoreset::io
