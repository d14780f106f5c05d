#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace wcoreset::results {

/// Throws std::system_error for `errno`, with the message "cannot ACTION PATH".
[[noreturn]] void throw_system_error(std::string_view action, const std::filesystem::path& path);

/// Returns the absolute path without a trailing slash. Symlinks are followed, dangling ones too.
/// @throws InputError if `path` is empty or cannot be resolved.
[[nodiscard]] std::filesystem::path resolve_path(const std::filesystem::path& path);

/// Whether a directory entry exists at `path`; a dangling symlink is one.
[[nodiscard]] bool has_entry(const std::filesystem::path& path);

/// Returns a sorted snapshot of the entries' paths, so that the caller may modify the directory.
[[nodiscard]] std::vector<std::filesystem::path> list_directory(const std::filesystem::path& path);

/// Whether the file starts with `prefix`; false unless it is a readable regular file.
[[nodiscard]] bool has_file_prefix(const std::filesystem::path& path, std::string_view prefix);

/// @throws InputError unless an entry can be created at the resolved `path`, with its parents.
void check_creatable(const std::filesystem::path& path);

/// @throws InputError unless the existing entry at the resolved `path` can be replaced by a rename.
void check_renamable(const std::filesystem::path& path);

void sync_entry(const std::filesystem::path& path);
void sync_recursively(const std::filesystem::path& path);

}  // namespace wcoreset::results
