#include "io/results/user_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "io/results/file_system.hpp"
#include "io/sidecar_names.hpp"

namespace wcoreset::results {
namespace {

namespace fs = std::filesystem;

bool is_same_inode(const fs::path& first, const fs::path& second) {
  struct stat first_status{}, second_status{};
  return ::lstat(first.c_str(), &first_status) == 0 &&
         ::lstat(second.c_str(), &second_status) == 0 &&
         first_status.st_dev == second_status.st_dev && first_status.st_ino == second_status.st_ino;
}

/// Creates `destination` with the permissions of `source`, unless a file has its name.
void replicate_directory(const fs::path& source, const fs::path& destination) {
  std::error_code ignored;
  fs::create_directories(destination.parent_path(), ignored);
  if (fs::create_directory(destination, source, ignored)) {
    fs::permissions(destination, fs::status(source).permissions(), ignored);
  }
}

}  // namespace

UserFileTransfer::UserFileTransfer(std::string stem, Manifest old_manifest, Manifest new_manifest)
    : stem_(std::move(stem)),
      old_manifest_(std::move(old_manifest)),
      new_manifest_(std::move(new_manifest)) {
  for (const auto& [path, entry] : new_manifest_) {
    if (fs::path(path).parent_path() != stem_ || io::is_sidecar_file(path)) continue;
    const auto old_entry = old_manifest_.find(path);
    if (old_entry != old_manifest_.end() && old_entry->second.hash == entry.hash) continue;
    for (std::string& name : io::get_base_names(path)) changed_base_names_.insert(std::move(name));
  }
}

bool UserFileTransfer::is_own_file(const fs::path& file, const std::string& relative_path) const {
  const auto entry = old_manifest_.find(relative_path);
  return entry != old_manifest_.end() && !entry->second.is_user_file &&
         hash_file(file) == entry->second.hash;
}

bool UserFileTransfer::has_identical_replacement(const fs::path& file,
                                                 const std::string& relative_path) const {
  const auto entry = new_manifest_.find(relative_path);
  return entry != new_manifest_.end() && hash_file(file) == entry->second.hash;
}

bool UserFileTransfer::is_stale_label(const fs::path& relative_path) const {
  return *relative_path.begin() == stem_ &&
         std::ranges::any_of(io::get_base_names(relative_path), [&](const std::string& name) {
           return changed_base_names_.contains(name);
         });
}

void UserFileTransfer::link_files(const fs::path& old_root, const fs::path& new_root) {
  for (const auto& entry : fs::recursive_directory_iterator(old_root)) {
    const std::string relative_path = entry.path().lexically_relative(old_root);
    const fs::path destination = new_root / relative_path;
    if (fs::is_directory(entry.symlink_status())) {
      if (!contains_path(old_manifest_, relative_path)) replicate_directory(entry, destination);
    } else if (relative_path == get_manifest_name(stem_) || is_own_file(entry, relative_path)) {
      continue;
    } else if (has_identical_replacement(entry, relative_path)) {
      new_manifest_[relative_path].is_user_file = true;
    } else if (!is_stale_label(relative_path)) {
      std::error_code ignored;
      fs::create_directories(destination.parent_path(), ignored);
      fs::create_hard_link(entry, destination, ignored);
    }
  }
}

void UserFileTransfer::drain_directory(const fs::path& old_root, const fs::path& new_root) {
  drain_entries(old_root, old_root, new_root);
  if (has_manifest_file(old_root, stem_)) fs::remove(old_root / get_manifest_name(stem_));
  fs::remove(old_root);
}

void UserFileTransfer::drain_entries(const fs::path& directory, const fs::path& old_root,
                                     const fs::path& new_root) {
  for (const fs::path& path : list_directory(directory)) {
    const std::string relative_path = path.lexically_relative(old_root);
    const fs::path destination = new_root / relative_path;
    if (fs::is_directory(fs::symlink_status(path))) {
      if (!contains_path(old_manifest_, relative_path)) replicate_directory(path, destination);
      // A process that has the directory open can still create files in it.
      while (!fs::is_empty(path)) drain_entries(path, old_root, new_root);
      fs::remove(path);
    } else if (is_own_file(path, relative_path) || is_same_inode(path, destination)) {
      fs::remove(path);
    } else if (relative_path != get_manifest_name(stem_) || !has_manifest_file(old_root, stem_)) {
      move_user_file(path, relative_path, new_root);
    }
  }
}

void UserFileTransfer::move_user_file(const fs::path& file, const std::string& relative_path,
                                      const fs::path& new_root) {
  fs::path destination = new_root / relative_path;
  // Its inode and time stamps replace those of the identical copy.
  if (has_identical_replacement(file, relative_path) && new_manifest_[relative_path].is_user_file &&
      has_identical_replacement(destination, relative_path)) {
    return fs::rename(file, destination);
  }
  std::error_code parent_error;
  fs::create_directories(destination.parent_path(), parent_error);
  if (parent_error || has_entry(destination) || is_stale_label(relative_path)) {
    for (int number = 1; displaced_directory_.empty(); ++number) {
      const std::string name = fmt::format("{}{}", displaced_prefix, number);
      if (!has_entry(new_root / name)) displaced_directory_ = new_root / name;
    }
    destination = displaced_directory_ / relative_path;
    fs::create_directories(destination.parent_path());
  }
  fs::rename(file, destination);
}

}  // namespace wcoreset::results
