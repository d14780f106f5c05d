#include "transport/basis.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace wcoreset::transport {

void Basis::reset(std::int32_t targets, std::int32_t sources) {
  const std::size_t count = static_cast<std::size_t>(targets) + sources;
  nodes_.assign(count, {-1, 1, 0});
  order_.resize(count);
  position_.resize(count);
  source_side_.path.resize(count);
  target_side_.path.resize(count);
  buffer_.clear();
}

void Basis::attach(std::int32_t node, std::int32_t parent, std::int64_t flow) {
  nodes_[node].parent = parent;
  nodes_[node].flow = flow;
  position_[node] = nodes_[parent].size;  // counted from the parent until `finish`
  nodes_[parent].size += nodes_[node].size;
  buffer_.push_back(node);
}

void Basis::finish(std::int32_t root) {
  position_[root] = 0;
  order_[0] = root;
  for (; !buffer_.empty(); buffer_.pop_back()) {
    const std::int32_t node = buffer_.back();
    position_[node] += position_[nodes_[node].parent];
    order_[position_[node]] = node;
  }
  buffer_.resize(nodes_.size());
}

void Basis::climb(std::int32_t start, std::int32_t other, Side& side) const {
  const std::int32_t goal = position_[other];
  std::int32_t* path = side.path.data();
  std::size_t length = 0;
  for (std::int32_t node = start; static_cast<std::uint32_t>(goal - position_[node]) >=
                                  static_cast<std::uint32_t>(nodes_[node].size);
       node = nodes_[node].parent) {
    path[length++] = node;
  }
  // The graph is bipartite, so the flows along a path fall and rise by turns.
  std::int64_t slack = std::numeric_limits<std::int64_t>::max();
  std::size_t tightest = 0;
  for (std::size_t k = 0; k < length; k += 2) {
    const std::int64_t flow = nodes_[path[k]].flow;
    tightest = flow < slack ? k : tightest;
    slack = std::min(slack, flow);
  }
  side.length = length;
  side.slack = slack;
  side.tightest = tightest;
}

std::span<const std::int32_t> Basis::pivot(std::int32_t source, std::int32_t target) {
  climb(source, target, source_side_);
  climb(target, source, target_side_);
  const bool cut_source_side = source_side_.slack < target_side_.slack;
  const Side& cut = cut_source_side ? source_side_ : target_side_;
  const Side& kept = cut_source_side ? target_side_ : source_side_;
  const std::int32_t moved = nodes_[cut.path[cut.tightest]].size;

  std::int64_t change = -cut.slack;
  for (std::size_t k = 0; k < kept.length; ++k, change = -change) {
    nodes_[kept.path[k]].flow += change;
    nodes_[kept.path[k]].size += moved;
  }
  change = -cut.slack;
  for (std::size_t k = 0; k < cut.length; ++k, change = -change) {
    nodes_[cut.path[k]].flow += change;
    nodes_[cut.path[k]].size -= k > cut.tightest ? moved : 0;
  }
  return rehang(cut, cut_source_side ? target : source, cut.slack);
}

/// Reverses the path below the emptied edge, so that its subtree hangs from `anchor`.
std::span<const std::int32_t> Basis::rehang(const Side& side, std::int32_t anchor,
                                            std::int64_t flow) {
  const std::int32_t top = side.path[side.tightest];
  const std::int32_t start = position_[top];
  const std::int32_t count = nodes_[top].size;
  std::int32_t* order = order_.data();
  std::int32_t* out = buffer_.data();

  std::int32_t inner_begin = position_[side.path[0]];
  std::int32_t inner_end = inner_begin;
  std::int32_t parent = anchor;
  for (std::size_t k = 0; k <= side.tightest; ++k) {
    Node& node = nodes_[side.path[k]];
    const std::int32_t begin = position_[side.path[k]];
    const std::int32_t end = begin + node.size;
    out = std::copy(order + begin, order + inner_begin, out);
    out = std::copy(order + inner_end, order + end, out);
    node.size = count - (inner_end - inner_begin);
    node.parent = std::exchange(parent, side.path[k]);
    std::swap(node.flow, flow);
    inner_begin = begin;
    inner_end = end;
  }

  const std::int32_t after_anchor = position_[anchor] + 1;
  const bool leftwards = after_anchor <= start;
  const std::int32_t place = leftwards ? after_anchor : after_anchor - count;
  if (leftwards) {
    std::copy_backward(order + after_anchor, order + start, order + start + count);
  } else {
    std::copy(order + start + count, order + after_anchor, order + start);
  }
  std::copy_n(buffer_.data(), count, order + place);
  std::int32_t* position = position_.data();
  for (std::int32_t k = std::min(start, place), end = std::max(start, place) + count; k < end;
       ++k) {
    position[order[k]] = k;
  }
  return {order + place, static_cast<std::size_t>(count)};
}

}  // namespace wcoreset::transport
