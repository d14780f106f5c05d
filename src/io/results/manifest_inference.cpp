// Ownership of the files in an output without a manifest: one of version 1, or a partial copy.
#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "io/results/file_system.hpp"
#include "io/results/manifest.hpp"
#include "io/sidecar_names.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/tree_file.hpp"

namespace wcoreset::results {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> infer_coreset_files(const fs::path& directory) {
  if (!has_file_prefix(directory / "tree.wct", "WCS-TREE")) return {};
  std::vector<fs::path> files{directory / "tree.wct"};
  for (const auto& [name, prefix] : {std::pair{"coreset.csv", "index,name,weight"},
                                     {"assignments.csv", "index,center,distance"}}) {
    if (has_file_prefix(directory / name, prefix)) files.push_back(directory / name);
  }
  const auto summary =
      nlohmann::json::parse(std::ifstream(directory / "summary.json"), nullptr, false);
  const bool has_summary = summary.contains("input_checksum");
  if (has_summary) files.push_back(directory / "summary.json");
  try {
    const CoresetTree tree = load_tree(directory);
    files.push_back(directory / tree.file);
    if (tree.file == coreset_stem) {
      for (const TreeNode& node : tree.nodes) files.push_back(directory / tree.file / node.name);
    }
  } catch (const InputError&) {  // a corrupt result must be replaceable too
    if (has_summary) files.push_back(directory / summary.value("coreset", ""));
  }
  return files;
}

Manifest hash_files(std::span<const fs::path> files, const fs::path& directory, bool is_user_file) {
  Manifest manifest;
  for (const fs::path& file : files) {
    const auto hash = hash_file(file);
    if (hash) manifest[file.lexically_relative(directory)] = {*hash, is_user_file};
  }
  return manifest;
}

/// Removes the files that were modified after `table`, unless the whole output is a later copy.
void remove_newer_files(std::vector<fs::path>& files, std::size_t expected_count,
                        const fs::path& table) {
  const auto is_newer = [time = fs::last_write_time(table)](const fs::path& path) {
    return fs::last_write_time(path) > time;
  };
  if (files.size() == expected_count && std::ranges::all_of(files, is_newer)) return;
  std::erase_if(files, is_newer);
}

/// The table does not name the aligned files, but it was written last and has a row for each. If
/// more files qualify than that, all count as the user's.
Manifest infer_aligned_manifest(const fs::path& directory) {
  const fs::path table = directory / "alignment.csv";
  if (!has_file_prefix(table, "index,center,distance,scale,")) return {};
  const auto is_excluded = [](const fs::path& path) {
    return !fs::is_regular_file(fs::symlink_status(path)) || io::is_ignored_file(path);
  };
  std::vector<fs::path> files = list_directory(directory), members;
  std::erase_if(files, [&](const fs::path& path) {
    return is_excluded(path) || (path.stem() != aligned_stem && path.stem() != "aligned.points");
  });
  if (fs::is_directory(fs::symlink_status(directory / aligned_stem))) {
    members = list_directory(directory / aligned_stem);
    std::erase_if(members, is_excluded);
  }
  std::ifstream rows(table);
  const std::size_t row_count = std::count(std::istreambuf_iterator<char>(rows), {}, '\n') - 1;
  remove_newer_files(files, members.empty() ? 1 : 0, table);
  remove_newer_files(members, files.empty() ? row_count : 0, table);
  const bool is_ambiguous =
      files.size() + (members.empty() ? 0 : 1) > 1 || members.size() > row_count;
  Manifest manifest = hash_files({&table, 1}, directory, false);
  manifest.merge(hash_files(files, directory, is_ambiguous));
  manifest.merge(hash_files(members, directory, is_ambiguous));
  return manifest;
}

}  // namespace

Manifest infer_manifest(const fs::path& directory, std::string_view stem) {
  if (stem == aligned_stem) return infer_aligned_manifest(directory);
  return hash_files(infer_coreset_files(directory), directory, false);
}

}  // namespace wcoreset::results
