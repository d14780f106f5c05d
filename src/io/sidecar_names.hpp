#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

// Sidecar files hold the solution or label of an instance file, and are associated by name.
namespace wcoreset::io {

[[nodiscard]] bool is_sidecar_file(const std::filesystem::path& path);

/// Whether a file among instances is not one itself: a sidecar, a README, a script and the like.
[[nodiscard]] bool is_ignored_file(const std::filesystem::path& path);

/// A sidecar belongs to an instance if they share a base name. Those of "a.vrp" are "a" and
/// "a.vrp"; that of "a.vrp.sol" is "a.vrp"; those of "a_weighted.result" are "a_weighted" and "a".
[[nodiscard]] std::vector<std::string> get_base_names(const std::filesystem::path& path);

/// Names under which files and their sidecars can share one directory: their own, without ".gz",
/// and with "2_", "3_" and so on in front where an earlier file has taken that.
[[nodiscard]] std::vector<std::string> make_distinct_names(std::span<const std::string> paths);

}  // namespace wcoreset::io
