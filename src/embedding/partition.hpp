#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "embedding/adjacency.hpp"

namespace wcoreset::embedding {

/// The least sequence of events seen so far, and how far the present one has followed it.
struct Trace {
  std::vector<std::uint64_t> least;
  std::size_t length = 0;
  bool improved = false;  ///< the present sequence has become the least

  /// Adds an event. False if that makes the present sequence greater than the least.
  [[nodiscard]] bool note(std::uint64_t event);
};

/// The nodes of a graph in a row of cells, each named by the position where it starts. Which
/// nodes a cell holds follows from the graph and from the nodes singled out, never from numbers.
class Partition {
 public:
  /// Starts with one cell for each mass.
  Partition(const Adjacency& graph, std::span<const double> masses);

  /// Splits cells until the nodes of each have equally many neighbours in every cell (colour
  /// refinement). False if it gave up because the trace is not the least.
  [[nodiscard]] bool refine(Trace& trace);
  /// Gives a node a cell of its own.
  void single_out(Node node);
  /// `single_out` and a complete `refine`.
  void individualize_and_refine(Node node);
  [[nodiscard]] std::span<const Node> get_splits() const { return splits_; }
  [[nodiscard]] std::size_t split_count() const { return splits_.size(); }
  void undo_splits_after(std::size_t count);

  [[nodiscard]] bool discrete() const { return splits_.size() + 1 == order_.size(); }
  [[nodiscard]] std::span<const Node> order() const { return order_; }
  [[nodiscard]] std::span<const Node> cell(std::size_t start) const {
    return order().subspan(start, cell_end_[start] - start);
  }
  [[nodiscard]] Node get_cell_index(Node node) const { return cell_of_[node]; }
  /// A hash of a node's arcs, with their heads replaced by `numbers` unless that is empty.
  [[nodiscard]] std::uint64_t hash_arcs(Node node, std::span<const Node> numbers);
  /// A hash of the graph as numbered by `order`.
  [[nodiscard]] std::uint64_t certificate();
  /// The nodes and arcs visited so far.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  [[nodiscard]] std::uint64_t arc_key(std::size_t arc) const;
  void gather_neighbours(Node splitter);
  void move_to(Node node, Node position);
  /// Splits a cell by the keys of its touched nodes, and returns a hash of how.
  std::uint64_t split(Node start);
  void cut_off(Node start, Node tail);
  void enqueue(Node start);

  const Adjacency& graph_;
  std::span<const double> masses_;
  std::vector<Node> order_;
  std::vector<Node> position_;  ///< by node
  std::vector<Node> cell_of_;   ///< by node
  std::vector<Node> cell_end_;  ///< by cell
  std::vector<Node> splits_;    ///< the cells cut off, oldest first

  std::vector<Node> queue_;           ///< cells whose neighbours are yet to be counted
  std::vector<std::uint8_t> queued_;  ///< by cell
  std::vector<std::uint64_t> key_;    ///< by node; 0 unless touched
  std::vector<Node> touched_nodes_;
  std::vector<Node> touched_cells_;
  std::vector<Node> touched_count_;  ///< by cell; these nodes lie at its end
  std::uint64_t work_ = 0;
};

}  // namespace wcoreset::embedding
