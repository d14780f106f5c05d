#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <vector>

#include "wcoreset/core/progress.hpp"
#include "wcoreset/coreset/team.hpp"
#include "wcoreset/io/results/summary.hpp"

namespace wcoreset {

using Paths = std::vector<std::filesystem::path>;
using Sources = std::vector<std::unique_ptr<Source>>;

/// What every job runs with. Jobs never print, and all ranks of the team must call them alike.
struct Context {
  Team& team;
  Progress& progress;
  /// Asked often. Once it is true on any rank, the job saves its state and returns.
  std::function<bool()> stop_requested = [] { return false; };
};

struct Outcome {
  bool stopped = false;  ///< by request
  CoresetTree tree;      ///< on the leader, if a result was written
  RunReport report;
  bool saved_checkpoint = false;  ///< by a `build` that was stopped
};

struct BuildRequest {
  Paths inputs;
  std::filesystem::path output;
  Settings settings;
  std::optional<double> percent;  ///< the size as a share of the input
  bool force = false;
  bool restart = false;  ///< discard any checkpoint
  double checkpoint_seconds = 60;
};

/// Selects a coreset and writes its result folder, resuming from a checkpoint if there is one.
[[nodiscard]] Outcome build(BuildRequest request, const Context& context);

struct StreamRequest {
  std::filesystem::path input = "-";
  std::filesystem::path output;
  Settings settings;
  bool force = false;
  bool resume = false;  ///< add to the result in `output`, whose settings fill in those not given
  std::set<std::string> given_options;  ///< the names of those that the user gave, as "--metric"
  double snapshot_seconds = 5;
};

/// The same in one pass, with snapshots. @throws InputError for a bad record, after a snapshot of
/// all before it.
[[nodiscard]] Outcome stream(StreamRequest request, const Context& context);

/// A result that does not hold what it claims.
class VerificationFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Checks every file of a result against the others and recomputes every distance from the input.
/// @param format overrides the inputs' format, if not empty.
/// @throws VerificationFailure at the first fault.
CoresetTree verify(const std::filesystem::path& result, const Paths& inputs,
                   const std::string& format, const Context& context);

}  // namespace wcoreset
