#pragma once

#include "wcoreset/jobs/job.hpp"

namespace wcoreset {

struct DatasetInfo {
  std::string format;
  std::uint64_t count = 0;
  std::size_t min_points = 0;
  std::size_t max_points = 0;
  std::size_t dimension = 0;  ///< the largest
  double low = 0;             ///< the range of the coordinates, over all axes
  double high = 0;
  bool has_masses = false;
  std::optional<double> distortion;  ///< the mean over the instances that were embedded
};

/// Reads every instance, so it also finds the first bad one.
[[nodiscard]] DatasetInfo inspect(const Paths& inputs, const ReadOptions& options,
                                  Progress& progress);

[[nodiscard]] std::string to_json(const DatasetInfo& info);

enum class Pairing {
  in_step,  ///< instance i of the first input with instance i of the second
  all,
  triangle,  ///< each instance of the first input with itself and those before it
};

struct DistanceOptions {
  Comparison comparison;
  bool fast = false;
  Pairing pairing = Pairing::in_step;
};

struct PairDistance {
  std::size_t first;
  std::size_t second;
  double distance;
  double lower_bound;
  bool exact;
};

/// Gives the leader's `take` the pairs in order, in pieces. The ranks share the second input.
void measure_distances(const Sources& first, const Sources& second, const DistanceOptions& options,
                       const Context& context,
                       const std::function<void(std::span<const PairDistance>)>& take);

struct SubsetRequest {
  std::filesystem::path result;
  Paths inputs;
  std::filesystem::path output;
  std::string format;
  std::string labels;
  bool force = false;
};

/// Copies the records at a result's indices. @return how many.
/// @throws InputError if the inputs do not hold as many records as the result's did, or if a chosen
/// one is another instance.
std::size_t subset(const SubsetRequest& request, Progress& progress);

}  // namespace wcoreset
