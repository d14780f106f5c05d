#include "embedding/shortest_paths.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "wcoreset/core/cancellation.hpp"

namespace wcoreset::embedding {
namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();
constexpr std::size_t word_bits = 64;

/// Breadth-first search from up to 64 sources at once, one for each bit of a word.
/// Returns the greatest distance found.
double count_hops(const Adjacency& graph, std::span<const Node> sources, std::span<double> rows) {
  const std::size_t size = graph.size();
  std::vector<std::uint64_t> seen(size);
  std::vector<std::uint64_t> arriving(size);
  std::vector<Node> reached(sources.begin(), sources.end());
  for (std::size_t i = 0; i < sources.size(); ++i) arriving[sources[i]] = std::uint64_t{1} << i;

  std::vector<std::pair<Node, std::uint64_t>> frontier;
  for (std::size_t hops = 0;; ++hops) {
    frontier.clear();
    for (const Node node : reached) {
      const std::uint64_t fresh = std::exchange(arriving[node], 0) & ~seen[node];
      if (fresh == 0) continue;
      seen[node] |= fresh;
      frontier.emplace_back(node, fresh);
      for (std::uint64_t bits = fresh; bits != 0; bits &= bits - 1) {
        rows[std::countr_zero(bits) * size + node] = static_cast<double>(hops);
      }
    }
    if (frontier.empty()) return static_cast<double>(hops) - 1;
    reached.clear();
    for (const auto& [node, fresh] : frontier) {
      for (const Node other : graph.neighbours(node)) {
        if (arriving[other] == 0) reached.push_back(other);
        arriving[other] |= fresh;
      }
    }
  }
}

/// Dijkstra's algorithm. Returns the greatest distance found.
double add_lengths(const Adjacency& graph, Node source, std::span<double> row) {
  using Entry = std::pair<double, Node>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(row[source] = 0, source);
  double farthest = 0;
  while (!queue.empty()) {
    const auto [distance, node] = queue.top();
    queue.pop();
    if (distance > row[node]) continue;
    farthest = distance;
    for (std::size_t arc = graph.starts[node]; arc < graph.starts[node + 1]; ++arc) {
      const Node head = graph.heads[arc];
      const double through = distance + graph.lengths[arc];
      if (through < row[head]) queue.emplace(row[head] = through, head);
    }
  }
  return farthest;
}

}  // namespace

Table shortest_paths(const Adjacency& graph, std::span<const Node> sources) {
  Table rows(sources.size(), graph.size(), unreached);
  double farthest = 1;
  if (graph.lengths.empty()) {
    for (std::size_t first = 0; first < sources.size(); first += word_bits) {
      check_cancellation();
      const auto batch = sources.subspan(first, std::min(word_bits, sources.size() - first));
      const std::span<double> batch_rows = rows.values().subspan(first * graph.size());
      farthest = std::max(farthest, count_hops(graph, batch, batch_rows));
    }
  } else {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      check_cancellation();
      farthest = std::max(farthest, add_lengths(graph, sources[i], rows[i]));
    }
  }
  for (double& distance : rows.values()) distance = distance == unreached ? farthest + 1 : distance;
  return rows;
}

}  // namespace wcoreset::embedding
