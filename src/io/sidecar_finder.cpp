#include "io/sidecar_finder.hpp"

#include <algorithm>
#include <cmath>

#include "io/failure.hpp"
#include "io/files.hpp"
#include "io/label_content.hpp"
#include "io/sidecar_names.hpp"

namespace wcoreset::io {
namespace {

namespace fs = std::filesystem;

/// Two files of one graph give embeddings that agree to this fraction of their RMS radius.
constexpr double embedding_tolerance = 1e-6;

bool has_content(const fs::path& path, std::string_view bytes) {
  try {
    return read_instance_file(path) == bytes;
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool have_same_nodes(const PointSet& first, const PointSet& second, bool compare_masses) {
  const double tolerance = embedding_tolerance * first.spread();
  const auto is_close = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
  return std::ranges::equal(first.coordinates(), second.coordinates(), is_close) &&
         (!compare_masses || std::ranges::equal(first.masses(), second.masses()));
}

std::span<const fs::path> find_paths(
    const std::unordered_map<std::string, std::vector<fs::path>>& index, const std::string& name) {
  const auto entry = index.find(name);
  return entry == index.end() ? std::span<const fs::path>() : entry->second;
}

}  // namespace

fs::path get_instance_directory(const fs::path& file) {
  return fs::absolute(file).lexically_normal().parent_path();
}

const SidecarFinder::DirectoryIndex& SidecarFinder::get_index(const fs::path& directory) {
  const std::scoped_lock lock(mutex_);
  const auto [position, is_new] = indexes_.try_emplace(directory);
  DirectoryIndex& index = position->second;
  if (!is_new) return index;
  std::error_code ignored;
  const std::set<fs::directory_entry> entries(fs::directory_iterator(directory, ignored), {});
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_directory(ignored)) index.subdirectories.push_back(entry);
    const bool is_sidecar = is_sidecar_file(entry);
    if (!entry.is_regular_file(ignored) || (!is_sidecar && is_ignored_file(entry))) continue;
    for (const std::string& name : get_base_names(entry)) {
      (is_sidecar ? index.sidecars_by_base_name : index.instances_by_base_name)[name].push_back(
          entry);
    }
  }
  return index;
}

const std::vector<SidecarFinder::SearchDirectory>& SidecarFinder::get_search_directories(
    const fs::path& directory) {
  const std::scoped_lock lock(mutex_);
  const auto [position, is_new] = search_directories_by_directory_.try_emplace(directory);
  std::vector<SearchDirectory>& result = position->second;
  if (!is_new) return result;
  const auto add_directory = [&](const fs::path& path, bool is_shared) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) return;
    result.push_back({path, {directory, path}, is_shared});
    if (!is_shared) return;
    const std::vector<fs::path>& siblings = get_index(path.parent_path()).subdirectories;
    result.back().owner_directories.insert(siblings.begin(), siblings.end());
    result.back().owner_directories.insert(path.parent_path());
  };
  if (labels_.instance_directories.contains(directory)) {
    result.push_back({labels_.directory, labels_.instance_directories});
  }
  add_directory(directory, false);
  add_directory(directory / "train_annotations", true);
  for (const fs::path& parent : {directory, directory.parent_path()}) {
    for (const std::string kind : {"annotations", "labels", "solution", "solutions", "tours"}) {
      add_directory(parent / fmt::format("{}_{}", directory.filename().string(), kind), false);
      add_directory(parent / kind, true);
    }
  }
  return result;
}

std::vector<fs::path> SidecarFinder::list_other_owners(const Record& record,
                                                       const fs::path& label_path,
                                                       const SearchDirectory& directory) {
  std::vector<fs::path> owners;
  for (const fs::path& owner_directory : directory.owner_directories) {
    for (const std::string& name : get_base_names(label_path)) {
      for (const fs::path& path :
           find_paths(get_index(owner_directory).instances_by_base_name, name)) {
        if (!has_content(path, record.bytes)) owners.push_back(path);
      }
    }
  }
  return owners;
}

std::string SidecarFinder::find_conflict(const Record& record, const fs::path& label_path,
                                         std::string_view label, const SearchDirectory& directory) {
  PointSet points;
  try {
    points = format_.decode(record).points;
  } catch (const InputError&) {
    return fmt::format("{} is not a valid instance", record.path);
  }
  const LabelFit fit = assess_label_fit(label, points);
  if (fit == LabelFit::mismatch || (fit == LabelFit::partial && directory.is_shared)) {
    return fmt::format("it does not fit the {} nodes of {}", points.size(), record.path);
  }
  for (const fs::path& owner : list_other_owners(record, label_path, directory)) {
    try {
      const PointSet other =
          format_.decode({0, unpacked_name(owner), owner, read_instance_file(owner)}).points;
      // In one directory, the weighted and unweighted forms of a graph share their labels.
      const bool compare_masses = owner.parent_path() != get_instance_directory(record.path);
      if (have_same_nodes(points, other, compare_masses)) continue;
      const LabelFit other_fit = assess_label_fit(label, other);
      if (other_fit == LabelFit::mismatch) continue;
      if (fit == LabelFit::complete && other_fit == LabelFit::partial) continue;
    } catch (const InputError&) {
      if (extension_of(owner, "") != extension_of(record.path, "")) continue;  // not an instance
    }
    return fmt::format("it could belong to {} or to {}", record.path, owner.string());
  }
  return {};
}

Sidecars SidecarFinder::find_sidecars(const Record& record, const Sidecars* retained) {
  if (record.path.empty()) return {};
  if (!has_content(record.path, record.bytes)) {
    if (retained != nullptr) return *retained;
    return {{}, {record.path + ": it was deleted or changed before its labels were read"}};
  }
  return search_directories(record, get_search_directories(get_instance_directory(record.path)),
                            retained);
}

Sidecars SidecarFinder::find_in_label_directory(const fs::path& instance_file) {
  const auto has_sidecar = [&](const std::string& name) {
    return get_index(labels_.directory).sidecars_by_base_name.contains(name);
  };
  if (std::ranges::none_of(get_base_names(instance_file), has_sidecar)) return {};
  const Record record{0, unpacked_name(instance_file), instance_file,
                      at_place([&] { return instance_file.string(); },
                               [&] { return read_instance_file(instance_file); })};
  const auto& directories = get_search_directories(get_instance_directory(instance_file));
  return search_directories(record, std::span(directories).first(1), nullptr);
}

Sidecars SidecarFinder::search_directories(const Record& record,
                                           std::span<const SearchDirectory> directories,
                                           const Sidecars* retained) {
  const std::vector<std::string> base_names = get_base_names(record.path);
  Sidecars result;
  std::multimap<std::string, std::string> skip_reasons_by_suffix;
  for (const SearchDirectory& directory : directories) {
    for (const std::string& name : base_names) {
      for (const fs::path& path :
           find_paths(get_index(directory.path).sidecars_by_base_name, name)) {
        const std::string suffix = unpacked_name(path).string().substr(base_names.front().size());
        if (result.files.contains(suffix)) continue;
        std::string label =
            at_place([&] { return path.string(); }, [&] { return read_instance_file(path); });
        const bool is_known = retained != nullptr && retained->files.contains(suffix) &&
                              retained->files.at(suffix) == label;
        const std::string conflict = is_known ? "" : find_conflict(record, path, label, directory);
        if (conflict.empty()) {
          result.files[suffix] = std::move(label);
        } else {
          skip_reasons_by_suffix.emplace(suffix, fmt::format("{}: {}", path.string(), conflict));
        }
      }
    }
  }
  if (retained != nullptr) result.files.insert(retained->files.begin(), retained->files.end());
  for (auto& [suffix, reason] : skip_reasons_by_suffix) {
    if (!result.files.contains(suffix)) result.skip_reasons.push_back(std::move(reason));
  }
  return result;
}

}  // namespace wcoreset::io
