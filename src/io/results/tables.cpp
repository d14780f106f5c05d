#include "wcoreset/io/results/tables.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "wcoreset/core/errors.hpp"

namespace wcoreset {
namespace {

template <class Number>
void append_number(Number number, char separator, std::string& text) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  text += separator;
}

/// Reads a number and its separator off the front of `text`.
template <class Number>
bool take_number(std::string_view& text, Number& number, std::string_view separator) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text = {end, text.end()};
  if (error != std::errc{} || !text.starts_with(separator)) return false;
  text.remove_prefix(separator.size());
  return true;
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string text_cell(std::string_view text) {
  const bool like_formula = text.find_first_of("=+-@\t\r") == 0;
  if (!like_formula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string cell = like_formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace

void append_row(const Assignment& assignment, std::string& text) {
  append_number(assignment.index, ',', text);
  append_number(assignment.centre, ',', text);
  append_number(assignment.distance, '\n', text);
}

std::string coreset_table(const CoresetTree& tree) {
  std::string text = "index,name,weight\n";
  for (const Slot slot : tree.input_order()) {
    const TreeNode& node = tree.nodes[slot];
    text += fmt::format("{},{},{}\n", node.index, text_cell(node.name), node.weight);
  }
  return text;
}

AssignmentReader::AssignmentReader(const std::filesystem::path& folder)
    : path_(folder / "assignments.csv"), file_(path_) {
  std::getline(file_, line_);
  if (!line_.starts_with(assignments_header.substr(0, assignments_header.size() - 1))) {
    throw InputError(path_.string() + ": the file is missing or lacks its header");
  }
}

std::string AssignmentReader::locate(std::uint64_t index) const {
  return fmt::format("{}:{}", path_.string(), index + 2);
}

std::optional<Assignment> AssignmentReader::next() {
  if (!std::getline(file_, line_)) return std::nullopt;
  Assignment row;
  std::string_view rest = line_;
  if (!take_number(rest, row.index, ",") || !take_number(rest, row.centre, ",") ||
      !take_number(rest, row.distance, "") || !(rest.empty() || rest == "\r") ||
      row.index != rows_ || !std::isfinite(row.distance) || row.distance < 0) {
    throw InputError(
        fmt::format("{}: expected instance {}, its centre and a distance", locate(rows_), rows_));
  }
  ++rows_;
  return row;
}

}  // namespace wcoreset
