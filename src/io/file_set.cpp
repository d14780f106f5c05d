#include <algorithm>
#include <array>

#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/files.hpp"
#include "io/folder_writer.hpp"
#include "io/sidecar_names.hpp"
#include "io/slotted_format.hpp"
#include "wcoreset/core/parallel.hpp"

namespace wcoreset::io {
namespace {

class FileSetFormat final : public Format {
 public:
  FileSetFormat(const FileDialect& first, bool mixed, ReadOptions options, LabelOption labels)
      : first_(first), mixed_(mixed), options_(std::move(options)), labels_(std::move(labels)) {}

  [[nodiscard]] std::string_view name() const override { return mixed_ ? "mixed" : first_.name; }
  [[nodiscard]] std::string extension() const override { return {}; }
  [[nodiscard]] std::string layout() const override { return std::string(first_.family); }

  [[nodiscard]] Instance decode(const Record& record) const override {
    return dialect_of(record).parse(without_bom(record.bytes), options_, nullptr);
  }

  [[nodiscard]] Record moved(const Record& record, const Motion& motion) const override {
    const FileDialect& dialect = dialect_of(record);
    Slots slots;
    const Instance instance = dialect.parse(without_bom(record.bytes), options_, &slots);
    return with_moved_slots(record, instance.points, slots, motion,
                            [&](double value, std::string_view /*slot*/, std::string& output) {
                              if (dialect.spell == nullptr) return append_number(output, value);
                              dialect.spell(value, record.bytes, output);
                            });
  }

  [[nodiscard]] std::unique_ptr<Writer> writer(const std::filesystem::path& path) const override {
    return make_directory_writer(path, [this, finder = std::make_shared<SidecarFinder>(
                                                  *this, labels_)](const Record& record) {
      return finder->find_sidecars(record, find_retained(record).get());
    });
  }

  SidecarReport retain_sidecars(std::span<const Record> records) const override {
    SidecarFinder finder(*this, labels_);
    std::vector<Sidecars> found(records.size());
    parallel_for(records.size(), [&](std::size_t k) {
      found[k] = finder.find_sidecars(records[k], find_retained(records[k]).get());
    });
    SidecarReport report;
    const std::scoped_lock lock(retained_mutex_);
    for (std::size_t k = 0; k < records.size(); ++k) {
      report.copied_count += found[k].files.size();
      std::ranges::copy(found[k].skip_reasons, std::back_inserter(report.skip_reasons));
      retained_[make_key(records[k])] = std::make_shared<Sidecars>(std::move(found[k]));
    }
    return report;
  }

  /// @throws InputError unless the directory of `--labels` holds the label of one of `files`.
  void check_label_option(const std::vector<InstanceFile>& files) const {
    SidecarFinder finder(*this, labels_);
    std::string first_conflict;
    for (const InstanceFile& file : files) {
      const Sidecars sidecars = finder.find_in_label_directory(file.path);
      if (!sidecars.files.empty()) return;
      if (first_conflict.empty() && !sidecars.skip_reasons.empty()) {
        first_conflict = sidecars.skip_reasons.front();
      }
    }
    if (!first_conflict.empty()) {
      refuse("--labels {}: no file there is a label of this input; {}", options_.labels,
             first_conflict);
    }
    refuse(
        "--labels {0}: no file there is a label of this input; expected names such as {1}.sol, "
        "{1}.tour or {1}.result",
        options_.labels, get_base_names(files.front().path).front());
  }

 private:
  /// The hash tells apart the instances that one path has held.
  using RecordKey = std::pair<std::string, std::size_t>;

  static RecordKey make_key(const Record& record) {
    return {record.path, std::hash<std::string>{}(record.bytes)};
  }

  [[nodiscard]] std::shared_ptr<const Sidecars> find_retained(const Record& record) const {
    const std::scoped_lock lock(retained_mutex_);
    const auto entry = retained_.find(make_key(record));
    return entry == retained_.end() ? nullptr : entry->second;
  }

  [[nodiscard]] const FileDialect& dialect_of(const Record& record) const {
    if (record.bytes.empty()) refuse("the file is empty");
    const FileDialect* dialect = dialect_named(options_.format);
    if (dialect == nullptr) dialect = dialect_by_content(without_bom(record.bytes), options_);
    if (dialect == nullptr) dialect = dialect_by_extension(record.name);
    return dialect == nullptr ? first_ : *dialect;
  }

  const FileDialect& first_;
  bool mixed_;
  ReadOptions options_;
  LabelOption labels_;
  mutable std::mutex retained_mutex_;
  mutable std::map<RecordKey, std::shared_ptr<const Sidecars>> retained_;
};

LabelOption make_label_option(const std::vector<InstanceFile>& files, const ReadOptions& options) {
  if (options.labels.empty()) return {};
  LabelOption labels{options.labels};
  for (const InstanceFile& file : files) {
    labels.instance_directories.insert(get_instance_directory(file.path));
  }
  return labels;
}

class FileSet final : public Source {
 public:
  FileSet(const std::vector<InstanceFile>& files, bool mixed, const ReadOptions& options)
      : format_(*files.front().dialect, mixed, options, make_label_option(files, options)) {
    if (!options.labels.empty()) format_.check_label_option(files);
    paths_.reserve(files.size());
    for (const InstanceFile& file : files) paths_.push_back(file.path.string());
    names_ = make_distinct_names(paths_);
    const std::filesystem::path folder = files.front().path.parent_path();
    const bool whole_folder =
        files.size() > 1 && !folder.empty() && folder == files.back().path.parent_path();
    path_ = whole_folder ? folder : files.front().path;
  }

  [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
  [[nodiscard]] const Format& format() const override { return format_; }
  [[nodiscard]] std::uint64_t extent() const override { return paths_.size(); }

  void scan(std::uint64_t begin, std::uint64_t end,
            const std::function<void(Record&&)>& visit) override {
    for (std::uint64_t i = begin; i < std::min(end, extent()); ++i) {
      const std::string& file = paths_[i];
      visit({i, names_[i], file,
             at_place([&] { return file; }, [&] { return read_instance_file(file); })});
    }
  }

  [[nodiscard]] std::string locate(const Record& record) const override { return record.path; }

 private:
  [[nodiscard]] std::string locate_line(const Record& record, std::size_t line) const override {
    return fmt::format("{}:{}", record.path, line + 1);
  }

  FileSetFormat format_;
  std::filesystem::path path_;
  std::vector<std::string> paths_;
  std::vector<std::string> names_;
};

template <class Fits>
const FileDialect* first_dialect(const Fits& fits) {
  const auto dialects = file_dialects();
  const auto found = std::ranges::find_if(dialects, fits);
  return found == dialects.end() ? nullptr : *found;
}

}  // namespace

std::span<const FileDialect* const> file_dialects() {
  static constexpr std::array dialects{&npy_instance_files, &gpickle_files, &dimacs_files,
                                       &cnf_files,          &tsplib_files,  &metis_files};
  return dialects;
}

const FileDialect* dialect_named(std::string_view name) {
  return first_dialect([&](const FileDialect* dialect) { return dialect->name == name; });
}

const FileDialect* dialect_by_content(std::string_view start, const ReadOptions& options) {
  return first_dialect(
      [&](const FileDialect* dialect) { return dialect->recognises(start, options); });
}

const FileDialect* dialect_by_extension(const std::filesystem::path& path) {
  const std::string extension = extension_of(path, "");
  return first_dialect(
      [&](const FileDialect* dialect) { return has_keyword(dialect->extensions, extension); });
}

std::unique_ptr<Source> open_file_set(const std::vector<InstanceFile>& files,
                                      const ReadOptions& options) {
  const InstanceFile& first = files.front();
  bool mixed = false;
  for (const InstanceFile& file : files) {
    if (file.dialect->family != first.dialect->family) {
      refuse_mixture(file.path, file.dialect->name, first.path, first.dialect->name);
    }
    mixed |= file.dialect != first.dialect;
  }
  return std::make_unique<FileSet>(files, mixed, options);
}

}  // namespace wcoreset::io
