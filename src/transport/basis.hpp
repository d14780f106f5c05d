#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wcoreset::transport {

/// The spanning tree of the network simplex method. Nodes are the targets, then the sources. It is
/// stored in preorder, so that a subtree is a range and a pivot moves ranges instead of chasing
/// pointers. No flow may be zero, which the caller ensures by perturbing the masses.
class Basis {
 public:
  struct Node {
    std::int32_t parent;
    std::int32_t size;  ///< of the subtree
    std::int64_t flow;  ///< on the edge to the parent
  };

  void reset(std::int32_t targets, std::int32_t sources);
  /// Adds an edge. A node's children must be attached before it is.
  void attach(std::int32_t node, std::int32_t parent, std::int64_t flow);
  void finish(std::int32_t root);

  /// Brings in the edge between two nodes and drops the one that this empties.
  /// @return the nodes that now hang from the new edge; the first is one of its ends.
  std::span<const std::int32_t> pivot(std::int32_t source, std::int32_t target);

  [[nodiscard]] std::span<const std::int32_t> preorder() const { return order_; }
  [[nodiscard]] const Node& operator[](std::int32_t node) const { return nodes_[node]; }

 private:
  /// The path from one end of the new edge up to, but without, the ends' common ancestor.
  struct Side {
    std::vector<std::int32_t> path;
    std::size_t length = 0;
    std::size_t tightest = 0;  ///< the place in `path` of the least flow that a pivot lowers
    std::int64_t slack = 0;
  };

  void climb(std::int32_t start, std::int32_t other, Side& side) const;
  std::span<const std::int32_t> rehang(const Side& side, std::int32_t anchor, std::int64_t flow);

  std::vector<Node> nodes_;
  std::vector<std::int32_t> order_;
  std::vector<std::int32_t> position_;
  std::vector<std::int32_t> buffer_;
  Side source_side_;
  Side target_side_;
};

}  // namespace wcoreset::transport
