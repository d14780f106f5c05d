#pragma once

#include <span>

#include "embedding/adjacency.hpp"
#include "embedding/table.hpp"

namespace wcoreset::embedding {

/// A row for each source with its distances to all nodes. A node that cannot be reached is put
/// 1 beyond the farthest that any source reaches, and at 2 at least, so that it is no neighbour.
[[nodiscard]] Table shortest_paths(const Adjacency& graph, std::span<const Node> sources);

}  // namespace wcoreset::embedding
