#pragma once

#include "wcoreset/core/progress.hpp"
#include "wcoreset/coreset/selector.hpp"
#include "wcoreset/coreset/tree.hpp"

namespace wcoreset {

struct Selection {
  std::vector<ItemPtr> centres;
  Parents parents;                      ///< on the leader
  std::vector<Assignment> assignments;  ///< of this rank's instances
  Tally tally;
};

/// The paper's Algorithms 1 and 2 as printed: Gonzalez rounds on each node's own buffer, and under
/// several ranks the radius divided among the levels. The paper has no goal of size; for one, the
/// node with the farthest instance is split next, and every level keeps that many centres.
[[nodiscard]] Selection select_as_printed(const Metric& metric, Team& team,
                                          std::vector<ItemPtr> items, Goal goal, std::size_t width,
                                          std::uint64_t seed, Progress& progress);

/// `count` instances of all the ranks, drawn uniformly without replacement.
[[nodiscard]] std::vector<ItemPtr> sample_uniformly(Team& team, std::span<const ItemPtr> items,
                                                    std::size_t count, std::uint64_t seed);

}  // namespace wcoreset
