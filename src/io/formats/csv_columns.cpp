#include "io/formats/csv_columns.hpp"

#include <algorithm>
#include <string>

#include "io/failure.hpp"
#include "io/text.hpp"
#include "wcoreset/core/point_set.hpp"

namespace wcoreset::io {
namespace {

constexpr std::size_t most_columns = 4096;

void split(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const auto separates = [=](char c) { return c == separator || (separator == ' ' && c == '\t'); };
  if (separator == ' ') line = trimmed(line);
  bool quoted = false;
  for (std::size_t first = 0, i = 0; i <= line.size() && cells.size() < most_columns; ++i) {
    if (i < line.size() && line[i] == '"') quoted = !quoted;
    if (i < line.size() && (quoted || !separates(line[i]))) continue;
    std::string_view cell = trimmed(line.substr(first, i - first));
    first = i + 1;
    if (separator == ' ' && cell.empty()) continue;
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
}

/// In lower case, without spaces, underscores, hyphens or a unit in brackets.
std::string plain_name(std::string_view cell) {
  std::string name = lower_case(cell.substr(0, cell.find_first_of("([")));
  std::erase_if(name,
                [](char c) { return std::string_view(" _-#").find(c) != std::string_view::npos; });
  return name;
}

class Names {
 public:
  explicit Names(const std::vector<std::string_view>& cells) {
    for (const std::string_view cell : cells) names_.push_back(plain_name(cell));
  }

  /// The column of the first of `candidates` that there is.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view candidates) const {
    for (Tokens tokens(candidates); !tokens.at_end();) {
      const std::string_view name = tokens.word();
      const auto found = std::ranges::find(names_, name);
      if (found == names_.end()) continue;
      if (std::ranges::count(names_, name) > 1) refuse("two columns are named '{}'", name);
      return found - names_.begin();
    }
    return std::nullopt;
  }

  /// The columns x, y and z, or else x0, x1, ... or x1, x2, ...
  [[nodiscard]] std::vector<std::size_t> coordinates() const {
    std::vector<std::size_t> columns;
    for (const char axis : {'x', 'y', 'z'}) {
      const auto column = find(fmt::format("{0} {0}coord {0}coordinate coord{0}", axis));
      if (!column) break;
      columns.push_back(*column);
    }
    if (!columns.empty() || find("y0 y1")) return columns;
    for (int axis = find("x0") ? 0 : 1; const auto column = find(fmt::format("x{}", axis));
         ++axis) {
      columns.push_back(*column);
      if (columns.size() > max_dimension) break;
    }
    return columns;
  }

 private:
  std::vector<std::string> names_;
};

std::vector<CsvAttribute> find_attributes(const CsvColumns& columns,
                                          const std::vector<std::string_view>& header) {
  std::vector<CsvAttribute> attributes;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const bool gives_masses = columns.demand
                                  ? column == columns.demand || column == columns.capacity
                                  : column == columns.mass;
    if (gives_masses || column == columns.instance || column == columns.depot ||
        std::ranges::count(columns.coordinates, column) > 0) {
      continue;
    }
    const Attribute attribute = classify_attribute(header[column]);
    if (attribute != Attribute::label)
      attributes.push_back({column, std::string(header[column]), attribute});
  }
  return attributes;
}

}  // namespace

std::optional<CsvColumns> CsvColumns::of_header(std::string_view line) {
  std::vector<std::string_view> cells;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    split(line, separator, cells);
    if (cells.size() < 2) continue;
    const Names names(cells);
    CsvColumns columns{
        separator,
        cells.size(),
        names.find("instance instanceid instancename problem problemid sample sampleid name id"),
        names.coordinates(),
        names.find("mass weight"),
        names.find("demand"),
        names.find("capacity"),
        names.find("depot isdepot")};
    // A title may well mention x and y.
    if (columns.coordinates.size() < 2 || (separator == ' ' && !columns.instance)) continue;
    columns.attributes = find_attributes(columns, cells);
    return columns;
  }
  return std::nullopt;
}

void CsvColumns::split_row(std::string_view line, std::vector<std::string_view>& cells) const {
  split(line, separator, cells);
  while (cells.size() > count && cells.back().empty()) cells.pop_back();
  if (cells.size() != count) {
    refuse_at(line, "the row has {} cells, but the header has {}", cells.size(), count);
  }
}

}  // namespace wcoreset::io
