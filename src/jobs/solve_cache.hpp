#pragma once

#include <filesystem>
#include <mutex>
#include <unordered_map>

#include "wcoreset/metric/metric.hpp"

namespace wcoreset::jobs {

/// A metric that memoizes the distances between large instances. One selection step on those can
/// outlast a job's time limit; with the cache, the next job replays the step's finished solves.
/// Keys are hashes of the arguments, so an entry is valid with any checkpoint.
class SolveCache final : public Metric {
 public:
  /// @param metric_name distinguishes the entries of different metrics.
  SolveCache(const Metric& metric, std::string_view metric_name);

  [[nodiscard]] double distance(const Shape& a, const Shape& b, double cutoff) const override;
  [[nodiscard]] float estimate(const Shape& a, const Shape& b) const override {
    return metric_.estimate(a, b);
  }
  [[nodiscard]] bool has_signatures() const override { return metric_.has_signatures(); }

  /// Drops the entries that this run has computed or read, once a snapshot includes their results.
  void clear_used() { used_.clear(); }

  /// A missing or corrupt file is an empty cache.
  void load(const std::filesystem::path& directory, std::size_t rank);
  /// Writes nothing if the cache is empty.
  void save(const std::filesystem::path& directory, std::size_t rank) const;
  /// Removes the cache files of all ranks, and no other file.
  static void remove_files(const std::filesystem::path& directory);

 private:
  using Entries = std::unordered_map<std::uint64_t, double>;

  const Metric& metric_;
  std::uint64_t hash_seed_;
  mutable std::mutex mutex_;
  mutable Entries loaded_;  ///< not read yet
  mutable Entries used_;
};

}  // namespace wcoreset::jobs
