#include "io/line_format.hpp"

#include <array>

#include "io/failure.hpp"
#include "io/line_reader.hpp"
#include "io/line_sieve.hpp"
#include "wcoreset/io/line_stream.hpp"

namespace wcoreset::io {
namespace {

std::unique_ptr<Format> make_line_format(const LineContext& context) {
  const std::string& wanted = context.options.format;
  for (const LineDialect* dialect : line_dialects()) {
    if (wanted.empty() ? dialect->recognises(context.first_line) : dialect->name == wanted) {
      return dialect->make(context);
    }
  }
  if (!wanted.empty()) refuse("the format {} does not have one instance a line", excerpt(wanted));
  refuse("{} starts no instance of a known format; name the format with --format",
         excerpt(trimmed(context.first_line)));
}

void check_not_solomon(std::string_view line) {
  Tokens tokens(line);
  if (tokens.accept("number") && tokens.accept("capacity") && tokens.at_end()) {
    refuse("this is the header of a Solomon file, whose time windows are not supported");
  }
}

class LineSource final : public Source {
 public:
  LineSource(const std::filesystem::path& path, const ReadOptions& options) : lines_(path) {
    const auto file_name = [&] { return path.string(); };
    extent_ = at_place(file_name, [&] { return InputFile(path).size(); });
    std::size_t pair_row_count = 0;
    while (!sieve_.settled() && lines_.offset() < extent_) {
      const std::optional<Record> record = next_record();
      if (!record) continue;
      const auto [number_count, word_count] = count_tokens(record->bytes);
      pair_row_count += number_count == 2 && word_count == 0 ? 1 : 0;
      if (format_) continue;
      first_position_ = record->position;
      format_ = at_place(
          [&] { return locate(*record); },
          [&] {
            return make_line_format({record->bytes, options, output_extension(path, ".txt")});
          });
    }
    if (!format_) refuse("{}: the file holds no instance of a known format", path.string());
    if (pair_row_count > 1 && options.format.empty() && !options.skip_input_checks) {
      refuse(
          "{}: the lines hold two numbers each, like the points or edges of one instance, but "
          "each line would be an instance; save one instance a line, or give --format "
          "tsp-lines if every instance is a single point",
          place_of_offset(path, first_position_));
    }
    lines_ = LineReader(path);
  }

  [[nodiscard]] const std::filesystem::path& path() const override { return lines_.path(); }
  [[nodiscard]] const Format& format() const override { return *format_; }
  [[nodiscard]] std::uint64_t extent() const override { return extent_; }

  void scan(std::uint64_t begin, std::uint64_t end,
            const std::function<void(Record&&)>& visit) override {
    begin = std::max(begin, first_position_);
    end = std::min(end, extent_);
    if (begin >= end) return;
    at_place([&] { return place_of_offset(path(), begin); }, [&] { lines_.seek(begin); });
    while (lines_.offset() < end) {
      if (std::optional<Record> record = next_record()) visit(std::move(*record));
    }
    lines_.rest();
  }

  [[nodiscard]] std::string locate(const Record& record) const override {
    return place_of_offset(path(), record.position);
  }

 private:
  std::optional<Record> next_record() {
    const std::uint64_t position = lines_.offset();
    return at_place([&] { return place_of_offset(path(), position); },
                    [&]() -> std::optional<Record> {
                      const std::string_view line = lines_.next();
                      if (line.empty()) refuse("the file became shorter while it was read");
                      if (!format_) check_not_solomon(line);
                      return sieve_.sift(line, position);
                    });
  }

  LineReader lines_;
  LineSieve sieve_;
  std::unique_ptr<Format> format_;
  std::uint64_t first_position_ = 0;
  std::uint64_t extent_ = 0;
};

}  // namespace

std::span<const LineDialect* const> line_dialects() {
  static constexpr std::array dialects{&cvrp_lines, &tsp_lists, &mis_lines, &tsp_lines};
  return dialects;
}

bool accept_part(Tokens& tokens, std::string_view keyword, bool first_line_has_it) {
  const bool found = tokens.accept(keyword);
  if (found == first_line_has_it) return found;
  if (found) refuse("this line has '{}' and the first has not; all lines must be alike", keyword);
  if (!tokens.at_end()) tokens.unexpected(fmt::format("a number or '{}'", keyword));
  refuse("the line is cut off: it lacks '{}', which the first line has", keyword);
}

bool is_python_list(std::string_view line) {
  line = trimmed(line);
  return line.starts_with("['") || line.starts_with("[\"");
}

PythonList split_python_list(std::string_view line) {
  if (!is_python_list(line)) refuse("expected a list that starts with a name in quotes");
  PythonList list{{}, trimmed(line)};
  if (!list.values.ends_with(']')) refuse("the line is cut off: its list is not closed");
  const auto take_quoted = [&] {
    const std::size_t open = list.values.find_first_of("'\"");
    const std::size_t close =
        open == line.npos ? open : list.values.find(list.values[open], open + 1);
    if (close == line.npos) refuse("expected a name in quotes");
    list.name = list.values.substr(open + 1, close - open - 1);
    list.values.remove_prefix(close + 1);
  };
  take_quoted();
  if (same_word(list.name, "name")) take_quoted();
  return list;
}

std::unique_ptr<Source> open_lines(const std::filesystem::path& path, const ReadOptions& options) {
  return std::make_unique<LineSource>(path, options);
}

}  // namespace wcoreset::io

namespace wcoreset {

std::unique_ptr<Format> line_format(std::string_view first_line, const ReadOptions& options) {
  return io::make_line_format({io::without_bom(first_line), options, ".txt"});
}

}  // namespace wcoreset
