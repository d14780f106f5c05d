#include "embedding/canonical_order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "embedding/automorphism.hpp"
#include "embedding/partition.hpp"
#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/random.hpp"

namespace wcoreset::embedding {
namespace {

/// The search's budget in visited nodes and arcs: a constant, and a number of passes over the
/// graph.
constexpr std::uint64_t base_work_limit = 4'000'000'000;
constexpr std::uint64_t pass_limit = 500;
/// After this many best leaves, the first child of a level is the best of a sample.
constexpr std::size_t lookahead_threshold = 16;
constexpr std::size_t lookahead_sample_size = 64;

/// The orbits of the automorphisms found so far, as a disjoint-set forest.
class Orbits {
 public:
  void reset(std::size_t node_count) {
    parents_.resize(node_count);
    std::iota(parents_.begin(), parents_.end(), 0);
    sizes_.assign(node_count, 1);
  }

  /// The lowest node in the orbit of `node`.
  Node find_root(Node node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  std::size_t get_size(Node node) { return sizes_[find_root(node)]; }

  void merge(Node a, Node b) {
    const auto [low, high] = std::ranges::minmax({find_root(a), find_root(b)});
    if (low == high) return;
    parents_[high] = low;
    sizes_[low] += sizes_[high];
  }

 private:
  std::vector<Node> parents_;
  std::vector<Node> sizes_;
};

/// McKay's individualization and refinement: individualize each node of a cell in turn, refine,
/// and recurse until the partition is discrete. The leaf with the least trace is canonical.
///
/// A child that an automorphism maps onto an explored sibling is pruned. Automorphisms come from
/// leaves with equal traces, and from `AutomorphismFinder`, which is far cheaper for local ones.
class Search {
 public:
  Search(const Adjacency& graph, std::span<const double> masses) : partition_(graph, masses) {
    const std::uint64_t work_limit =
        base_work_limit + pass_limit * (graph.size() + graph.heads.size());
    CancellationCounter cancellation;
    std::uint64_t previous_work = 0;
    for (bool alive = partition_.refine(trace_);;) {
      while (alive && !partition_.discrete()) alive = descend();
      if (alive) reach_leaf();
      if (levels_.empty()) return;
      const std::uint64_t work = count_work();
      cancellation.add_work(work - std::exchange(previous_work, work));
      if (work > work_limit) {
        throw InputError(fmt::format(
            "no canonical node order was found in {} steps for a highly regular component of {} "
            "nodes; without it, the distance would depend on the node numbering",
            work_limit, graph.size()));
      }
      alive = try_sibling();
    }
  }

  [[nodiscard]] const std::vector<Node>& order() const { return best_order_; }
  [[nodiscard]] std::uint64_t certificate() const { return trace_.least.back(); }

 private:
  struct Level {
    std::size_t cell;
    std::size_t split_count;
    std::size_t trace_length;
    Node first;
    Node explored;                   ///< the last child that was descended into
    std::optional<Node> probe = {};  ///< the second child, drawn before the cell is listed
    bool listed = false;
    std::vector<Node> untried = {};  ///< descending
  };

  /// A second partition that follows the search path, to compare two children of one level.
  struct SiblingState {
    Partition partition;
    AutomorphismFinder finder;
    std::size_t level_index;  ///< the partition agrees with the path above this level
  };

  [[nodiscard]] std::uint64_t count_work() const {
    const std::uint64_t own = partition_.work() + listed_;
    return sibling_ ? own + sibling_->partition.work() + sibling_->finder.get_work() : own;
  }

  /// The orbits are those of automorphisms that fix the nodes individualized on the best path.
  [[nodiscard]] bool is_on_best_path() const { return levels_.size() == best_path_depth_; }

  /// Searching below a child that a sibling then beats is wasted, and doing so at every level takes
  /// exponential time. The choice changes only the order of the search.
  Node choose_first_child(std::size_t cell) {
    const std::span<const Node> nodes = partition_.cell(cell);
    Node best = nodes.back();
    if (best_leaf_count_ < lookahead_threshold || !trace_.improved) return best;
    const std::size_t split_count = partition_.split_count();
    std::vector<Node> sample;
    const std::size_t sample_size = std::min(nodes.size(), lookahead_sample_size);
    sample.reserve(sample_size);
    for (std::size_t i = 0; i < sample_size; ++i)
      sample.push_back(nodes[i * nodes.size() / sample_size]);
    Trace trace;
    for (const Node node : sample) {
      trace.length = 0;
      partition_.single_out(node);
      if (partition_.refine(trace) && std::exchange(trace.improved, false)) best = node;
      partition_.undo_splits_after(split_count);
    }
    return best;
  }

  bool descend() {
    std::size_t cell = levels_.empty() ? 0 : levels_.back().cell;
    while (partition_.cell(cell).size() == 1) ++cell;
    const Node first = choose_first_child(cell);
    levels_.push_back({cell, partition_.split_count(), trace_.length, first, first});
    partition_.single_out(first);
    return partition_.refine(trace_);
  }

  void reach_leaf() {
    if (!trace_.note(partition_.certificate())) return;
    const std::span<const Node> order = partition_.order();
    if (std::exchange(trace_.improved, false)) {
      best_order_.assign(order.begin(), order.end());
      if (!levels_.empty()) orbits_.reset(order.size());
      best_path_depth_ = levels_.size();
      ++best_leaf_count_;
      return;
    }
    for (std::size_t i = 0; i < order.size(); ++i) orbits_.merge(order[i], best_order_[i]);
    levels_.erase(levels_.begin() + static_cast<std::ptrdiff_t>(best_path_depth_), levels_.end());
  }

  bool try_sibling() {
    Level& level = levels_.back();
    partition_.undo_splits_after(level.split_count);
    trace_.length = level.trace_length;
    if (sibling_) sibling_->level_index = std::min(sibling_->level_index, levels_.size() - 1);
    const std::optional<Node> node = choose_child(level);
    if (!node) {
      levels_.pop_back();
      best_path_depth_ = std::min(best_path_depth_, levels_.size());
      return false;
    }
    partition_.single_out(*node);
    if (!partition_.refine(trace_)) return false;
    if (!trace_.improved && !partition_.discrete() && is_image_of_explored_child()) return false;
    level.explored = *node;
    return true;
  }

  /// Whether an automorphism maps the last level's explored child onto the current one.
  bool is_image_of_explored_child() {
    const std::size_t last_index = levels_.size() - 1;
    if (!sibling_) {
      sibling_.emplace(
          SiblingState{partition_, AutomorphismFinder(best_order_.size()), last_index});
    }
    auto& [sibling, finder, level_index] = *sibling_;
    sibling.undo_splits_after(levels_[level_index].split_count);
    for (std::size_t index = level_index; index <= last_index; ++index) {
      sibling.individualize_and_refine(levels_[index].explored);
    }
    level_index = last_index;
    const std::size_t split_count = partition_.split_count();
    const bool is_found = finder.find_mapping(sibling, partition_, levels_.back().split_count);
    partition_.undo_splits_after(split_count);
    if (is_found && is_on_best_path()) {
      for (const auto& [node, image] : finder.get_moves()) orbits_.merge(node, image);
    }
    return is_found;
  }

  std::optional<Node> choose_child(Level& level) {
    const std::span<const Node> cell = partition_.cell(level.cell);
    const bool use_orbits = is_on_best_path();
    if (use_orbits && orbits_.get_size(level.first) == cell.size()) return std::nullopt;
    const auto is_like_first = [&](Node node) {
      return use_orbits ? orbits_.find_root(node) == orbits_.find_root(level.first)
                        : node == level.first;
    };
    // One automorphism usually joins the whole cell; listing it at every level would be quadratic.
    if (!level.probe) {
      level.probe = cell[random_key(0, listed_++) % cell.size()];
      if (!is_like_first(*level.probe)) return level.probe;
    }
    if (!std::exchange(level.listed, true)) {
      level.untried.assign(cell.begin(), cell.end());
      std::ranges::sort(level.untried, std::greater{});
      listed_ += cell.size();
    }
    while (!level.untried.empty()) {
      const Node node = level.untried.back();
      level.untried.pop_back();
      if (use_orbits && orbits_.find_root(node) != node) continue;
      if (node != level.probe && !is_like_first(node)) return node;
    }
    return std::nullopt;
  }

  Partition partition_;
  Trace trace_;
  std::vector<Level> levels_;
  std::size_t best_path_depth_ = 0;  ///< how many of `levels_` lie on the path to the best leaf
  std::size_t best_leaf_count_ = 0;
  std::vector<Node> best_order_;
  Orbits orbits_;
  std::optional<SiblingState> sibling_;
  std::uint64_t listed_ = 0;
};

struct Component {
  std::span<Node> nodes;
  std::uint64_t certificate = 0;
};

/// Fills `nodes` with one component after the other.
std::vector<Component> find_components(const Adjacency& graph, std::span<Node> nodes) {
  std::vector<Component> components;
  std::vector<std::uint8_t> seen(graph.size());
  std::size_t count = 0;
  for (Node root = 0; root < graph.size(); ++root) {
    if (std::exchange(seen[root], 1) != 0) continue;
    const std::size_t first = count;
    nodes[count++] = root;
    for (std::size_t next = first; next < count && count < nodes.size(); ++next) {
      for (const Node other : graph.neighbours(nodes[next])) {
        if (std::exchange(seen[other], 1) == 0) nodes[count++] = other;
      }
    }
    components.push_back({nodes.subspan(first, count - first)});
  }
  return components;
}

}  // namespace

std::vector<Node> canonical_order(const Adjacency& graph, std::span<const double> masses) {
  std::vector<Node> nodes(graph.size());
  std::vector<Component> components = find_components(graph, nodes);
  if (components.size() == 1) return Search(graph, masses).order();

  std::vector<Node> scratch(graph.size());
  for (Component& component : components) {
    const std::vector<Node> members(component.nodes.begin(), component.nodes.end());
    const Adjacency part = renumbered(graph, members, scratch);
    const std::vector<double> part_masses = masses_of(members, masses);
    const Search result(part, part_masses);
    std::ranges::transform(result.order(), component.nodes.begin(),
                           [&](Node node) { return members[node]; });
    component.certificate = result.certificate();
  }
  std::ranges::sort(components, {}, &Component::certificate);
  scratch.clear();
  for (const Component& component : components) {
    scratch.insert(scratch.end(), component.nodes.begin(), component.nodes.end());
  }
  return scratch;
}

std::vector<double> masses_of(std::span<const Node> nodes, std::span<const double> masses) {
  std::vector<double> chosen;
  if (masses.empty()) return chosen;
  chosen.reserve(nodes.size());
  for (const Node node : nodes) chosen.push_back(masses[node]);
  return chosen;
}

}  // namespace wcoreset::embedding
