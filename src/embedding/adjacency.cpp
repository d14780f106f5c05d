#include "embedding/adjacency.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace wcoreset::embedding {
namespace {

double length_between(const Adjacency& complete, Node from, Node to) {
  return complete.lengths[complete.starts[from] + to - (to > from ? 1 : 0)];
}

/// Prim's algorithm.
std::vector<Node> spanning_tree(const Adjacency& complete) {
  const std::size_t size = complete.size();
  std::vector<Node> outside(size - 1);
  std::iota(outside.begin(), outside.end(), 1);
  std::vector<std::pair<double, Node>> link(size, {std::numeric_limits<double>::infinity(), 0});
  std::vector<Node> edge_ends;
  for (Node joined = 0; !outside.empty();) {
    for (const Node node : outside) {
      link[node] = std::min(link[node], {length_between(complete, joined, node), joined});
    }
    const auto nearest = std::ranges::min_element(outside, {}, [&](Node v) { return link[v]; });
    joined = *nearest;
    outside.erase(nearest);
    edge_ends.insert(edge_ends.end(), {joined, link[joined].second});
  }
  return edge_ends;
}

}  // namespace

Adjacency adjacency_of_edges(std::size_t node_count, std::span<const Node> edge_ends) {
  std::vector<std::size_t> cursor(node_count + 1);
  for (const Node node : edge_ends) ++cursor[node + 1];
  std::partial_sum(cursor.begin(), cursor.end(), cursor.begin());
  Adjacency graph;
  graph.heads.resize(edge_ends.size());
  for (std::size_t i = 0; i < edge_ends.size(); ++i) {
    graph.heads[cursor[edge_ends[i]]++] = edge_ends[i ^ 1U];
  }

  graph.starts.reserve(node_count + 1);
  std::vector<std::size_t> last_tail(node_count, node_count);
  std::size_t kept = 0;
  for (std::size_t node = 0, arc = 0; node < node_count; ++node) {
    last_tail[node] = node;
    for (; arc < cursor[node]; ++arc) {
      const Node head = graph.heads[arc];
      if (std::exchange(last_tail[head], node) != node) graph.heads[kept++] = head;
    }
    graph.starts.push_back(kept);
  }
  graph.heads.resize(kept);
  return graph;
}

Adjacency adjacency_of_matrix(std::size_t node_count, std::span<const double> matrix) {
  Adjacency graph;
  graph.heads.reserve(matrix.size());
  graph.lengths.reserve(matrix.size());
  for (Node from = 0; from < node_count; ++from) {
    for (Node to = 0; to < node_count; ++to) {
      if (to == from) continue;
      graph.heads.push_back(to);
      graph.lengths.push_back(matrix[from * node_count + to]);
    }
    graph.starts.push_back(graph.heads.size());
  }
  return graph;
}

Adjacency renumbered(const Adjacency& graph, std::span<const Node> nodes, std::span<Node> numbers) {
  Adjacency result;
  result.starts.reserve(nodes.size() + 1);
  for (Node number = 0; number < nodes.size(); ++number) {
    numbers[nodes[number]] = number;
    result.starts.push_back(result.starts.back() + graph.neighbours(nodes[number]).size());
  }
  result.heads.resize(result.starts.back());
  result.lengths.resize(graph.lengths.empty() ? 0 : result.heads.size());
  std::vector<std::size_t> cursor = result.starts;
  for (Node number = 0; number < nodes.size(); ++number) {
    const Node node = nodes[number];
    for (std::size_t arc = graph.starts[node]; arc < graph.starts[node + 1]; ++arc) {
      const std::size_t reverse = cursor[numbers[graph.heads[arc]]]++;
      result.heads[reverse] = number;
      if (!graph.lengths.empty()) result.lengths[reverse] = graph.lengths[arc];
    }
  }
  return result;
}

Adjacency nearest_neighbours(const Adjacency& complete, std::size_t count) {
  std::vector<Node> edge_ends = spanning_tree(complete);
  std::vector<Node> nearest(std::min(count, complete.size() - 1));
  for (Node node = 0; node < complete.size(); ++node) {
    const auto remoteness = [&](Node v) { return std::pair(length_between(complete, node, v), v); };
    std::ranges::partial_sort_copy(complete.neighbours(node), nearest, {}, remoteness, remoteness);
    for (const Node other : nearest) edge_ends.insert(edge_ends.end(), {node, other});
  }
  Adjacency graph = adjacency_of_edges(complete.size(), edge_ends);
  for (Node node = 0; node < graph.size(); ++node) {
    for (const Node other : graph.neighbours(node)) {
      graph.lengths.push_back(length_between(complete, node, other));
    }
  }
  return graph;
}

}  // namespace wcoreset::embedding
