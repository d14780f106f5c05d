#include "io/results/manifest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <fstream>
#include <memory>
#include <sstream>

#include "io/results/file_system.hpp"
#include "io/results/sealed_file.hpp"

namespace wcoreset::results {
namespace {

namespace fs = std::filesystem;

/// The payload has "HASH IS_USER_FILE PATH" and a null byte for each file.
constexpr Seal manifest_seal{"WCS-LIST", 1};
constexpr std::size_t hash_buffer_size = 1U << 16U;

}  // namespace

std::optional<std::uint64_t> hash_file(const fs::path& path) {
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) return {};
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset(state.get());
  std::array<char, hash_buffer_size> buffer;
  std::ifstream file(path, std::ios::binary);
  while (file) {
    file.read(buffer.data(), buffer.size());
    XXH3_64bits_update(state.get(), buffer.data(), file.gcount());
  }
  if (!file.eof()) return {};
  return XXH3_64bits_digest(state.get());
}

Manifest create_manifest(const fs::path& directory) {
  Manifest manifest;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.is_directory()) continue;
    const auto hash = hash_file(entry.path());
    if (!hash) throw_system_error("read", entry.path());
    manifest[entry.path().lexically_relative(directory)] = {*hash};
  }
  return manifest;
}

std::string get_manifest_name(std::string_view stem) { return fmt::format(".{}.manifest", stem); }

bool has_manifest_file(const fs::path& directory, std::string_view stem) {
  return has_file_prefix(directory / get_manifest_name(stem), manifest_seal.magic);
}

void save_manifest(const Manifest& manifest, const fs::path& directory, std::string_view stem) {
  std::string payload;
  for (const auto& [path, entry] : manifest) {
    payload += fmt::format("{} {:d} {}", entry.hash, entry.is_user_file, path) + '\0';
  }
  write_sealed(directory / get_manifest_name(stem), manifest_seal, payload);
  sync_entry(directory / get_manifest_name(stem));
}

Manifest load_manifest(const fs::path& directory, std::string_view stem) {
  std::istringstream payload(read_sealed(directory / get_manifest_name(stem), manifest_seal));
  Manifest manifest;
  ManifestEntry entry;
  for (std::string path;
       std::getline((payload >> entry.hash >> entry.is_user_file).ignore(), path, '\0');) {
    manifest[path] = entry;
  }
  return manifest;
}

Manifest load_or_infer_manifest(const fs::path& directory, std::string_view stem) {
  try {
    return load_manifest(directory, stem);
  } catch (const InputError&) {
    return infer_manifest(directory, stem);
  }
}

bool contains_path(const Manifest& manifest, const std::string& relative_path) {
  const std::string prefix = relative_path + '/';
  const auto next = manifest.lower_bound(prefix);
  return manifest.contains(relative_path) ||
         (next != manifest.end() && next->first.starts_with(prefix));
}

}  // namespace wcoreset::results
