#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/slotted_format.hpp"

namespace wcoreset::io {

/// What a format with one instance a line is made from.
struct LineContext {
  std::string_view first_line;
  ReadOptions options;
  std::string extension;
};

class LineFormat : public SlottedFormat {
 public:
  explicit LineFormat(const LineContext& context)
      : options_(context.options), extension_(context.extension) {}

  [[nodiscard]] std::string extension() const final { return extension_; }
  [[nodiscard]] Instance decode(const Record& record) const final {
    require_plain_text(record.bytes);
    return SlottedFormat::decode(record);
  }
  [[nodiscard]] std::unique_ptr<Writer> writer(const std::filesystem::path& path) const final {
    return concatenating_writer(path);
  }

 protected:
  [[nodiscard]] const ReadOptions& options() const { return options_; }

 private:
  ReadOptions options_;
  std::string extension_;
};

/// A format of lines, and how to know it by a line.
struct LineDialect {
  std::string_view name;
  bool (*recognises)(std::string_view line);
  std::unique_ptr<Format> (*make)(const LineContext& context);
};

template <class Dialect>
[[nodiscard]] constexpr LineDialect line_dialect() {
  return {Dialect::format_name, Dialect::recognises,
          [](const LineContext& context) -> std::unique_ptr<Format> {
            return std::make_unique<Dialect>(context);
          }};
}

extern const LineDialect cvrp_lines;
extern const LineDialect mis_lines;
extern const LineDialect tsp_lines;
extern const LineDialect tsp_lists;

/// In the order in which they are tried.
[[nodiscard]] std::span<const LineDialect* const> line_dialects();

/// Consumes `keyword`, which opens an optional part of a line, and tells whether it was there.
/// @throws InputError unless that is as in the first line: a line without it may be cut off.
[[nodiscard]] bool accept_part(Tokens& tokens, std::string_view keyword, bool first_line_has_it);

/// LEHD prints its benchmarks as Python lists that start with a name, or with 'name' and a name.
struct PythonList {
  std::string_view name;
  std::string_view values;
};
[[nodiscard]] bool is_python_list(std::string_view line);
[[nodiscard]] PythonList split_python_list(std::string_view line);

[[nodiscard]] std::unique_ptr<Source> open_lines(const std::filesystem::path& path,
                                                 const ReadOptions& options);

}  // namespace wcoreset::io
