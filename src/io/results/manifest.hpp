#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace wcoreset::results {

inline constexpr std::string_view coreset_stem = "coreset";
inline constexpr std::string_view aligned_stem = "aligned";

struct ManifestEntry {
  std::uint64_t hash = 0;
  /// The user already had an identical file at this path, so it must never be removed.
  bool is_user_file = false;
};

/// The files that wcoreset wrote into an output directory, by their relative paths.
using Manifest = std::map<std::string, ManifestEntry>;

/// Returns nothing unless `path` is a readable regular file, and not a symlink.
[[nodiscard]] std::optional<std::uint64_t> hash_file(const std::filesystem::path& path);

/// Lists and hashes every file below `directory`.
[[nodiscard]] Manifest create_manifest(const std::filesystem::path& directory);

[[nodiscard]] std::string get_manifest_name(std::string_view stem);
[[nodiscard]] bool has_manifest_file(const std::filesystem::path& directory, std::string_view stem);
void save_manifest(const Manifest& manifest, const std::filesystem::path& directory,
                   std::string_view stem);

/// @throws InputError if the manifest file is missing or corrupt.
[[nodiscard]] Manifest load_manifest(const std::filesystem::path& directory, std::string_view stem);

/// Infers the manifest of an output that has no manifest file from its tree or table. Sidecar files
/// are left out, since the user may have written them. Empty if there is no such output.
[[nodiscard]] Manifest infer_manifest(const std::filesystem::path& directory,
                                      std::string_view stem);

[[nodiscard]] Manifest load_or_infer_manifest(const std::filesystem::path& directory,
                                              std::string_view stem);

/// Whether the manifest lists the file `relative_path`, or a file below that directory.
[[nodiscard]] bool contains_path(const Manifest& manifest, const std::string& relative_path);

}  // namespace wcoreset::results
