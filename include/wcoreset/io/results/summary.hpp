#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "wcoreset/coreset/selector.hpp"
#include "wcoreset/io/results/tree_file.hpp"

namespace wcoreset {

/// An input of a stream, or the part of it that was read.
struct AddedInput {
  std::string name;
  std::uint64_t count = 0;
  std::uint64_t checksum = 0;               ///< as a result's, with indices from 0
  std::optional<std::uint64_t> first_hash;  ///< of its first record
};

/// What a run adds to its tree's facts in `summary.json`.
struct RunReport {
  std::vector<std::string> inputs;
  std::string format;
  std::optional<double> distortion;      ///< the mean over the instances that were embedded
  std::string stream_state;              ///< empty for a build
  std::vector<AddedInput> added_inputs;  ///< over all runs of a stream
  std::size_t ranks = 1;
  std::size_t threads = 1;
  std::size_t fan_in = 0;
  std::vector<LevelStatistics> levels;
  Tally tally;  ///< with the work of all ranks
  std::vector<std::pair<std::string, double>> seconds;
};

[[nodiscard]] std::string summary_text(const CoresetTree& tree, const RunReport& report);

struct InputHistory {
  std::vector<std::filesystem::path> paths;  ///< of the last run
  std::vector<AddedInput> added;             ///< empty unless `stream` wrote the result
};

/// @throws InputError if `path` is not a valid `summary.json`.
[[nodiscard]] InputHistory load_input_history(const std::filesystem::path& path);

/// @throws InputError unless the file gives the tree's count, size, radius and checksum.
void check_summary(const CoresetTree& tree, const std::filesystem::path& path);

}  // namespace wcoreset
