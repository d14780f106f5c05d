#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "wcoreset/io/format.hpp"

namespace wcoreset::io {

struct Sidecars {
  /// The content of each file, by what follows the instance's stem in its name, such as ".vrp.sol".
  std::map<std::string, std::string> files;
  /// "PATH: CAUSE" for each file that has a matching name but may be another instance's label.
  std::vector<std::string> skip_reasons;
};

/// The directory of `--labels`, and the directories of the instances that it was given for.
struct LabelOption {
  std::filesystem::path directory;
  std::set<std::filesystem::path> instance_directories;
};

/// Returns the absolute directory of an instance file, as `LabelOption` stores it.
[[nodiscard]] std::filesystem::path get_instance_directory(const std::filesystem::path& file);

/// Finds the sidecar files of instance files. It lists each directory once, so an object serves one
/// pass over some records. It may be used from several threads.
class SidecarFinder {
 public:
  SidecarFinder(const Format& format, const LabelOption& labels)
      : format_(format), labels_(labels) {}

  /// @param retained the result of an earlier call for this record, or null. It stands in for files
  /// that have since been removed, and for all if the instance file has changed.
  [[nodiscard]] Sidecars find_sidecars(const Record& record, const Sidecars* retained);

  /// Searches only the directory of `--labels`, and reads `instance_file` only if a name matches.
  [[nodiscard]] Sidecars find_in_label_directory(const std::filesystem::path& instance_file);

 private:
  struct DirectoryIndex {
    std::unordered_map<std::string, std::vector<std::filesystem::path>> sidecars_by_base_name;
    std::unordered_map<std::string, std::vector<std::filesystem::path>> instances_by_base_name;
    std::vector<std::filesystem::path> subdirectories;
  };
  struct SearchDirectory {
    std::filesystem::path path;
    /// Directories whose instances could own a label in `path`.
    std::set<std::filesystem::path> owner_directories;
    bool is_shared = false;  ///< its name does not say which directory's labels it holds
  };

  Sidecars search_directories(const Record& record, std::span<const SearchDirectory> directories,
                              const Sidecars* retained);
  const DirectoryIndex& get_index(const std::filesystem::path& directory);
  const std::vector<SearchDirectory>& get_search_directories(
      const std::filesystem::path& directory);
  /// Returns why `label`, read from `label_path`, may not be that of `record`; empty if it is.
  std::string find_conflict(const Record& record, const std::filesystem::path& label_path,
                            std::string_view label, const SearchDirectory& directory);
  std::vector<std::filesystem::path> list_other_owners(const Record& record,
                                                       const std::filesystem::path& label_path,
                                                       const SearchDirectory& directory);

  const Format& format_;
  const LabelOption& labels_;
  std::recursive_mutex mutex_;
  std::map<std::filesystem::path, DirectoryIndex> indexes_;
  std::map<std::filesystem::path, std::vector<SearchDirectory>> search_directories_by_directory_;
};

}  // namespace wcoreset::io
