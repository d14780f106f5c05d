#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "wcoreset/embedding/embedding.hpp"

namespace wcoreset::test {

inline Graph graph_where(unsigned nodes, const std::function<bool(unsigned, unsigned)>& joined) {
  Graph graph{nodes, {}, {}};
  for (unsigned u = 0; u < nodes; ++u) {
    for (unsigned v = u + 1; v < nodes; ++v) {
      if (joined(u, v)) graph.edge_ends.insert(graph.edge_ends.end(), {u, v});
    }
  }
  return graph;
}

inline Graph grid(unsigned rows, unsigned columns) {
  Graph graph{std::size_t{rows} * columns, {}, {}};
  for (unsigned node = 0; node < graph.node_count; ++node) {
    if (node % columns > 0) graph.edge_ends.insert(graph.edge_ends.end(), {node - 1, node});
    if (node >= columns) graph.edge_ends.insert(graph.edge_ends.end(), {node - columns, node});
  }
  return graph;
}

inline Graph cycle(unsigned nodes) {
  Graph graph = grid(1, nodes);
  graph.edge_ends.insert(graph.edge_ends.end(), {0, nodes - 1});
  return graph;
}

inline Graph hypercube(unsigned dimension) {
  return graph_where(1U << dimension,
                     [](unsigned u, unsigned v) { return std::has_single_bit(u ^ v); });
}

inline Graph random_graph(unsigned nodes, double probability, unsigned seed) {
  std::mt19937 random(seed);
  std::bernoulli_distribution joined(probability);
  return graph_where(nodes, [&](unsigned, unsigned) { return joined(random); });
}

inline Graph random_tree(unsigned nodes) {
  std::mt19937 random(nodes);
  Graph graph{nodes, {}, {}};
  for (unsigned node = 1; node < nodes; ++node) {
    graph.edge_ends.insert(graph.edge_ends.end(), {static_cast<unsigned>(random() % node), node});
  }
  return graph;
}

/// A cycle and random chords: every node has three neighbours, and no symmetry is left.
inline Graph random_cubic(unsigned nodes) {
  std::mt19937 random(nodes);
  std::vector<std::uint32_t> ends(nodes);
  std::iota(ends.begin(), ends.end(), 0);
  for (bool simple = false; !simple;) {
    std::shuffle(ends.begin(), ends.end(), random);
    simple = true;
    for (unsigned i = 0; i < nodes; i += 2) {
      simple &= (ends[i] + 1) % nodes != ends[i + 1] && (ends[i + 1] + 1) % nodes != ends[i];
    }
  }
  Graph graph = cycle(nodes);
  graph.edge_ends.insert(graph.edge_ends.end(), ends.begin(), ends.end());
  return graph;
}

/// The cells of a Latin square, joined by row, column or symbol: a strongly regular graph. This
/// square is a cyclic one with a 2 x 2 part exchanged, so the cells are not all alike.
inline Graph latin_square_graph(unsigned half) {
  const unsigned order = 2 * half;
  const auto symbol = [=](unsigned cell) {
    const unsigned row = cell / order;
    const unsigned column = cell % order;
    return (row + column + (row % half == 0 && column % half == 0 ? half : 0)) % order;
  };
  return graph_where(order * order, [=](unsigned u, unsigned v) {
    return u / order == v / order || u % order == v % order || symbol(u) == symbol(v);
  });
}

inline Graph side_by_side(const std::vector<Graph>& parts) {
  Graph graph;
  for (const Graph& part : parts) {
    for (const std::uint32_t node : part.edge_ends)
      graph.edge_ends.push_back(graph.node_count + node);
    graph.node_count += part.node_count;
  }
  return graph;
}

/// Adds a node that is joined to all others.
inline Graph with_hub(Graph graph) {
  const auto hub = static_cast<std::uint32_t>(graph.node_count++);
  for (std::uint32_t node = 0; node < hub; ++node)
    graph.edge_ends.insert(graph.edge_ends.end(), {node, hub});
  return graph;
}

inline std::vector<std::uint32_t> permutation(std::size_t size, unsigned seed) {
  std::vector<std::uint32_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(seed));
  return numbers;
}

inline Graph renumbered(const Graph& graph, unsigned seed) {
  const std::vector<std::uint32_t> numbers = permutation(graph.node_count, seed);
  Graph result = graph;
  std::ranges::reverse(result.edge_ends);
  for (std::uint32_t& node : result.edge_ends) node = numbers[node];
  for (std::size_t i = 0; i < graph.masses.size(); ++i) result.masses[numbers[i]] = graph.masses[i];
  return result;
}

}  // namespace wcoreset::test
