#include "jobs/sidecars.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "io/results/file_system.hpp"
#include "io/results/manifest.hpp"
#include "io/sidecar_names.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset::jobs {
namespace {

namespace fs = std::filesystem;

constexpr const char* skipped_list_name = "skipped_labels.txt";

bool is_coreset_sidecar(const fs::path& relative_path) {
  return relative_path.parent_path() == results::coreset_stem && io::is_sidecar_file(relative_path);
}

}  // namespace

std::string format_sidecar_report(const SidecarReport& report) {
  std::string text = fmt::format("copied {} sidecar file{} with labels", report.copied_count,
                                 report.copied_count == 1 ? "" : "s");
  if (report.skip_reasons.empty()) return text;
  return text + fmt::format(
                    "; skipped {}, such as {}\n  --labels DIRECTORY names the directory "
                    "with the labels of this input",
                    report.skip_reasons.size(), report.skip_reasons.front());
}

void note_skipped_sidecars(const SidecarReport& report, Progress& progress) {
  if (report.skip_reasons.empty()) return;
  progress.note(fmt::format("skipped {} sidecar files with labels, such as {}",
                            report.skip_reasons.size(), report.skip_reasons.front()));
}

void save_skipped_sidecars(const SidecarReport& report, const fs::path& directory) {
  std::string text;
  for (const std::string& reason : report.skip_reasons) text += reason + '\n';
  if (!text.empty()) write_file(directory / skipped_list_name, text);
}

SidecarReport load_sidecar_report(const fs::path& result) {
  const results::Manifest manifest = results::load_or_infer_manifest(result, results::coreset_stem);
  SidecarReport report;
  for (const auto& [path, entry] : manifest)
    report.copied_count += is_coreset_sidecar(path) ? 1 : 0;
  if (!manifest.contains(skipped_list_name)) return report;
  std::ifstream file(result / skipped_list_name);
  for (std::string line; std::getline(file, line);) report.skip_reasons.push_back(line);
  return report;
}

void verify_sidecars(const fs::path& result, const CoresetTree& tree) {
  if (tree.file != results::coreset_stem) return;
  std::set<fs::path> names, extensions;
  for (const TreeNode& node : tree.nodes) {
    names.insert(node.name);
    extensions.insert(fs::path(node.name).extension());
  }
  for (const fs::path& path : results::list_directory(result / tree.file)) {
    if (extensions.contains(path.extension()) && !names.contains(path.filename()) &&
        fs::is_regular_file(path) && !io::is_ignored_file(path)) {
      throw InputError(fmt::format("{}: this instance is not a center", path.string()));
    }
  }
  if (!results::has_entry(result / results::get_manifest_name(results::coreset_stem))) return;
  for (const auto& [path, entry] : results::load_manifest(result, results::coreset_stem)) {
    if (!is_coreset_sidecar(path)) continue;
    if (std::error_code ignored;
        results::hash_file(fs::canonical(result / path, ignored)) != entry.hash) {
      throw InputError(
          fmt::format("{}: this sidecar file is missing or was changed after it was copied",
                      (result / path).string()));
    }
  }
}

}  // namespace wcoreset::jobs
