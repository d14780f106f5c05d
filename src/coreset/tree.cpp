#include "wcoreset/coreset/tree.hpp"

namespace wcoreset {

Parents build_tree(const Metric& metric, std::span<const ItemPtr> centres, std::size_t width) {
  const auto root = static_cast<Slot>(centres.size());
  std::vector<std::vector<Slot>> children(centres.size() + 1);
  Parents parents(centres.size());
  for (Slot slot = 0; slot < root; ++slot) {
    Slot node = root;
    while (children[node].size() == width) {
      std::pair closest{std::numeric_limits<float>::infinity(), no_centre};
      for (const Slot child : children[node]) {
        closest = std::min(closest,
                           {metric.estimate(centres[slot]->shape, centres[child]->shape), child});
      }
      node = closest.second;
    }
    children[node].push_back(slot);
    parents[slot] = node == root ? no_centre : node;
  }
  return parents;
}

std::vector<std::vector<Slot>> children_of(const Parents& parents) {
  std::vector<std::vector<Slot>> children(parents.size() + 1);
  for (Slot slot = 0; slot < parents.size(); ++slot) {
    children[parents[slot] == no_centre ? parents.size() : parents[slot]].push_back(slot);
  }
  return children;
}

Link descend_tree(const Metric& metric, const Centres& centres,
                  const std::vector<std::vector<Slot>>& children, const Shape& shape) {
  Link best;
  for (Slot node = centres.size(); !children[node].empty();) {
    Link closest;
    for (const Slot child : children[node]) {
      const double distance = metric.certify(shape, centres[child].shape);
      if (distance < closest.distance) closest = {.centre = child, .distance = distance};
    }
    if (closest.distance <= best.distance) best = closest;
    node = closest.centre;
  }
  return best;
}

}  // namespace wcoreset
