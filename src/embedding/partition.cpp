#include "embedding/partition.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "wcoreset/core/random.hpp"

namespace wcoreset::embedding {
namespace {

/// Adding zero turns -0 into 0.
std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value + 0.0); }

}  // namespace

bool Trace::note(std::uint64_t event) {
  if (length < least.size() && event > least[length]) return false;
  if (length == least.size() || event < least[length]) {
    least.resize(length);
    least.push_back(event);
    improved = true;
  }
  ++length;
  return true;
}

Partition::Partition(const Adjacency& graph, std::span<const double> masses)
    : graph_(graph),
      masses_(masses),
      order_(graph.size()),
      cell_of_(graph.size()),
      cell_end_(graph.size()),
      queued_(graph.size()),
      key_(graph.size()),
      touched_count_(graph.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  position_ = order_;
  cell_end_[0] = order_.size();
  enqueue(0);
  if (masses.empty()) return;
  std::ranges::transform(masses, key_.begin(), bits_of);
  touched_count_[0] = order_.size();
  split(0);
}

bool Partition::refine(Trace& trace) {
  bool least = true;
  std::size_t next = 0;
  while (next < queue_.size()) {
    const Node splitter = queue_[next++];
    queued_[splitter] = 0;
    if (!least || discrete()) continue;
    gather_neighbours(splitter);
    std::uint64_t event = splitter;
    for (const Node start : touched_cells_) event = random_key(event, split(start));
    least = trace.note(event);
  }
  queue_.clear();
  return least;
}

void Partition::single_out(Node node) {
  const Node start = cell_of_[node];
  const Node last = cell_end_[start] - 1;
  move_to(node, last);
  cut_off(start, last);
  enqueue(last);
}

void Partition::individualize_and_refine(Node node) {
  single_out(node);
  Trace trace;
  static_cast<void>(refine(trace));  // an empty trace accepts every event
}

void Partition::undo_splits_after(std::size_t count) {
  for (; splits_.size() > count; splits_.pop_back()) {
    const Node tail = splits_.back();
    const Node start = cell_of_[order_[tail - 1]];
    for (const Node node : cell(tail)) cell_of_[node] = start;
    cell_end_[start] = cell_end_[tail];
  }
}

std::uint64_t Partition::hash_arcs(Node node, std::span<const Node> numbers) {
  std::uint64_t sum = 0;
  for (std::size_t arc = graph_.starts[node]; arc < graph_.starts[node + 1]; ++arc) {
    const Node head = graph_.heads[arc];
    sum += arc_key(arc) * random_key(0, numbers.empty() ? head : numbers[head]);
  }
  work_ += 1 + graph_.neighbours(node).size();
  return sum;
}

std::uint64_t Partition::certificate() {
  std::uint64_t sum = 0;
  for (const Node node : order_) {
    const std::uint64_t mass = masses_.empty() ? 0 : bits_of(masses_[node]);
    sum += random_key(position_[node], mass + hash_arcs(node, position_));
  }
  return sum;
}

std::uint64_t Partition::arc_key(std::size_t arc) const {
  // Short enough that the sum over a node's arcs cannot wrap round to 0.
  return graph_.lengths.empty() ? 1 : random_key(0, bits_of(graph_.lengths[arc])) >> 16U | 1U;
}

void Partition::gather_neighbours(Node splitter) {
  touched_nodes_.clear();
  for (const Node node : cell(splitter)) {
    for (std::size_t arc = graph_.starts[node]; arc < graph_.starts[node + 1]; ++arc) {
      const Node head = graph_.heads[arc];
      if (key_[head] == 0) touched_nodes_.push_back(head);
      key_[head] += arc_key(arc);
    }
    work_ += 1 + graph_.neighbours(node).size();
  }
  touched_cells_.clear();
  for (const Node node : touched_nodes_) {
    const Node start = cell_of_[node];
    if (touched_count_[start]++ == 0) touched_cells_.push_back(start);
    move_to(node, cell_end_[start] - touched_count_[start]);
  }
  std::ranges::sort(touched_cells_);
}

void Partition::move_to(Node node, Node position) {
  const Node displaced = order_[position];
  std::swap(order_[position_[node]], order_[position]);
  std::swap(position_[node], position_[displaced]);
}

std::uint64_t Partition::split(Node start) {
  const Node end = cell_end_[start];
  const Node first_touched = end - std::exchange(touched_count_[start], 0);
  std::sort(order_.begin() + first_touched, order_.begin() + end,
            [&](Node a, Node b) { return key_[a] < key_[b]; });
  std::uint64_t event = start;
  for (Node at = end; at-- > first_touched;) {
    position_[order_[at]] = at;
    const std::uint64_t key = std::exchange(key_[order_[at]], 0);
    if (at > first_touched && key_[order_[at - 1]] == key) continue;
    event = random_key(event + at, key);
    if (at > start) cut_off(start, at);
  }

  // The counts in one part follow from those in the others, so the largest need not be counted.
  Node spared = start;
  for (Node part = start; part < end && queued_[start] == 0; part = cell_end_[part]) {
    if (cell(part).size() > cell(spared).size()) spared = part;
  }
  for (Node part = start; part < end; part = cell_end_[part]) {
    if (part != spared) enqueue(part);
  }
  return event;
}

void Partition::cut_off(Node start, Node tail) {
  cell_end_[tail] = std::exchange(cell_end_[start], tail);
  for (const Node node : cell(tail)) cell_of_[node] = tail;
  splits_.push_back(tail);
}

void Partition::enqueue(Node start) {
  queued_[start] = 1;
  queue_.push_back(start);
}

}  // namespace wcoreset::embedding
