#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wcoreset::io {

/// A number that scales with the coordinates, such as the cost of a solution.
struct StoredLength {
  std::string_view slot;
  double value;
};

/// The spans of a record's bytes that a motion rewrites.
struct Slots {
  std::vector<std::string_view> coordinates;  ///< in the order of the points
  std::vector<StoredLength> lengths;
  std::vector<std::string_view> cost_comments;  ///< lines that scaling makes wrong, and removes
};

/// Compares without regard to the case of ASCII letters.
[[nodiscard]] bool same_word(std::string_view a, std::string_view b);
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string_view without_bom(std::string_view text);
/// Removes the first line from `text` and returns it, without its line feed.
std::string_view take_line(std::string_view& text);
/// The value of a text that is one number and nothing else.
[[nodiscard]] std::optional<double> as_number(std::string_view text);
/// Appends the shortest spelling that reads back as the same value.
void append_number(std::string& text, double value);
/// @throws TextError if `text` holds bytes or line ends that no reader here understands.
void require_plain_text(std::string_view text);
/// @throws TextError for numbers like "0,5 0,25", whose commas may or may not separate.
void refuse_decimal_commas(std::string_view numbers);

/// Words and numbers between white space, commas, semicolons, quotes and brackets.
/// Faults are thrown as TextError.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : next_(text.data()), end_(text.data() + text.size()) {}

  [[nodiscard]] bool at_end();
  /// Where the next token starts.
  [[nodiscard]] const char* position();
  /// The next token, not consumed; empty at the end.
  [[nodiscard]] std::string_view peek();
  std::string_view word();
  /// Consumes the next token if it is `keyword`, in any case.
  [[nodiscard]] bool accept(std::string_view keyword);
  void expect(std::string_view keyword);
  void expect_end();

  /// `what` names the value in a message, such as "the capacity".
  double number(std::string_view what);
  /// Reads a number, and adds it to the lengths of `slots` if given.
  void read_length(std::string_view what, Slots* slots);
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most);
  /// Appends numbers up to the next word or the end, and their places to `slots` if given.
  void numbers(std::vector<double>& values, Slots* slots = nullptr);
  /// The same for whole numbers from 0 to `max_points`.
  void ids(std::vector<std::uint32_t>& values);

  [[noreturn]] void unexpected(std::string_view expected);

 private:
  [[nodiscard]] bool read_number(double& value);

  const char* next_;
  const char* end_;
};

/// Whether one of the tokens of `text` is `keyword`, in any case.
[[nodiscard]] bool has_keyword(std::string_view text, std::string_view keyword);

/// How many tokens of a text are numbers, and how many are not.
struct TokenCounts {
  std::size_t numbers = 0;
  std::size_t words = 0;
};
[[nodiscard]] TokenCounts count_tokens(std::string_view text);

}  // namespace wcoreset::io
