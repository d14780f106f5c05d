#include "io/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "wcoreset/core/point_set.hpp"

namespace wcoreset::io {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

constexpr auto separators = [] {
  std::array<bool, 256> table{};
  for (const std::string_view group : {white_space, std::string_view(",;'\"[]")}) {
    for (const char c : group) table[static_cast<unsigned char>(c)] = true;
  }
  return table;
}();

bool is_separator(char c) { return separators[static_cast<unsigned char>(c)]; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lowered(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// The end of the number that starts at `first`; null if none does.
const char* parse_number(const char* first, const char* last, double& value) {
  if (last - first > 1 && *first == '+' && first[1] != '-') ++first;
  const auto [end, error] = fast_float::from_chars(first, last, value);
  return error == std::errc{} ? end : nullptr;
}

void check_length(std::size_t count, const char* where) {
  if (count >= max_values) refuse_at(where, "a list has more than {} numbers", max_values);
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowered, lowered);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lowered);
  return lower;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string_view without_bom(std::string_view text) {
  while (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::optional<double> as_number(std::string_view text) {
  double value = 0;
  const char* last = text.data() + text.size();
  if (text.empty() || parse_number(text.begin(), last, value) != last) return std::nullopt;
  return value;
}

void append_number(std::string& text, double value) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

void require_plain_text(std::string_view text) {
  if (const auto at = text.find('\0'); at != text.npos) {
    refuse_at(&text[at], "this is binary data or UTF-16, not plain text; save text as UTF-8");
  }
  for (auto at = text.find('\r'); at < text.size(); at = text.find('\r', at)) {
    at = text.find_first_not_of("\r \t", at);
    if (at != text.npos && text[at] != '\n') {
      refuse_at(&text[at], "lines end in a carriage return alone; save them with LF or CRLF");
    }
  }
}

void refuse_decimal_commas(std::string_view numbers) {
  if (numbers.find(',') == numbers.npos || numbers.find('.') != numbers.npos) return;
  const char* tight_comma = nullptr;
  bool other_separator = false;
  for (std::size_t i = 1; i + 1 < numbers.size(); ++i) {
    if (!is_digit(numbers[i - 1]) || !is_separator(numbers[i])) continue;
    const auto next = std::find_if_not(numbers.begin() + i, numbers.end(), is_separator);
    if (numbers[i] == ',' && is_digit(numbers[i + 1])) {
      tight_comma = &numbers[i];
    } else if (next != numbers.end()) {
      other_separator = true;
    }
  }
  if (tight_comma != nullptr && other_separator) {
    refuse_at(tight_comma, "the numbers seem to have decimal commas; write them with points");
  }
}

const char* Tokens::position() {
  while (next_ != end_ && is_separator(*next_)) ++next_;
  return next_;
}

bool Tokens::at_end() { return position() == end_; }

std::string_view Tokens::peek() {
  const char* first = position();
  return {first, std::find_if(first, end_, is_separator)};
}

std::string_view Tokens::word() {
  const std::string_view token = peek();
  next_ += token.size();
  return token;
}

bool Tokens::accept(std::string_view keyword) {
  if (!same_word(peek(), keyword)) return false;
  next_ += keyword.size();
  return true;
}

void Tokens::expect(std::string_view keyword) {
  if (!accept(keyword)) unexpected(excerpt(keyword));
}

void Tokens::expect_end() {
  if (!at_end()) unexpected("a number or the end of the line");
}

void Tokens::unexpected(std::string_view expected) {
  if (at_end()) refuse_at(next_, "expected {}, but nothing follows; is it cut off?", expected);
  const std::string found = excerpt(peek());
  refuse_at(next_, "expected {}, but found {}", expected, found);
}

inline bool Tokens::read_number(double& value) {
  const char* last = parse_number(next_, end_, value);
  if (last == nullptr || (last != end_ && !is_separator(*last))) return false;
  if (!std::isfinite(value)) refuse_at(next_, "{} is not a finite number", excerpt({next_, last}));
  next_ = last;
  return true;
}

double Tokens::number(std::string_view what) {
  double value = 0;
  if (at_end() || !read_number(value)) unexpected(what);
  return value;
}

void Tokens::read_length(std::string_view what, Slots* slots) {
  const char* first = position();
  const double value = number(what);
  if (slots != nullptr) slots->lengths.push_back({{first, next_}, value});
}

std::int64_t Tokens::integer(std::string_view what, std::int64_t least, std::int64_t most) {
  const char* first = position();
  const double value = number(what);
  if (value < static_cast<double>(least) || value > static_cast<double>(most) ||
      value != std::floor(value)) {
    refuse_at(first, "{} must be a whole number from {} to {}, not {}", what, least, most,
              excerpt({first, next_}));
  }
  return static_cast<std::int64_t>(value);
}

[[gnu::flatten]] void Tokens::numbers(std::vector<double>& values, Slots* slots) {
  double value = 0;
  for (const char* first = position(); first != end_ && read_number(value); first = position()) {
    check_length(values.size(), first);
    values.push_back(value);
    if (slots != nullptr) slots->coordinates.emplace_back(first, next_);
  }
}

void Tokens::ids(std::vector<std::uint32_t>& values) {
  while (!at_end()) {
    std::uint32_t value = 0;
    const char* last = next_;
    for (; last != end_ && is_digit(*last) && value <= max_points; ++last) {
      value = 10 * value + static_cast<std::uint32_t>(*last - '0');
    }
    if (value <= max_points && (last == end_ || is_separator(*last))) {
      next_ = last;
    } else if (as_number(peek())) {
      value = static_cast<std::uint32_t>(integer("a node's number", 0, max_points));
    } else {
      return;
    }
    check_length(values.size(), next_);
    values.push_back(value);
  }
}

bool has_keyword(std::string_view text, std::string_view keyword) {
  for (Tokens tokens(text); !tokens.at_end();) {
    if (same_word(tokens.word(), keyword)) return true;
  }
  return false;
}

TokenCounts count_tokens(std::string_view text) {
  TokenCounts counts;
  for (Tokens tokens(text); !tokens.at_end();) {
    ++(as_number(tokens.word()) ? counts.numbers : counts.words);
  }
  return counts;
}

}  // namespace wcoreset::io
