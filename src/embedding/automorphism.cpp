#include "embedding/automorphism.hpp"

#include <algorithm>
#include <numeric>

#include "wcoreset/core/random.hpp"

namespace wcoreset::embedding {

AutomorphismFinder::AutomorphismFinder(std::size_t node_count) : images_(node_count) {
  std::iota(images_.begin(), images_.end(), 0);
}

bool AutomorphismFinder::find_mapping(Partition& source, Partition& target,
                                      std::size_t common_split_count) {
  touched_.clear();
  collected_split_count_ = common_split_count;
  if (!collect_splits(source, target)) return false;
  // Individualize until the partitions differ only in cells of one node. `touched_` grows.
  for (std::size_t index = 0; index < touched_.size();) {
    const Node node = touched_[index++];
    const Node cell = source.get_cell_index(node);
    if (cell == target.get_cell_index(node) || source.cell(cell).size() == 1) continue;
    const Node image = choose_image(cell, source, target);
    source.individualize_and_refine(node);
    target.individualize_and_refine(image);
    if (!collect_splits(source, target)) return false;
  }
  return check_mapping(source, target);
}

/// False if the new splits of the two partitions differ.
bool AutomorphismFinder::collect_splits(const Partition& source, const Partition& target) {
  const std::span<const Node> splits = source.get_splits().subspan(collected_split_count_);
  if (!std::ranges::equal(splits, target.get_splits().subspan(collected_split_count_)))
    return false;
  collected_split_count_ = source.split_count();
  for (const Node cell : splits) {
    for (const Partition* partition : {&source, &target}) {
      const std::span<const Node> nodes = partition->cell(cell);
      touched_.insert(touched_.end(), nodes.begin(), nodes.end());
      work_ += nodes.size();
    }
  }
  return true;
}

/// A node that only the target has in `cell`. Such nodes are in both lists, and either list may be
/// far longer than the other; scanning one for every node would take quadratic time.
Node AutomorphismFinder::choose_image(Node cell, const Partition& source, const Partition& target) {
  while (true) {
    for (const std::span<const Node> nodes : {target.cell(cell), std::span<const Node>(touched_)}) {
      const Node node = nodes[random_key(0, work_++) % nodes.size()];
      if (target.get_cell_index(node) == cell && source.get_cell_index(node) != cell) return node;
    }
  }
}

bool AutomorphismFinder::check_mapping(Partition& source, const Partition& target) {
  moves_.clear();
  for (const Node node : touched_) {
    const Node cell = source.get_cell_index(node);
    if (cell == target.get_cell_index(node) || images_[node] != node) continue;
    images_[node] = target.cell(cell).front();
    moves_.emplace_back(node, images_[node]);
  }
  const bool is_automorphism = std::ranges::all_of(moves_, [&](const auto& move) {
    return source.hash_arcs(move.first, images_) == source.hash_arcs(move.second, {});
  });
  for (const auto& [node, image] : moves_) images_[node] = node;
  return is_automorphism;
}

}  // namespace wcoreset::embedding
