#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/files.hpp"

namespace wcoreset::io {

struct ZipMember {
  std::string name;
  std::uint64_t size = 0;
  bool compressed = false;
  std::unique_ptr<Bytes> bytes;  ///< the members of one archive are not for several threads
};

/// @throws InputError if the archive is damaged, or expands too far.
[[nodiscard]] std::vector<ZipMember> open_zip(const std::filesystem::path& path);

struct ZipEntry {
  std::string name;
  bool compressed = false;
  std::string bytes;
};

/// The same entries give the same bytes. @throws std::runtime_error if it fails.
void write_zip(const std::filesystem::path& path, std::span<const ZipEntry> entries);

}  // namespace wcoreset::io
