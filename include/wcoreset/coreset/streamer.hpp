#pragma once

#include <unordered_map>

#include "wcoreset/coreset/selector.hpp"

namespace wcoreset {

/// What a step of the stream has decided.
struct Verdicts {
  std::vector<Assignment> assigned;  ///< instances of this rank
  /// On the leader: centres given up. Their balls go to the new centre, at the sum of distances.
  std::vector<Assignment> merged;
};

/// A coreset of a stream, in memory that does not grow with it.
///
/// A forgotten instance can only follow its centre, at a cost in radius, so it is linked only to
/// anchors: centres that are meant to stay. For a goal of radius every centre is one. For a goal of
/// size, instances that no anchor covers wait in a pool, from which the rest of the centres are
/// chosen afresh for each result. When the pool is full, the radius that it needs becomes the
/// working radius, and its most popular centres become anchors.
class Streamer {
 public:
  Streamer(const Metric& metric, Team& team, Goal goal, std::uint64_t seed);

  /// Starts from a saved state. Every rank gives all anchors, each with its cluster's radius as its
  /// slack, and its own part of the pool, which must be empty for a goal of radius.
  void restore(std::span<const Member> anchors, std::vector<ItemPtr> pool);

  /// Takes this rank's share of the next block. The verdicts are final.
  /// If it throws, as on cancellation, the block has not been added.
  [[nodiscard]] Verdicts add(std::span<const ItemPtr> block);

  struct Snapshot {
    std::vector<ItemPtr> centres;
    Verdicts verdicts;  ///< about the pool; they hold for this snapshot only
  };
  /// The coreset of all instances so far. It does not change what later calls give.
  [[nodiscard]] Snapshot snapshot();

  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] std::span<const ItemPtr> get_anchors() const { return anchors_.items(); }
  [[nodiscard]] std::span<const ItemPtr> get_pool() const { return pool_; }  ///< of this rank
  [[nodiscard]] std::size_t pool_capacity() const;

 private:
  struct Choice {
    Centres centres;
    std::vector<Member> members;
    double radius = 0;
  };

  Choice select(Centres centres, std::vector<Member> members);
  Verdicts cover_block(std::span<const ItemPtr> block);
  Choice choose_from_pool();
  void sift(std::vector<Member> block, Verdicts& verdicts);
  void shrink_pool(Verdicts& verdicts);
  [[nodiscard]] std::vector<bool> new_anchors(const Choice& choice);
  [[nodiscard]] bool is_anchor(const Item& item) const { return radii_.contains(item.index); }

  const Metric& metric_;
  Team& team_;
  Goal goal_;
  std::uint64_t seed_;
  Centres anchors_;
  std::unordered_map<std::uint64_t, double> radii_;  ///< of the anchors' balls, by index
  std::vector<ItemPtr> pool_;
  double working_radius_ = 0;
  Tally tally_;
};

}  // namespace wcoreset
