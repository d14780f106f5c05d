#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "wcoreset/core/errors.hpp"

namespace wcoreset::results {

/// A sealed file is 8 bytes that tell its kind, a 4-byte version, the payload, and the 8-byte XXH3
/// hash of all that. Both numbers are big-endian.
struct Seal {
  std::string_view magic;
  std::uint32_t version;
};

/// The file is sound, but a newer release wrote it.
class VersionError : public InputError {
 public:
  using InputError::InputError;
};

void write_sealed(const std::filesystem::path& path, const Seal& seal, std::string_view payload);

/// @throws InputError if the file is missing, of another kind or version, or damaged.
[[nodiscard]] std::string read_sealed(const std::filesystem::path& path, const Seal& seal);

}  // namespace wcoreset::results
