#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/coreset/item.hpp"

namespace wcoreset {

/// An instance that a rank or a node of the merge tree puts forward as a centre.
struct Candidate {
  ItemPtr item;
  double slack = 0;
  double distance = 0;  ///< to the centres, and to the candidates before it
  float estimate = 0;
  StandIn stand_in{};

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & item & slack & distance & estimate & stand_in.item & stand_in.distance &
        stand_in.estimate;
  }
};

/// What travels up the merge tree and, from its root, down again.
struct Proposal {
  std::vector<Candidate> candidates;
  double floor = 0;               ///< no instance left out is farther from the centres than this
  double path_cost = 0;           ///< of the merges on the costliest path to this node, in solves
  std::vector<Assignment> links;  ///< the paper's method only: centres that a merge has absorbed

  /// The centres proposed: each candidate's stand-in, or else itself.
  [[nodiscard]] std::vector<ItemPtr> items() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & candidates & floor & path_cost & links;
  }
};

[[nodiscard]] Proposal concatenate(std::vector<Proposal> proposals);

/// One level of the merge tree over all merges: sums over its nodes, and the busiest node's time.
struct LevelStatistics {
  std::uint64_t size_in = 0;
  std::uint64_t size_out = 0;
  std::uint64_t bytes = 0;
  double seconds = 0;
};

/// The processes that work on one job. This class is a process working alone; `mpi_jobs` has the
/// one for many. Every rank must make the same calls in the same order.
class Team {
 public:
  using Reduce = std::function<Proposal(std::vector<Proposal>)>;

  virtual ~Team() = default;

  [[nodiscard]] virtual std::size_t rank() const { return 0; }
  [[nodiscard]] virtual std::size_t size() const { return 1; }
  [[nodiscard]] bool leads() const { return rank() == 0; }
  /// The merge tree's width, and its number of levels above the ranks.
  [[nodiscard]] virtual std::size_t fan_in() const { return 0; }
  [[nodiscard]] virtual std::size_t height() const { return 0; }

  /// Reduces the proposals up the merge tree, and gives every rank the root's.
  virtual Proposal merge(Proposal mine, const Reduce& /*reduce*/) { return mine; }

  /// Runs a step that makes no team calls. If it throws on any rank, every rank throws that error.
  virtual void agree(const std::function<void()>& step) { step(); }

  /// Runs `work`, which may make team calls other than this one, under a new `CancellationToken`.
  /// Once `is_requested` is true on any rank, every rank stops at its next cancellation point or
  /// team call. `work` must not catch `Cancelled` without rethrowing it.
  /// @throws Cancelled on every rank or on none. The team stays usable.
  virtual void run_cancellable(const std::function<bool()>& is_requested,
                               const std::function<void()>& work) {
    CancellationToken token(is_requested);
    const CancellationScope scope(&token);
    work();
  }

  /// Element by element over the ranks, for all of them.
  virtual void sum(std::span<std::uint64_t> /*values*/) {}
  virtual void max(std::span<double> /*values*/) {}
  /// Gives every rank the leader's text.
  virtual void broadcast(std::string& /*text*/) {}

  /// The leader gets everyone's, in rank order; the others get nothing.
  virtual std::vector<Record> gather(std::vector<Record> mine) { return mine; }
  virtual std::vector<Assignment> gather(std::vector<Assignment> mine) { return mine; }
  /// The leader gives a share for each rank; the others give nothing.
  virtual std::vector<Record> scatter(std::vector<std::vector<Record>> shares) {
    return std::move(shares.front());
  }

  virtual std::vector<LevelStatistics> level_statistics() { return {}; }

  [[nodiscard]] double max_of(double value) {
    max({&value, 1});
    return value;
  }
  [[nodiscard]] std::uint64_t sum_of(std::uint64_t value) {
    sum({&value, 1});
    return value;
  }
};

}  // namespace wcoreset
