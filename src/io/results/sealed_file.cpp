#include "io/results/sealed_file.hpp"

#include <endian.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <bit>

#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset::results {
namespace {

template <class Number>
std::string bytes_of(Number number) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  return {bytes.begin(), bytes.end()};
}

std::string header_of(const Seal& seal) {
  return std::string(seal.magic) + bytes_of(htobe32(seal.version));
}

std::string hash_of(std::string_view bytes) {
  return bytes_of(htobe64(XXH3_64bits(bytes.data(), bytes.size())));
}

}  // namespace

void write_sealed(const std::filesystem::path& path, const Seal& seal, std::string_view payload) {
  std::string bytes = header_of(seal).append(payload);
  bytes += hash_of(bytes);
  write_file(path, bytes);
}

std::string read_sealed(const std::filesystem::path& path, const Seal& seal) {
  const std::string bytes = read_file(path);
  const std::string header = header_of(seal);
  const std::size_t end = bytes.size() - sizeof(XXH64_hash_t);
  if (bytes.size() < header.size() + sizeof(XXH64_hash_t) || !bytes.starts_with(seal.magic) ||
      !bytes.ends_with(hash_of(std::string_view(bytes).substr(0, end)))) {
    throw InputError(fmt::format("{}: the file is damaged: its checksum is wrong", path.string()));
  }
  if (!bytes.starts_with(header)) {
    throw VersionError(fmt::format("{}: a newer release wrote this file; this one reads version {}",
                                   path.string(), seal.version));
  }
  return bytes.substr(header.size(), end - header.size());
}

}  // namespace wcoreset::results
