// A table with a header and one point a row, the rows of each instance together.

#include <algorithm>
#include <array>
#include <cmath>

#include "io/cvrp.hpp"
#include "io/failure.hpp"
#include "io/formats/containers.hpp"
#include "io/formats/csv_columns.hpp"
#include "io/limits.hpp"
#include "io/line_reader.hpp"
#include "io/line_sieve.hpp"
#include "io/slotted_format.hpp"

namespace wcoreset::io {
namespace {

constexpr std::size_t rows_per_piece = 1U << 15U;

struct Table {
  std::string header;
  CsvColumns columns;
  bool decimal_commas = false;
  std::string extension;
  bool skip_input_checks = false;
};

struct Rows {
  std::vector<double> coordinates;
  std::vector<double> amounts;  ///< masses or demands
  std::vector<std::size_t> depots;
  std::optional<double> capacity;
  std::vector<std::optional<double>> first_values;  ///< by index in `CsvColumns::attributes`
};

class Csv final : public SlottedFormat {
 public:
  explicit Csv(const Table& table) : table_(table) {}

  [[nodiscard]] std::string_view name() const override { return "csv"; }
  [[nodiscard]] std::string extension() const override { return table_.extension; }
  [[nodiscard]] std::string layout() const override {
    return fmt::format("csv with the header '{}'{}", trimmed(table_.header),
                       table_.decimal_commas ? " and decimal commas" : "");
  }
  [[nodiscard]] std::unique_ptr<Writer> writer(const std::filesystem::path& path) const override {
    return concatenating_writer(path, table_.header);
  }

 private:
  [[nodiscard]] std::optional<double> parse_number(std::string_view cell) const {
    if (!table_.decimal_commas) return as_number(cell);
    if (cell.find('.') != cell.npos) return std::nullopt;
    std::string with_point(cell);
    std::ranges::replace(with_point, ',', '.');
    return as_number(with_point);
  }

  [[nodiscard]] double number(std::string_view cell) const {
    const std::optional<double> value = parse_number(cell);
    if (!value || !std::isfinite(*value)) {
      refuse_at(cell, "expected a finite number with a decimal {}, but found {}",
                table_.decimal_commas ? "comma" : "point", excerpt(cell));
    }
    return *value;
  }

  [[nodiscard]] bool is_true(std::string_view cell) const {
    if (has_keyword("true yes", cell)) return true;
    return !cell.empty() && !has_keyword("false no", cell) && number(cell) != 0;
  }

  /// @param first_value of the column within the instance; set here if there is none yet.
  void read_attribute(const CsvAttribute& column, std::string_view cell,
                      std::optional<double>& first_value, Slots* slots) const {
    if (cell.empty()) return;
    const double value = parse_number(cell).value_or(parse_attribute_value(cell));
    Attribute attribute = column.attribute;
    if (std::isnan(value) && (attribute == Attribute::unknown || attribute == Attribute::cost)) {
      // Text is a label, but "08:30" and "1,5" may be constraints.
      if (cell.find_first_not_of("0123456789+-.,:") != cell.npos) return;
      attribute = Attribute::unknown;
    }
    if (!first_value) first_value = value;
    if (attribute == Attribute::cost) {
      if (slots != nullptr) slots->lengths.push_back({cell, value});
      // A cost that differs between nodes belongs to the problem, not to its solution.
      if (value != *first_value && !has_label_prefix(column.name)) attribute = Attribute::unknown;
    }
    if (table_.skip_input_checks || is_inactive(attribute, std::array{*first_value, value})) return;
    refuse_at(cell, "{}", describe_unsupported("the column " + excerpt(column.name), attribute));
  }

  void read_depot(std::string_view cell, Rows& rows) const {
    if (!is_true(cell)) return;
    if (!rows.depots.empty() && !table_.skip_input_checks)
      refuse_at(cell, "{}", describe_unsupported("the column 'depot'", Attribute::depots));
    rows.depots.push_back(rows.amounts.size());
  }

  void read_row(const std::vector<std::string_view>& cells, Rows& rows, Slots* slots) const {
    const CsvColumns& columns = table_.columns;
    for (const std::size_t column : columns.coordinates) {
      rows.coordinates.push_back(number(cells[column]));
      if (slots != nullptr) slots->coordinates.push_back(cells[column]);
    }
    for (std::size_t i = 0; i < columns.attributes.size(); ++i) {
      const CsvAttribute& attribute = columns.attributes[i];
      read_attribute(attribute, cells[attribute.column], rows.first_values[i], slots);
    }
    if (columns.depot && (columns.demand || !table_.skip_input_checks))
      read_depot(cells[*columns.depot], rows);
    if (!columns.demand) {
      if (columns.mass) rows.amounts.push_back(number(cells[*columns.mass]));
      return;
    }
    rows.amounts.push_back(number(cells[*columns.demand]));
    if (!columns.capacity || cells[*columns.capacity].empty()) return;
    const std::string_view cell = cells[*columns.capacity];
    if (rows.capacity && *rows.capacity != number(cell))
      refuse_at(cell, "the capacity changes within the instance");
    rows.capacity = number(cell);
  }

  [[nodiscard]] Instance parse(std::string_view text, Slots* slots) const override {
    Rows rows;
    rows.first_values.resize(table_.columns.attributes.size());
    std::vector<std::string_view> cells;
    for (std::size_t count = 0; !text.empty();) {
      const std::string_view line = take_line(text);
      if (is_blank_or_comment(line)) continue;
      if (++count > max_points) refuse("the instance has more than {} points", max_points);
      table_.columns.split_row(line, cells);
      read_row(cells, rows, slots);
    }
    if (table_.columns.demand) {
      if (!rows.capacity)
        refuse("demands need a 'capacity'; for plain masses, name the column 'mass'");
      const auto first_zero = std::ranges::find(rows.amounts, 0);
      if (!table_.columns.depot && first_zero != rows.amounts.end()) {
        rows.depots.push_back(first_zero - rows.amounts.begin());
      }
      rows.amounts = cvrp_masses(std::move(rows.amounts), rows.depots, *rows.capacity);
    }
    return {PointSet(std::move(rows.coordinates), table_.columns.coordinates.size(),
                     std::move(rows.amounts)),
            {}};
  }

  void spell(double value, std::string_view /*slot*/, std::string& output) const override {
    const auto first = static_cast<std::ptrdiff_t>(output.size());
    append_number(output, value);
    if (table_.decimal_commas) std::replace(output.begin() + first, output.end(), '.', ',');
  }

  const Table& table_;
};

/// Only a pass over all rows can show that no instance is split, so that pass keeps an index.
class CsvSource final : public Source {
 public:
  CsvSource(const std::filesystem::path& path, std::unordered_set<std::string>& names, bool one_set,
            const ReadOptions& options)
      : file_(path), format_(table_), one_set_(one_set) {
    table_.extension = output_extension(path, ".csv");
    table_.skip_input_checks = options.skip_input_checks;
    LineReader lines(path);
    std::size_t number = 0;
    at_place([&] { return fmt::format("{}:{}", path.string(), number); },
             [&] {
               while (true) {
                 ++number;
                 const std::uint64_t offset = lines.offset();
                 const std::string_view line = lines.next();
                 if (line.empty()) return;
                 require_plain_text(line);
                 if (table_.header.empty()) {
                   read_heading(without_bom(line));
                 } else if (!is_blank_or_comment(line)) {
                   read_row(line, {offset, offset + line.size(), number, {}}, names);
                 }
               }
             });
    if (spans_.empty())
      refuse("{}: the table has no rows below a header such as 'instance,x,y'", path.string());
    if (const Span& last = spans_.back();
        last.line == last_row_ && has_keyword("total totals sum mean average", last.name)) {
      refuse("{}:{}: the row {} seems to be a summary; remove or rename it", path.string(),
             last.line, excerpt(last.name));
    }
    if (!options.skip_input_checks) check_single_rows();
  }

  [[nodiscard]] const std::filesystem::path& path() const override { return file_.path(); }
  [[nodiscard]] const Format& format() const override { return format_; }
  [[nodiscard]] std::uint64_t extent() const override { return spans_.size(); }

  void scan(std::uint64_t begin, std::uint64_t end,
            const std::function<void(Record&&)>& visit) override {
    for (std::uint64_t i = begin; i < std::min(end, extent()); ++i) {
      const Span& span = spans_[i];
      std::string bytes = at_place([&] { return path().string(); },
                                   [&] { return file_.text(span.begin, span.end - span.begin); });
      if (!bytes.ends_with('\n')) bytes += '\n';
      visit({i, span.name, {}, std::move(bytes)});
    }
    file_.rest();
  }

  [[nodiscard]] std::string locate(const Record& record) const override {
    return locate_line(record, 0);
  }

 private:
  struct Span {
    std::uint64_t begin;
    std::uint64_t end;
    std::size_t line;
    std::string name;
    std::size_t row_count = 1;
  };

  /// An instance of one row is usually a mistake in the instance column.
  void check_single_rows() const {
    const auto is_single = [](const Span& span) { return span.row_count == 1; };
    if (spans_.size() > 1 && std::ranges::all_of(spans_, is_single)) {
      refuse(
          "{}:{}: every row has its own instance name, so each instance would be one point; add "
          "a column 'instance' with one value for all rows of an instance",
          path().string(), spans_[1].line);
    }
    for (std::size_t i = 1; i < spans_.size(); ++i) {
      const bool is_first_single = is_single(spans_[i - 1]);
      const Span& single = spans_[is_first_single ? i - 1 : i];
      const Span& other = spans_[is_first_single ? i : i - 1];
      if (!is_single(single) || !same_word(single.name, other.name)) continue;
      refuse(
          "{}:{}: the instance {} has one row and differs from the adjacent {} only in case; "
          "correct or rename it",
          path().string(), single.line, excerpt(single.name), excerpt(other.name));
    }
  }

  [[nodiscard]] std::string locate_line(const Record& record, std::size_t line) const override {
    return fmt::format("{}:{}", path().string(), spans_.at(record.position).line + line);
  }

  void read_heading(std::string_view line) {
    const std::optional<CsvColumns> columns = CsvColumns::of_header(line);
    if (!columns && is_preamble(line)) return;
    if (!columns) refuse("a table needs a header such as 'instance,x,y' above its rows");
    if (!columns->instance && !one_set_)
      refuse("the table needs a column 'instance' that tells instances apart");
    table_.columns = *columns;
    table_.header = line;
  }

  void read_row(std::string_view line, Span row, std::unordered_set<std::string>& names) {
    const CsvColumns& columns = table_.columns;
    columns.split_row(line, cells_);
    for (std::size_t i = 0; columns.separator == ';' && i < columns.coordinates.size(); ++i) {
      table_.decimal_commas |= cells_[columns.coordinates[i]].find(',') != std::string_view::npos;
    }
    const std::string piece = columns.instance ? "" : std::to_string(row.line / rows_per_piece);
    const std::string_view name = columns.instance ? cells_[*columns.instance] : piece;
    last_row_ = row.line;
    if (!spans_.empty() && spans_.back().name == name) {
      spans_.back().end = row.end;
      ++spans_.back().row_count;
      return check_record_size(row.end - spans_.back().begin);
    }
    if (name.empty()) refuse("the row does not name its instance");
    if (!names.emplace(name).second) {
      refuse("the instance {} came before; keep its rows together, and its name to itself",
             excerpt(name));
    }
    row.name = name;
    spans_.push_back(std::move(row));
  }

  InputFile file_;
  Table table_;
  Csv format_;
  bool one_set_;
  std::size_t last_row_ = 0;
  std::vector<Span> spans_;
  std::vector<std::string_view> cells_;
};

}  // namespace

std::optional<CsvColumns> csv_header(std::string_view start) {
  while (!start.empty()) {
    const std::string_view line = take_line(start);
    if (auto columns = CsvColumns::of_header(line)) return columns;
    if (!is_preamble(line)) break;
  }
  return std::nullopt;
}

std::unique_ptr<Source> open_csv(const std::filesystem::path& path,
                                 std::unordered_set<std::string>& names,
                                 const ReadOptions& options) {
  return std::make_unique<CsvSource>(path, names, false, options);
}

std::unique_ptr<Source> open_csv_of_one_set(const std::filesystem::path& path) {
  std::unordered_set<std::string> names;
  return std::make_unique<CsvSource>(path, names, true, ReadOptions{.skip_input_checks = true});
}

}  // namespace wcoreset::io
