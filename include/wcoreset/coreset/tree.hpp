#pragma once

#include <span>
#include <vector>

#include "wcoreset/coreset/search.hpp"

namespace wcoreset {

/// Each centre's parent, which comes before it; `no_centre` for the children of the root.
using Parents = std::vector<Slot>;

/// The paper's bound on a node's children.
[[nodiscard]] constexpr std::size_t tree_width(unsigned doubling_dimension) {
  return std::size_t{1} << (2 * doubling_dimension);
}

/// Hangs the centres, in the order of choosing, each below the closest node that has room.
[[nodiscard]] Parents build_tree(const Metric& metric, std::span<const ItemPtr> centres,
                                 std::size_t width);

/// The children of each centre, and last those of the root.
[[nodiscard]] std::vector<std::vector<Slot>> children_of(const Parents& parents);

/// The paper's Algorithm 4: the closest centre on the greedy walk from the root to a leaf.
[[nodiscard]] Link descend_tree(const Metric& metric, const Centres& centres,
                                const std::vector<std::vector<Slot>>& children, const Shape& shape);

}  // namespace wcoreset
