#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace wcoreset::embedding {

using Node = std::uint32_t;

/// A simple undirected graph, each edge stored as an arc from either end.
struct Adjacency {
  std::vector<std::size_t> starts{0};  ///< of each node's arcs, and the end of the last node's
  std::vector<Node> heads;
  std::vector<double> lengths;  ///< of the arcs; empty if all are 1

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const Node> neighbours(std::size_t node) const {
    return std::span(heads).subspan(starts[node], starts[node + 1] - starts[node]);
  }
};

/// Drops loops and repeated edges.
[[nodiscard]] Adjacency adjacency_of_edges(std::size_t node_count, std::span<const Node> edge_ends);

/// The complete graph with the lengths of a symmetric matrix.
[[nodiscard]] Adjacency adjacency_of_matrix(std::size_t node_count, std::span<const double> matrix);

/// The part of `graph` on `nodes`, which no edge may leave, numbered in their order and with
/// ascending neighbours. `numbers` is scratch space of the graph's size.
[[nodiscard]] Adjacency renumbered(const Adjacency& graph, std::span<const Node> nodes,
                                   std::span<Node> numbers);

/// Of a complete graph with ascending neighbours, the edges from each node to its `count` nearest
/// and those of a minimum spanning tree, which keep the result connected.
[[nodiscard]] Adjacency nearest_neighbours(const Adjacency& complete, std::size_t count);

}  // namespace wcoreset::embedding
