// Outputs that are one file, or one new directory: `check_writable` and `write_whole`.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <csignal>

#include "io/results/file_system.hpp"
#include "io/text.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/output.hpp"

namespace wcoreset {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = ".partial-";
/// Leaves room below NAME_MAX for the prefix, the process id and libzip's own temporary suffix.
constexpr std::size_t max_temporary_suffix_length = 200;

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return path == "-" || fs::is_other(path, ignored);
}

/// An npy header is rewritten at the end, and libzip renames a file of its own to the path.
void check_stream_format(const fs::path& path, const std::string& extension) {
  const bool is_seekable =
      path == "-" ? ::lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0 : !fs::is_fifo(path);
  if (extension.empty() || extension == ".npz" || (extension == ".npy" && !is_seekable)) {
    throw InputError(fmt::format("{}: {} cannot be written to a pipe or device", path.string(),
                                 extension.empty() ? "a directory" : extension + " output"));
  }
}

void check_target(const fs::path& path, const fs::path& target, bool replace, bool is_directory) {
  if (!fs::exists(target)) return;
  const auto throw_error = [&](std::string_view cause) {
    throw InputError(fmt::format("{}: {}", path.string(), cause));
  };
  if (fs::is_directory(target) != is_directory) {
    throw_error(is_directory ? "the output is a directory, but a file of that name exists"
                             : "the output is a file, but a directory of that name exists");
  }
  if (is_directory && !fs::is_empty(target)) throw_error("the output directory is not empty");
  if (!is_directory && !replace) throw_error("the output exists already; --force replaces it");
  results::check_renamable(target);
}

/// The end of the target's name, because writers choose their format by the extension.
std::string get_temporary_suffix(const fs::path& target) {
  const std::string name = target.filename();
  return '-' + name.substr(name.size() - std::min(name.size(), max_temporary_suffix_length));
}

/// Removes the temporary files for `target` whose process has ended.
void remove_stale_temporaries(const fs::path& target) {
  const std::string suffix = get_temporary_suffix(target);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(target.parent_path(), ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(temporary_prefix)) continue;
    pid_t process_id = 0;
    const char* end = std::from_chars(name.data() + temporary_prefix.size(),
                                      name.data() + name.size(), process_id)
                          .ptr;
    if (process_id <= 0 || end != suffix) continue;
    if (process_id == ::getpid() || (::kill(process_id, 0) != 0 && errno == ESRCH)) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

}  // namespace

void check_writable(const fs::path& path, bool replace, std::span<const fs::path> inputs,
                    const std::optional<std::string>& extension) {
  if (is_stream(path)) {
    return check_stream_format(
        path, extension.value_or(path.has_extension() ? io::lower_case(path.extension().string())
                                                      : ".txt"));
  }
  const fs::path target = results::resolve_path(path);
  results::check_creatable(target);
  check_target(path, target, replace, extension == "");
  for (const fs::path& input : inputs) {
    if (std::error_code ignored; fs::equivalent(input, target, ignored)) {
      throw InputError(fmt::format("{}: the result would replace its own input", path.string()));
    }
  }
}

void write_whole(const fs::path& path, bool replace, std::span<const fs::path> inputs,
                 const std::function<void(const fs::path&)>& write,
                 const std::optional<std::string>& extension) {
  check_writable(path, replace, inputs, extension);
  if (is_stream(path)) return write(path);
  const fs::path target = results::resolve_path(path);
  fs::create_directories(target.parent_path());
  remove_stale_temporaries(target);
  const fs::path temporary =
      target.parent_path() /
      fmt::format("{}{}{}", temporary_prefix, ::getpid(), get_temporary_suffix(target));
  try {
    write(temporary);
    results::sync_recursively(temporary);
    check_target(path, target, replace, extension == "");  // it may have been created meanwhile
    fs::rename(temporary, target);
    results::sync_entry(target.parent_path());
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(temporary, ignored);
    throw;
  }
}

}  // namespace wcoreset
