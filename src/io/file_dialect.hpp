#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/embedded.hpp"
#include "io/text.hpp"

namespace wcoreset::io {

/// A format that gives each instance a file. Its functions get the bytes without a BOM.
struct FileDialect {
  std::string_view name;
  std::string_view family;      ///< the files of one family may be mixed
  std::string_view extensions;  ///< decide where the content does not
  bool (*recognises)(std::string_view start, const ReadOptions& options);
  /// As `SlottedFormat::parse`.
  Instance (*parse)(std::string_view bytes, const ReadOptions& options, Slots* slots);
  /// Spells a moved coordinate, given the whole file; null for text.
  void (*spell)(double value, std::string_view bytes, std::string& output) = nullptr;
};

inline constexpr std::string_view graph_family = "graph files";

template <Graph (*Read)(std::string_view, const ReadOptions&)>
[[nodiscard]] Instance parse_graph(std::string_view bytes, const ReadOptions& options,
                                   Slots* /*slots*/) {
  return embedded(Read(bytes, options), options);
}

extern const FileDialect cnf_files;
extern const FileDialect dimacs_files;
extern const FileDialect gpickle_files;
extern const FileDialect metis_files;
extern const FileDialect npy_instance_files;
extern const FileDialect tsplib_files;

[[nodiscard]] std::span<const FileDialect* const> file_dialects();
/// Each of these is null if no dialect fits.
[[nodiscard]] const FileDialect* dialect_named(std::string_view name);
[[nodiscard]] const FileDialect* dialect_by_content(std::string_view start,
                                                    const ReadOptions& options);
[[nodiscard]] const FileDialect* dialect_by_extension(const std::filesystem::path& path);

struct InstanceFile {
  std::filesystem::path path;
  const FileDialect* dialect;  ///< as far as can be told without reading it
};

/// One source for many files; a record's position is its file's place in the list.
[[nodiscard]] std::unique_ptr<Source> open_file_set(const std::vector<InstanceFile>& files,
                                                    const ReadOptions& options);

}  // namespace wcoreset::io
