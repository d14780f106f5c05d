#pragma once

#include "wcoreset/coreset/team.hpp"
#include "wcoreset/io/results/tree_file.hpp"
#include "wcoreset/metric/match.hpp"

namespace wcoreset::jobs {

/// The spread of the unit square, 1 / sqrt(6); `--normalize` gives it to every instance.
inline constexpr double normal_spread = 0.408248290463863;

/// Scales an instance about its centroid to that spread, and puts the centroid at (1/2, 1/2, ...).
[[nodiscard]] Motion normalization(std::vector<double> centroid, double spread);

[[nodiscard]] PointSet moved(const PointSet& points, const Motion& motion);

/// The shape that stands for an instance under these settings.
[[nodiscard]] Shape shape_of(PointSet points, const Comparison& comparison, const Metric& metric);

/// The metric that a result's distances were computed with.
[[nodiscard]] std::unique_ptr<MatchingMetric> metric_for(const Settings& settings);

[[nodiscard]] std::vector<ItemPtr> centres_of(const CoresetTree& tree, const Metric& metric);

[[nodiscard]] std::uint64_t hash_of(const Record& record);

/// The input's checksum is the sum of these, so that ranks and streams can add it up in any order.
[[nodiscard]] std::uint64_t checksum_term(std::uint64_t index, std::uint64_t hash);

/// @throws InputError unless an input of this count and checksum is the one that `tree` is of.
void check_same_input(const CoresetTree& tree, std::uint64_t count, std::uint64_t checksum);

/// The name of an instance that has none: its file's, and its number there from 0.
[[nodiscard]] std::string default_name(const std::filesystem::path& file, std::uint64_t number);

/// Whether this many records of a stream make a block.
[[nodiscard]] inline bool is_full_block(std::size_t records, std::size_t bytes) {
  return records >= 8192 || bytes >= (64U << 20U);
}

struct StreamItems {
  std::vector<ItemPtr> items;  ///< with their records but without indices, up to the first bad one
  std::vector<std::optional<double>> distortions;
  std::string error;  ///< what is wrong with that one
};

[[nodiscard]] StreamItems make_stream_items(std::vector<Record> records,
                                            const std::function<Instance(const Record&)>& decode,
                                            const Comparison& comparison, const Metric& metric);

/// The mean distortion of the instances that were embedded.
struct DistortionMean {
  double sum = 0;
  std::uint64_t count = 0;

  void add(std::optional<double> distortion) {
    sum += distortion.value_or(0);
    count += distortion ? 1 : 0;
  }
  [[nodiscard]] std::optional<double> over(Team& team) const;
};

}  // namespace wcoreset::jobs
