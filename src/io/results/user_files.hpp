#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "io/results/manifest.hpp"

namespace wcoreset::results {

/// Subdirectories of an output for the user files that conflict with a new result: "displaced-1"...
inline constexpr std::string_view displaced_prefix = "displaced-";

/// Carries the user's files over from an old output directory to the one that replaces it. A user
/// file is any file that the old manifest does not list with its current content.
class UserFileTransfer {
 public:
  UserFileTransfer(std::string stem, Manifest old_manifest, Manifest new_manifest);

  /// Before the directories are exchanged: hard-links the user files into the new one, so that they
  /// are never absent from the output. What cannot be linked is left to `drain_directory`.
  void link_files(const std::filesystem::path& old_root, const std::filesystem::path& new_root);

  /// After the exchange: removes wcoreset's files, moves all others, and removes the empty
  /// `old_root`. It is idempotent, so a later run can complete it after a crash.
  void drain_directory(const std::filesystem::path& old_root,
                       const std::filesystem::path& new_root);

  /// With the entries that `link_files` has found to be user files.
  [[nodiscard]] const Manifest& get_new_manifest() const { return new_manifest_; }

 private:
  void drain_entries(const std::filesystem::path& directory, const std::filesystem::path& old_root,
                     const std::filesystem::path& new_root);
  void move_user_file(const std::filesystem::path& file, const std::string& relative_path,
                      const std::filesystem::path& new_root);
  [[nodiscard]] bool is_own_file(const std::filesystem::path& file,
                                 const std::string& relative_path) const;
  [[nodiscard]] bool has_identical_replacement(const std::filesystem::path& file,
                                               const std::string& relative_path) const;
  /// Whether its name would make the file the label of an instance that it was not written for.
  [[nodiscard]] bool is_stale_label(const std::filesystem::path& relative_path) const;

  std::string stem_;
  Manifest old_manifest_;
  Manifest new_manifest_;
  std::set<std::string> changed_base_names_;  ///< of the instance files that are new or different
  std::filesystem::path displaced_directory_;
};

}  // namespace wcoreset::results
