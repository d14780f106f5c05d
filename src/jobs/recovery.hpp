#pragma once

#include "jobs/checkpoints.hpp"
#include "jobs/solve_cache.hpp"

namespace wcoreset::jobs {

/// What `build` needs to stop at any time and resume. A cancelled step leaves the selector
/// inconsistent, so this keeps a snapshot from an earlier step boundary in memory, and caches the
/// solves since. Every rank must call each member.
class Recovery {
 public:
  /// @param is_cancellation_requested interrupts the work given to `run_cancellable`.
  Recovery(const BuildRequest& request, NamedValues identity, const Metric& metric,
           std::function<bool()> is_cancellation_requested, const Context& context);

  /// The metric that the selector must use.
  [[nodiscard]] const Metric& get_metric() const { return solve_cache_; }

  void run_cancellable(const std::function<void()>& work) {
    context_.team.run_cancellable(is_cancellation_requested_, work);
  }

  /// Loads the solve cache, and returns the newest valid checkpoint.
  [[nodiscard]] std::optional<Checkpoint> resume();

  void take_snapshot(const Selector& selector, const Centres& centers);

  /// Takes a snapshot if one is due. If `has_more_steps`, also saves a checkpoint if one is due.
  /// @return whether the selection should go on, because no rank has a stop request.
  [[nodiscard]] bool finish_step(const Selector& selector, const Centres& centers,
                                 bool has_more_steps);

  /// Saves the snapshot and the solve cache. @return false if there is no snapshot to save.
  [[nodiscard]] bool save();

  /// Removes the checkpoints and the solve cache files.
  void discard();

 private:
  struct Snapshot {
    SelectorState state;
    std::vector<ItemPtr> centers;
  };

  const Context& context_;
  std::filesystem::path work_directory_;
  std::function<bool()> is_cancellation_requested_;
  Checkpoints checkpoints_;
  SolveCache solve_cache_;
  std::optional<Snapshot> snapshot_;
  Stopwatch since_snapshot_;
};

}  // namespace wcoreset::jobs
