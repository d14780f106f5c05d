#include "jobs/solve_cache.hpp"

#include <endian.h>
#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <bit>
#include <cstring>

#include "io/results/file_system.hpp"
#include "io/results/sealed_file.hpp"
#include "wcoreset/io/results/output.hpp"

namespace wcoreset::jobs {
namespace {

namespace fs = std::filesystem;

constexpr results::Seal file_header{"WCS-SOLV", 1};
constexpr std::string_view file_extension = ".wcs";
/// Of the product of the two sizes. Below it, steps are short and the cache would cost time.
constexpr std::size_t min_point_pair_count = std::size_t{256} * 256;

/// The key and the bits of the distance, both big-endian.
using StoredEntry = std::array<std::uint64_t, 2>;

fs::path get_file_path(const fs::path& directory, std::size_t rank) {
  return directory / fmt::format("solves-rank{}{}", rank, file_extension);
}

bool is_cache_file(const fs::path& path) {
  return path.extension() == file_extension && results::has_file_prefix(path, file_header.magic);
}

std::uint64_t hash_values(std::span<const double> values, std::uint64_t seed) {
  return XXH3_64bits_withSeed(values.data(), values.size_bytes(), seed);
}

std::uint64_t hash_shape(const Shape& shape, std::uint64_t seed) {
  const PointSet& points = shape.points;
  seed = hash_values({&shape.rounding_error, 1}, seed);
  return hash_values(points.masses(), hash_values(points.coordinates(), seed + points.dimension()));
}

}  // namespace

SolveCache::SolveCache(const Metric& metric, std::string_view metric_name)
    : metric_(metric), hash_seed_(XXH3_64bits(metric_name.data(), metric_name.size())) {}

double SolveCache::distance(const Shape& a, const Shape& b, double cutoff) const {
  if (a.points.size() * b.points.size() < min_point_pair_count)
    return metric_.distance(a, b, cutoff);
  const std::uint64_t key = hash_shape(a, hash_shape(b, hash_values({&cutoff, 1}, hash_seed_)));
  std::unique_lock lock(mutex_);
  used_.insert(loaded_.extract(key));
  if (const auto entry = used_.find(key); entry != used_.end()) return entry->second;
  lock.unlock();
  const double result = metric_.distance(a, b, cutoff);
  lock.lock();
  return used_[key] = result;
}

void SolveCache::load(const fs::path& directory, std::size_t rank) {
  std::string payload;
  try {
    payload = results::read_sealed(get_file_path(directory, rank), file_header);
  } catch (const InputError&) {
    return;
  }
  StoredEntry entry{};
  for (std::size_t offset = 0; offset + sizeof(entry) <= payload.size(); offset += sizeof(entry)) {
    std::memcpy(entry.data(), &payload[offset], sizeof(entry));
    loaded_[be64toh(entry[0])] = std::bit_cast<double>(be64toh(entry[1]));
  }
}

void SolveCache::save(const fs::path& directory, std::size_t rank) const {
  std::string payload;
  for (const Entries* entries : {&loaded_, &used_}) {
    for (const auto& [key, value] : *entries) {
      const StoredEntry entry{htobe64(key), htobe64(std::bit_cast<std::uint64_t>(value))};
      payload.append(reinterpret_cast<const char*>(entry.data()), sizeof(entry));
    }
  }
  if (payload.empty()) return;
  const fs::path path = get_file_path(directory, rank);
  write_whole(path, is_cache_file(path), {}, [&](const fs::path& temporary_path) {
    results::write_sealed(temporary_path, file_header, payload);
  });
}

void SolveCache::remove_files(const fs::path& directory) {
  for (const fs::path& path : results::list_directory(directory)) {
    if (is_cache_file(path)) fs::remove(path);
  }
}

}  // namespace wcoreset::jobs
