#pragma once

#include <span>
#include <utility>
#include <vector>

#include "embedding/partition.hpp"

namespace wcoreset::embedding {

/// Looks for an automorphism that maps one equitable partition onto another, in time proportional
/// to the nodes that it moves (Darga, Sakallah and Markov's saucy). It does not backtrack, so a
/// failure proves nothing.
class AutomorphismFinder {
 public:
  explicit AutomorphismFinder(std::size_t node_count);

  /// Refines both partitions further; the caller undoes that.
  /// @param common_split_count how many of their first splits gave identical cells.
  [[nodiscard]] bool find_mapping(Partition& source, Partition& target,
                                  std::size_t common_split_count);

  /// After a success, each moved node with its image.
  [[nodiscard]] std::span<const std::pair<Node, Node>> get_moves() const { return moves_; }
  /// The nodes visited so far, beyond what the partitions count.
  [[nodiscard]] std::uint64_t get_work() const { return work_; }

 private:
  [[nodiscard]] bool collect_splits(const Partition& source, const Partition& target);
  [[nodiscard]] Node choose_image(Node cell, const Partition& source, const Partition& target);
  [[nodiscard]] bool check_mapping(Partition& source, const Partition& target);

  std::size_t collected_split_count_ = 0;
  std::vector<Node> touched_;  ///< nodes that changed their cell in either partition; with repeats
  std::vector<Node> images_;   ///< the identity, except within `check_mapping`
  std::vector<std::pair<Node, Node>> moves_;
  std::uint64_t work_ = 0;
};

}  // namespace wcoreset::embedding
