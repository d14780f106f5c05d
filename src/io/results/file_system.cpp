#include "io/results/file_system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <fstream>

#include "wcoreset/core/errors.hpp"

namespace wcoreset::results {
namespace {

namespace fs = std::filesystem;

/// Linux's own limit on the symlinks in one path.
constexpr int max_symlink_count = 40;
/// Bytes that temporary directories and file names add to an output path.
constexpr std::size_t reserved_path_length = 64 + NAME_MAX;

[[noreturn]] void throw_unwritable(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
}

fs::path find_existing_prefix(fs::path path) {
  while (!has_entry(path)) path = path.parent_path();
  return path;
}

struct statx get_status(const fs::path& path) {
  struct statx status{};
  if (::statx(AT_FDCWD, path.c_str(), 0, STATX_BASIC_STATS, &status) != 0) {
    throw_system_error("inspect", path);
  }
  return status;
}

}  // namespace

void throw_system_error(std::string_view action, const fs::path& path) {
  const int code = errno;
  throw std::system_error(code, std::generic_category(),
                          fmt::format("cannot {} {}", action, path.string()));
}

fs::path resolve_path(const fs::path& path) {
  if (path.empty()) throw InputError("the path is empty");
  fs::path current = fs::absolute(path);
  for (int symlink_count = 0; symlink_count < max_symlink_count; ++symlink_count) {
    std::error_code error;
    current = fs::weakly_canonical(current, error);
    if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
    if (!current.has_filename()) current = current.parent_path();
    const fs::path prefix = find_existing_prefix(current);
    if (!fs::is_symlink(prefix)) return current;
    const fs::path target = prefix.parent_path() / fs::read_symlink(prefix);
    current = prefix == current ? target : target / current.lexically_relative(prefix);
  }
  throw InputError(fmt::format("{}: too many levels of symbolic links", path.string()));
}

bool has_entry(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

std::vector<fs::path> list_directory(const fs::path& path) {
  std::vector<fs::path> entries{fs::directory_iterator(path), {}};
  std::ranges::sort(entries);
  return entries;
}

bool has_file_prefix(const fs::path& path, std::string_view prefix) {
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored)))
    return false;
  std::string bytes(prefix.size(), '\0');
  return std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)) &&
         bytes == prefix;
}

void check_creatable(const fs::path& path) {
  const fs::path ancestor = find_existing_prefix(path.parent_path());
  if (!fs::is_directory(ancestor)) {
    throw_unwritable(path, fmt::format("{} is not a directory", ancestor.string()));
  }
  const long max_name_length = ::pathconf(ancestor.c_str(), _PC_NAME_MAX);
  for (const fs::path& name : path.lexically_relative(ancestor)) {
    if (max_name_length > 0 && std::ssize(name.native()) > max_name_length) {
      throw_unwritable(path, fmt::format("a name is too long: {} bytes, and the limit is {}",
                                         name.native().size(), max_name_length));
    }
  }
  if (path.native().size() + reserved_path_length > PATH_MAX) {
    throw_unwritable(path, "the path is too long");
  }
  // access() would miss quotas, root squashing and pseudo file systems.
  std::string probe = ancestor / ".wcoreset-probe-XXXXXX";
  const int descriptor = ::mkostemp(probe.data(), O_CLOEXEC);
  if (descriptor < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw_unwritable(path, fmt::format("cannot create files in {}: {}", ancestor.string(), cause));
  }
  ::close(descriptor);
  ::unlink(probe.c_str());
}

void check_renamable(const fs::path& path) {
  const struct statx entry = get_status(path), parent = get_status(path.parent_path());
  const bool is_directory = S_ISDIR(entry.stx_mode);
  const bool is_other_device =
      entry.stx_dev_major != parent.stx_dev_major || entry.stx_dev_minor != parent.stx_dev_minor;
  if ((entry.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 || (is_directory && is_other_device)) {
    throw_unwritable(path, "a mount point cannot be replaced atomically; name a path inside it");
  }
  if (is_directory && fs::equivalent(path, ".")) {
    throw_unwritable(path,
                     "the working directory cannot be replaced atomically; name a path inside it");
  }
  if ((entry.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND)) != 0) {
    throw_unwritable(path, "it is immutable or append-only");
  }
  const uid_t user = ::geteuid();
  if ((parent.stx_mode & S_ISVTX) != 0 && user != 0 && user != entry.stx_uid &&
      user != parent.stx_uid) {
    throw_unwritable(path, "another user owns it, and its directory has the sticky bit");
  }
  if (is_directory && ::faccessat(AT_FDCWD, path.c_str(), R_OK | W_OK | X_OK, AT_EACCESS) != 0) {
    throw_unwritable(path, std::generic_category().message(errno));
  }
}

void sync_entry(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_synced = descriptor >= 0 && (::fsync(descriptor) == 0 || errno == EINVAL);
  if (descriptor >= 0) ::close(descriptor);
  if (!is_synced) throw_system_error("write", path);
}

void sync_recursively(const fs::path& path) {
  if (fs::is_directory(path)) {
    for (const auto& entry : fs::directory_iterator(path)) sync_recursively(entry.path());
  }
  sync_entry(path);
}

}  // namespace wcoreset::results
