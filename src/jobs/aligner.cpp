#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "jobs/items.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/jobs/align.hpp"

namespace wcoreset {
namespace {

constexpr double scale_tolerance = 5;
/// A scale this close to 1 is rounding error, which must not rewrite stored costs.
constexpr double unit_scale_tolerance = 1e-12;
/// The fraction of the square's side that stays free, so that rounding moves no point outside.
constexpr double square_margin = 1e-12;

Motion scaling_about_centroid(const PointSet& points, double spread) {
  Motion motion = Motion::identity(points.dimension());
  motion.from = motion.to = points.centroid();
  if (points.spread() > 0) motion.scale = spread / points.spread();
  return motion;
}

/// A motion of the plane between two sets on its first axis, as a motion of that line.
Motion on_the_line(const Motion& planar) {
  return {{planar.from[0]}, {std::copysign(1.0, planar.rotation[0])}, {planar.to[0]}};
}

/// From the normalized frame to the one in which the coreset's file stores `center`.
Motion make_denormalization(const TreeNode& center) {
  return jobs::normalization(center.stored_centroid, center.stored_spread).inverse();
}

/// A uniform scaling and translation of planar points into the square [low, high]^2.
/// @param fill whether the points are centered and span the square, or change as little as
/// possible.
Motion fit_into_square(const PointSet& points, double low, double high, bool fill) {
  Motion motion = Motion::identity(2);
  std::array<double, 2> widths{};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    double min = infinity;
    double max = -infinity;
    for (std::size_t i = 0; i < points.size(); ++i) {
      min = std::min(min, points.point(i)[axis]);
      max = std::max(max, points.point(i)[axis]);
    }
    motion.from[axis] = (min + max) / 2;
    widths[axis] = max - min;
  }
  const double side = (high - low) * (1 - square_margin);
  const double width = std::ranges::max(widths);
  if (width > 0 && side > 0 && (fill || width > side)) motion.scale = side / width;
  const double middle = (low + high) / 2;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double max_offset = fill ? 0 : std::max(0.0, side - motion.scale * widths[axis]) / 2;
    motion.to[axis] = std::clamp(motion.from[axis], middle - max_offset, middle + max_offset);
  }
  return motion;
}

}  // namespace

Aligner::Aligner(CoresetTree tree, AlignOptions options)
    : tree_(std::move(tree)), options_(options) {
  Settings settings = tree_.settings;
  settings.method = options_.greedy ? "paper" : "";
  if (options_.square) settings.comparison.metric = "wasserstein";
  metric_ = jobs::metric_for(settings);
  centres_ = Centres(jobs::centres_of(tree_, *metric_));

  Parents parents;
  for (const TreeNode& node : tree_.nodes) {
    parents.push_back(node.parent);
    smallest_spread_ = std::min(smallest_spread_, node.stored_spread);
    largest_spread_ = std::max(largest_spread_, node.stored_spread);
    typical_spread_ +=
        node.stored_spread * static_cast<double>(node.weight) / static_cast<double>(tree_.count);
  }
  children_ = children_of(parents);
  options_.normalize |= tree_.settings.comparison.normalize;
}

bool Aligner::is_out_of_scale(const PointSet& instance) const {
  if (options_.normalize) return false;
  const double spread = instance.spread();
  return spread > scale_tolerance * largest_spread_ || spread < smallest_spread_ / scale_tolerance;
}

NearestCenter Aligner::search(std::span<const Shape> queries) const {
  if (!options_.greedy) return find_nearest_center(*metric_, centres_, queries);
  NearestCenter nearest;
  double smallest = infinity;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    const Link link = descend_tree(*metric_, centres_, children_, queries[query]);
    if (link.distance >= smallest) continue;
    smallest = link.distance;
    nearest = {query, link.centre};
  }
  nearest.match =
      metric_->match(queries[nearest.query], centres_[nearest.center].shape, Effort::polished);
  return nearest;
}

Alignment Aligner::align(const PointSet& instance) const {
  if (instance.dimension() != tree_.nodes.front().points.dimension()) {
    throw InputError(fmt::format("the instance has {} dimensions, but the coreset's have {}",
                                 instance.dimension(), tree_.nodes.front().points.dimension()));
  }
  Alignment alignment = options_.square ? align_in_square(instance) : align_freely(instance);
  double& scale = alignment.motion.scale;
  if (!options_.normalize || (!options_.square && std::abs(scale - 1) < unit_scale_tolerance))
    scale = 1;
  return alignment;
}

Alignment Aligner::align_freely(const PointSet& instance) const {
  const Comparison& comparison = tree_.settings.comparison;
  Motion to_compared = Motion::identity(instance.dimension());
  if (comparison.normalize) {
    to_compared = jobs::normalization(instance.centroid(), instance.spread());
  } else if (options_.normalize) {
    to_compared = scaling_about_centroid(instance, typical_spread_);
  }
  const Shape shape =
      jobs::shape_of(jobs::moved(instance, to_compared), {.sketch = comparison.sketch}, *metric_);
  auto [query, slot, match] = search({&shape, 1});
  const TreeNode& node = tree_.nodes[slot];
  if (instance.dimension() == 1) match.motion = on_the_line(match.motion);
  if (match.motion.dimension() != instance.dimension()) {
    throw InputError("the instance's nearest centre has more dimensions than it");
  }

  Motion motion = options_.normalize ? to_compared.then(match.motion) : match.motion;
  if (comparison.normalize) motion = motion.then(make_denormalization(node));
  return {node.index, match.distance + shape.error + node.error, std::move(motion)};
}

Alignment Aligner::align_in_square(const PointSet& instance) const {
  if (instance.dimension() != 2) throw InputError("--square needs planar instances");
  const double middle = (tree_.low + tree_.high) / 2;
  const Motion into_square = options_.normalize
                                 ? fit_into_square(instance, tree_.low, tree_.high, true)
                                 : Motion::identity(2);
  std::vector<Motion> motions;
  std::vector<Shape> queries;
  for (unsigned symmetry = 0; symmetry < 8; ++symmetry) {
    const double x = (symmetry & 1U) != 0 ? -1 : 1, y = (symmetry & 2U) != 0 ? -1 : 1;
    const Motion reflection{
        {middle, middle},
        symmetry < 4 ? std::vector<double>{x, 0, 0, y} : std::vector<double>{0, x, y, 0},
        {middle, middle}};
    motions.push_back(options_.normalize ? into_square.then(reflection) : reflection);
    queries.push_back(
        jobs::shape_of(jobs::moved(instance, motions.back()), tree_.settings.comparison, *metric_));
  }
  const auto [query, slot, match] = search(queries);
  const TreeNode& node = tree_.nodes[slot];
  Alignment best{node.index, match.distance + queries[query].error + node.error, motions[query]};
  if (!tree_.settings.comparison.normalize) return best;

  // Normalized distances ignore position and scale, so take both from the center where they fit.
  const PointSet fitted = jobs::moved(instance, best.motion);
  best.motion = best.motion.then(jobs::normalization(fitted.centroid(), fitted.spread()))
                    .then(make_denormalization(node));
  best.motion = best.motion.then(
      fit_into_square(jobs::moved(instance, best.motion), tree_.low, tree_.high, false));
  return best;
}

}  // namespace wcoreset
