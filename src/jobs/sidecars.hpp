#pragma once

#include <filesystem>
#include <string>

#include "wcoreset/core/progress.hpp"
#include "wcoreset/io/results/tree_file.hpp"

// The sidecar files of a result whose instances are files.
namespace wcoreset::jobs {

/// Returns the message with the count of copied files, and with the first that was skipped.
[[nodiscard]] std::string format_sidecar_report(const SidecarReport& report);

/// Reports skipped files, if any, for a result that stays in memory.
void note_skipped_sidecars(const SidecarReport& report, Progress& progress);

/// Lists the skipped files, if any, in the staged result `directory`.
void save_skipped_sidecars(const SidecarReport& report, const std::filesystem::path& directory);

/// Returns the report of a published result.
[[nodiscard]] SidecarReport load_sidecar_report(const std::filesystem::path& result);

/// @throws InputError if a sidecar file differs from the one that was copied or is missing, or if
/// the coreset's directory has an additional instance file.
void verify_sidecars(const std::filesystem::path& result, const CoresetTree& tree);

}  // namespace wcoreset::jobs
