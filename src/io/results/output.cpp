#include "wcoreset/io/results/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "io/results/directory_lock.hpp"
#include "io/results/file_system.hpp"
#include "io/results/manifest.hpp"
#include "io/results/user_files.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset {
namespace {

namespace fs = std::filesystem;
using namespace results;

// Subdirectories of the temporary directory. These three hold only files of wcoreset.
constexpr std::string_view staged_name = "staged";
constexpr std::string_view kept_name = "kept";
constexpr std::string_view scratch_name = "scratch";
// These two can hold the only copy of a user's file, so they are drained and never just removed.
constexpr std::string_view exchanged_name = "exchanged";
constexpr std::string_view replaced_name = "replaced";

fs::path get_temporary_directory(const fs::path& output) {
  return work_folder(output) / "wcoreset-tmp";
}

/// The files that every output of the kind has, whatever the format of its instances.
std::vector<std::string> get_fixed_entry_names(std::string_view stem) {
  if (stem == aligned_stem) return {"alignment.csv"};
  return {"assignments.csv", "coreset.csv", "summary.json", "tree.wct"};
}

void check_same_file_system(const fs::path& work_directory, const fs::path& output) {
  struct stat work_status{}, parent_status{};
  if (::stat(work_directory.c_str(), &work_status) == 0 &&
      ::stat(output.parent_path().c_str(), &parent_status) == 0 &&
      work_status.st_dev != parent_status.st_dev) {
    throw InputError(fmt::format("{} must be on the same file system as {}",
                                 work_directory.string(), output.string()));
  }
}

/// @return the path that the previous `output` now has.
fs::path exchange_directories(const fs::path& source, const fs::path& output,
                              const fs::path& fallback) {
  if (::renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, output.c_str(), RENAME_EXCHANGE) == 0) {
    return source;
  }
  // NFS and Lustre cannot exchange two names.
  if (errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP) {
    throw_system_error("replace", output);
  }
  fs::rename(output, fallback);
  fs::rename(source, output);
  return fallback;
}

void link_or_copy_file(const fs::path& source, const fs::path& destination) {
  fs::create_directories(destination.parent_path());
  std::error_code link_error;
  fs::create_hard_link(fs::canonical(source), destination, link_error);
  if (link_error) fs::copy_file(source, destination);
}

}  // namespace

fs::path work_folder(const fs::path& output) { return resolve_path(output) += ".checkpoint"; }

fs::path kept_folder(const fs::path& output) { return get_temporary_directory(output) / kept_name; }

std::string describe_displaced_files(const fs::path& output) {
  std::string directories;
  for (const fs::path& entry : list_directory(output)) {
    if (entry.filename().string().starts_with(displaced_prefix))
      directories += ' ' + entry.string();
  }
  if (directories.empty()) return {};
  return "your files that conflicted with a newer output were moved to" + directories;
}

OutputFolder::OutputFolder(const fs::path& path, bool replace, std::span<const fs::path> inputs,
                           std::string_view stem)
    : path_(resolve_path(path)), temporary_directory_(get_temporary_directory(path)), stem_(stem) {
  const fs::path work_directory = temporary_directory_.parent_path();
  check_creatable(work_directory);
  check_same_file_system(work_directory, path_);
  lock_ = std::make_unique<DirectoryLock>(work_directory, path_);
  if (has_entry(temporary_directory_) &&
      !fs::is_directory(fs::symlink_status(temporary_directory_))) {
    throw InputError(fmt::format("{}: wcoreset did not write this file; move it",
                                 temporary_directory_.string()));
  }
  // Version 1 kept the previous result there between its two renames.
  const fs::path version1_result = work_directory / replaced_name;
  if (!has_entry(path_) && !infer_manifest(version1_result, stem_).empty()) {
    fs::rename(version1_result, path_);
  }
  recover_replacement();
  remove_temporary_files();
  check_replaceable(replace, inputs);
}

OutputFolder::~OutputFolder() {
  try {
    recover_replacement();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run repeats it
  }
  remove_temporary_files();
}

void OutputFolder::check_replaceable(bool replace, std::span<const fs::path> inputs) {
  if (!fs::exists(path_)) return;
  const auto throw_error = [&](std::string_view cause) {
    throw InputError(fmt::format("{}: {}", path_.string(), cause));
  };
  if (!fs::is_directory(path_)) {
    throw_error("the output is a directory, but a file of that name exists");
  }
  check_renamable(path_);
  const Manifest manifest = load_or_infer_manifest(path_, stem_);
  const bool is_aligned = stem_ == aligned_stem;
  if (manifest.empty() &&
      !load_or_infer_manifest(path_, is_aligned ? coreset_stem : aligned_stem).empty()) {
    throw_error(fmt::format("this is the output of {}; name another directory",
                            is_aligned ? "build or stream" : "align"));
  }
  for (const fs::path& entry : list_directory(path_)) {
    // In a result, a directory of instances is merged with the user files that remain in it.
    const bool is_mergeable =
        !manifest.empty() && fs::is_directory(fs::symlink_status(entry)) && !entry.has_extension();
    if (!is_mergeable && !contains_path(manifest, entry.filename())) {
      user_entry_names_.insert(entry.filename());
    }
  }
  for (const std::string& name : get_fixed_entry_names(stem_)) check_entry_name(name);
  if (!replace && !fs::is_empty(path_)) {
    throw_error(manifest.empty() ? "the directory exists already; --force adds the output to it"
                                 : "the output exists already; --force replaces it");
  }
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (contains_path(manifest, fs::canonical(input, ignored).lexically_relative(path_))) {
      throw_error(fmt::format("the result would replace its own input, {}", input.string()));
    }
  }
  for (const auto& entry : fs::recursive_directory_iterator(path_)) {
    if (fs::is_directory(entry.symlink_status())) check_renamable(entry);
  }
}

void OutputFolder::check_entry_name(const std::string& name) const {
  if (!user_entry_names_.contains(name)) return;
  throw InputError(fmt::format(
      "{}: the output needs this name, but wcoreset did not write the file and never overwrites "
      "it; move it, or name another output directory",
      (path_ / name).string()));
}

void OutputFolder::recover_replacement() const {
  const fs::path replaced = temporary_directory_ / replaced_name;
  if (has_entry(replaced) && !has_entry(path_)) fs::rename(replaced, path_);
  for (const fs::path& directory : {replaced, temporary_directory_ / exchanged_name}) {
    if (!has_entry(directory)) continue;
    UserFileTransfer(stem_, load_or_infer_manifest(directory, stem_),
                     load_or_infer_manifest(path_, stem_))
        .drain_directory(directory, path_);
  }
}

void OutputFolder::remove_temporary_files() const {
  std::error_code ignored;
  for (const std::string_view name : {staged_name, kept_name, scratch_name}) {
    fs::remove_all(temporary_directory_ / name, ignored);
  }
  ::rmdir(temporary_directory_.c_str());
}

fs::path OutputFolder::stage() const {
  fs::path staged = temporary_directory_ / staged_name;
  fs::remove_all(staged);
  fs::create_directories(staged);
  return staged;
}

fs::path OutputFolder::create_scratch_directory() const {
  fs::create_directories(temporary_directory_ / scratch_name);
  return temporary_directory_ / scratch_name;
}

void OutputFolder::publish() const {
  const fs::path staged = temporary_directory_ / staged_name;
  for (const fs::path& entry : list_directory(staged)) check_entry_name(entry.filename());
  sync_recursively(staged);
  const bool has_previous = fs::exists(path_);
  UserFileTransfer transfer(stem_, load_or_infer_manifest(path_, stem_), create_manifest(staged));
  if (has_previous) {
    fs::permissions(staged, fs::status(path_).permissions());
    transfer.link_files(path_, staged);
  }
  save_manifest(transfer.get_new_manifest(), staged, stem_);
  sync_entry(staged);
  if (!has_previous) {
    fs::rename(staged, path_);
    return sync_entry(path_.parent_path());
  }
  const fs::path exchanged = temporary_directory_ / exchanged_name;
  fs::rename(staged, exchanged);
  const fs::path previous =
      exchange_directories(exchanged, path_, temporary_directory_ / replaced_name);
  sync_entry(path_.parent_path());
  transfer.drain_directory(previous, path_);
}

void OutputFolder::keep(const std::string& name) const {
  const fs::path kept = temporary_directory_ / kept_name;
  fs::remove_all(kept / name);
  if (!fs::exists(path_ / name)) {
    throw InputError(
        fmt::format("{}: this part of the result is missing", (path_ / name).string()));
  }
  if (!fs::is_directory(path_ / name)) return link_or_copy_file(path_ / name, kept / name);
  // User files are left out, or the next snapshot would stage an outdated copy of them.
  const bool keeps_all_files = !has_manifest_file(path_, stem_);
  const Manifest manifest = load_or_infer_manifest(path_, stem_);
  fs::create_directories(kept / name);
  for (const auto& entry : fs::recursive_directory_iterator(path_ / name)) {
    const std::string relative_path = entry.path().lexically_relative(path_);
    if (entry.is_regular_file() && (keeps_all_files || manifest.contains(relative_path))) {
      link_or_copy_file(entry, kept / relative_path);
    }
  }
}

}  // namespace wcoreset
