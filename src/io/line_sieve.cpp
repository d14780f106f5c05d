#include "io/line_sieve.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "io/failure.hpp"
#include "io/line_format.hpp"

namespace wcoreset::io {

namespace {

/// Whether a line has the numerals of an instance, whatever stands between them. A title has a
/// date at most, and the digits in names such as x1 do not count.
bool has_numerals_of_data(std::string_view line) {
  constexpr std::size_t most_numerals = 8;
  std::size_t numerals = 0;
  std::size_t fractions = 0;
  constexpr std::string_view digits = "0123456789";
  for (auto at = line.find_first_of(digits); at != line.npos; at = line.find_first_of(digits, at)) {
    const std::size_t end = std::min(line.find_first_not_of(".0123456789", at), line.size());
    const bool in_name = at > 0 && (std::isalpha(static_cast<unsigned char>(line[at - 1])) != 0 ||
                                    line[at - 1] == '_');
    numerals += in_name ? 0 : 1;
    fractions += std::count(line.begin() + at, line.begin() + end - 1, '.') == 1 ? 1 : 0;
    at = end;
  }
  return numerals > most_numerals || fractions > 1;
}

}  // namespace

bool is_blank_or_comment(std::string_view line) {
  Tokens tokens(line);
  if (tokens.at_end()) return true;
  const std::string_view rest = line.substr(tokens.position() - line.data());
  // A spreadsheet's error in the first cell must not hide its row.
  constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  return rest.starts_with('#') &&
         std::ranges::none_of(errors, [&](const char* error) { return rest.starts_with(error); });
}

bool is_preamble(std::string_view line) {
  if (is_blank_or_comment(line)) return true;
  for (const LineDialect* dialect : line_dialects()) {
    if (dialect->recognises(line)) return false;
  }
  const TokenCounts counts = count_tokens(line);
  return counts.numbers <= counts.words && counts.numbers < 4 && !has_numerals_of_data(line);
}

std::string_view first_data_line(std::string_view text) {
  while (!text.empty()) {
    if (const std::string_view line = take_line(text); !is_preamble(line)) return line;
  }
  return text;
}

std::optional<Record> LineSieve::sift(std::string_view line, std::uint64_t position) {
  line = without_bom(line);
  if (instances_seen_ == 0) require_plain_text(line);
  if (instances_seen_ == 0 ? is_preamble(line) : is_blank_or_comment(line)) return std::nullopt;

  const bool whole = line.ends_with('\n');
  if (!whole || !settled()) {
    const TokenCounts counts = count_tokens(line);
    if (!whole && counts.numbers < usual_numbers_) {
      refuse("the last line is cut off: it has {} numbers instead of {}, and no line end",
             counts.numbers, usual_numbers_);
    }
    if (!settled()) {
      const bool usual = instances_seen_++ == 0 || counts.numbers == usual_numbers_;
      usual_numbers_ = usual && counts.words == 0 ? counts.numbers : 0;
    }
  }
  Record record{position, {}, {}, std::string(line)};
  if (!whole) record.bytes += '\n';
  if (is_python_list(line)) record.name = split_python_list(line).name;
  return record;
}

}  // namespace wcoreset::io
