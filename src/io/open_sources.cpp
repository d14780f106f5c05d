#include <algorithm>
#include <array>

#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/files.hpp"
#include "io/formats/containers.hpp"
#include "io/line_format.hpp"
#include "io/line_sieve.hpp"
#include "io/sidecar_names.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset {
namespace io {
namespace {

namespace fs = std::filesystem;

constexpr std::array container_names{"npy", "npz", "pickle", "csv"};
constexpr std::size_t bytes_to_recognise = 1U << 16U;

/// A file with the name of its format; no name stands for one of the line formats.
struct Input {
  std::string path;
  std::string_view format;
};

std::string_view recognise(const fs::path& path, const ReadOptions& options) {
  const std::string bytes = InputFile(path).text(0, bytes_to_recognise);
  const std::string_view start = without_bom(bytes);
  if (start.empty()) refuse("the file is empty");
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) return "npz";
  if (const FileDialect* dialect = dialect_by_content(start, options)) return dialect->name;
  if (start.starts_with(npy_magic)) return "npy";
  if (start.starts_with('\x80')) return "pickle";
  require_plain_text(start.substr(0, start.find('\n')));
  // Short rows without a header would pass for instances of one or two points.
  const bool short_rows = count_tokens(first_data_line(start)).numbers < 6;
  if (csv_header(start) || (short_rows && has_keyword(".csv .tsv", extension_of(path, ""))))
    return "csv";
  // Long lines of points or edges are also saved as .tsp, .vrp or .mis.
  const FileDialect* dialect = dialect_by_extension(path);
  return dialect != nullptr && short_rows ? dialect->name : std::string_view();
}

Input recognised(const fs::path& path, const ReadOptions& options) {
  return {path.string(),
          at_place([&] { return path.string(); }, [&] { return recognise(path, options); })};
}

/// The files of a folder in the order of their names' bytes. A format that the user names picks
/// its files from among others. Files with a telling extension are not opened yet.
std::vector<Input> list_folder(const fs::path& folder, const ReadOptions& options) {
  std::vector<std::string> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::error_code unreadable;
    if (!entry.is_directory(unreadable) && !is_ignored_file(entry.path()))
      files.push_back(entry.path().string());
  }
  if (error) refuse("{}: cannot be listed: {}", folder.string(), error.message());
  std::ranges::sort(files);

  std::vector<Input> inputs;
  for (const std::string& file : files) {
    if (!fs::is_regular_file(file, error)) refuse("{}: this is not a regular file", file);
    const FileDialect* dialect = dialect_by_extension(file);
    // The first file vouches for the others, whose content decides when they are decoded.
    const bool vouched =
        dialect != nullptr && !inputs.empty() && dialect_named(inputs.front().format) != nullptr;
    inputs.push_back(vouched ? Input{file, dialect->name} : recognised(file, options));
  }
  const auto is_other = [&](const Input& input) {
    return !input.format.empty() && input.format != options.format;
  };
  if (!options.format.empty() && !std::ranges::all_of(inputs, is_other))
    std::erase_if(inputs, is_other);
  if (inputs.empty()) {
    refuse("{}: the folder holds no instance files; its subfolders are not searched",
           folder.string());
  }
  return inputs;
}

std::vector<Input> list_inputs(const std::vector<fs::path>& paths, const ReadOptions& options) {
  const bool has_only_sidecars = std::ranges::all_of(paths, is_sidecar_file);
  std::vector<Input> inputs;
  for (const fs::path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) refuse("{}: cannot be opened: {}", path.string(), error.message());
    if (fs::is_directory(status)) {
      std::ranges::move(list_folder(path, options), std::back_inserter(inputs));
    } else if (!fs::is_regular_file(status)) {
      refuse("{}: this is not a regular file; a pipe can only be read by 'stream'", path.string());
    } else if (has_only_sidecars) {
      refuse("{}: this is a solution or label, not an instance; it is copied with its instance",
             path.string());
    } else if (!is_sidecar_file(path)) {
      inputs.push_back(options.format.empty() ? recognised(path, options)
                                              : Input{path.string(), {}});
    }
  }
  if (inputs.empty()) refuse("no input is given");
  if (!options.format.empty()) {
    for (Input& input : inputs) input.format = options.format;
  }
  return inputs;
}

void check_options(const ReadOptions& options) {
  static_cast<void>(embedding_options(options.embedding, options.embedding_dimension));
  if (options.dimension > max_dimension)
    refuse("the dimension must be from 1 to {}", max_dimension);
  if (std::error_code error; !options.labels.empty() && !fs::is_directory(options.labels, error)) {
    refuse("{}: there is no such directory of labels", options.labels);
  }
  if (!options.format.empty()) require_one_of("format", options.format, format_names());
}

std::vector<std::unique_ptr<Source>> open_inputs(const std::vector<Input>& inputs,
                                                 const ReadOptions& options) {
  std::vector<std::unique_ptr<Source>> sources;
  std::vector<InstanceFile> files;
  std::unordered_set<std::string> table_names;
  for (const auto& [path, format] : inputs) {
    if (const FileDialect* dialect = dialect_named(format)) {
      files.push_back({path, dialect});
    } else if (format == "npy") {
      sources.push_back(open_npy(path, options));
    } else if (format == "npz") {
      sources.push_back(open_npz(path, options));
    } else if (format == "pickle") {
      sources.push_back(open_list_pickle(path, options));
    } else {
      sources.push_back(format == "csv" ? open_csv(path, table_names, options)
                                        : open_lines(path, options));
    }
  }
  if (files.empty() && !options.labels.empty()) {
    refuse(
        "--labels {}: sidecar files need an input with one file for each instance; for a file of "
        "labels, use 'subset'",
        options.labels);
  }
  if (!files.empty()) sources.push_back(open_file_set(files, options));
  return sources;
}

}  // namespace
}  // namespace io

Instance Source::decode(const Record& record) const {
  try {
    return format().decode(record);
  } catch (const io::TextError& error) {
    io::refuse("{}: {}", locate_line(record, error.line_in(record.bytes)), error.what());
  } catch (const InputError& error) {
    io::refuse("{}: {}", locate(record), error.what());
  }
}

std::vector<std::string> format_names() {
  std::vector<std::string> names(io::container_names.begin(), io::container_names.end());
  for (const io::LineDialect* dialect : io::line_dialects()) names.emplace_back(dialect->name);
  for (const io::FileDialect* dialect : io::file_dialects()) names.emplace_back(dialect->name);
  std::ranges::sort(names);
  return names;
}

std::vector<std::unique_ptr<Source>> open_sources(const std::vector<std::filesystem::path>& paths,
                                                  const ReadOptions& options) {
  io::check_options(options);
  auto sources = io::open_inputs(io::list_inputs(paths, options), options);
  const std::string first = sources.front()->format().layout();
  for (const auto& source : sources) {
    const std::string layout = source->format().layout();
    if (layout != first) io::refuse_mixture(source->path(), layout, sources.front()->path(), first);
  }
  return sources;
}

}  // namespace wcoreset
