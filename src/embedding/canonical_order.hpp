#pragma once

#include <span>
#include <vector>

#include "embedding/adjacency.hpp"

namespace wcoreset::embedding {

/// An order of the nodes such that isomorphic graphs, renumbered by it, are equal, with their
/// lengths and masses.
/// @throws InputError if the search for it exceeds its budget.
[[nodiscard]] std::vector<Node> canonical_order(const Adjacency& graph,
                                                std::span<const double> masses);

/// The masses of `nodes`; empty if `masses` is.
[[nodiscard]] std::vector<double> masses_of(std::span<const Node> nodes,
                                            std::span<const double> masses);

}  // namespace wcoreset::embedding
