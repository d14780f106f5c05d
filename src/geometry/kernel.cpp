#include "wcoreset/geometry/kernel.hpp"

#include <fmt/core.h>

#include <cmath>

#include "geometry/frame.hpp"
#include "geometry/outline.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset {
namespace {

constexpr std::size_t least_compression = 1U << 20U;  ///< points

void check_epsilon(double epsilon) {
  if (epsilon >= least_epsilon && epsilon <= greatest_epsilon) return;
  throw InputError(fmt::format("epsilon must be from {} to {}, not {}", least_epsilon,
                               greatest_epsilon, epsilon));
}

geometry::Box checked_box(PointSpan points, KernelKind kind) {
  if (kind == KernelKind::lifted && points.dimension >= max_kernel_dimension) {
    throw InputError(fmt::format("points have {} coordinates each; an annulus takes 1 to {}",
                                 points.dimension, max_kernel_dimension - 1));
  }
  return geometry::bounding_box(points);
}

/// Appends |x|^2 to each point. Another origin or unit would be an affine map, which changes no
/// kernel, so they are chosen to keep the most digits.
std::vector<double> lifted(PointSpan points) {
  const auto [low, high] = checked_box(points, KernelKind::lifted);
  double side = 1e-150;
  for (std::size_t k = 0; k < points.dimension; ++k) side = std::max(side, high[k] - low[k]);
  std::vector<double> coordinates;
  coordinates.reserve(points.coordinates.size() + points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    double height = 0;
    for (std::size_t k = 0; k < points.dimension; ++k) {
      coordinates.push_back(points[i][k]);
      height += std::pow((points[i][k] - low[k]) / side, 2);
    }
    coordinates.push_back(height);
  }
  return coordinates;
}

Kernel reduced(PointSpan points, KernelKind kind, geometry::OutlineOptions options,
               Progress& progress) {
  options.relaxed = kind == KernelKind::relaxed;
  auto [indices, means] =
      kind == KernelKind::lifted
          ? geometry::outline_of({lifted(points), points.dimension + 1}, options, progress)
          : geometry::outline_of(points, options, progress);
  Kernel kernel{std::move(means), points.dimension};
  for (const std::size_t index : indices) {
    kernel.coordinates.insert(kernel.coordinates.end(), points[index].begin(), points[index].end());
  }
  if (!options.relaxed) kernel.indices = std::move(indices);
  return kernel;
}

}  // namespace

Kernel epsilon_kernel(PointSpan points, double epsilon, KernelKind kind, Progress& progress) {
  check_epsilon(epsilon);
  Kernel kernel = reduced(points, kind, {1 / (1 - epsilon)}, progress);
  kernel.epsilon = epsilon;
  return kernel;
}

KernelBuilder::KernelBuilder(double epsilon, KernelKind kind, std::size_t merges)
    : epsilon_(epsilon),
      kind_(kind),
      step_(std::pow(1 - epsilon, 0.5 / static_cast<double>(merges + 1))) {
  check_epsilon(epsilon);
}

void KernelBuilder::add(PointSpan points, Progress& progress, double epsilon) {
  if (!empty() && points.dimension != dimension_) {
    throw InputError(fmt::format("points of {} coordinates cannot join points of {}",
                                 points.dimension, dimension_));
  }
  static_cast<void>(checked_box(points, kind_));
  dimension_ = points.dimension;
  inherited_ = std::max(inherited_, epsilon);
  held_.insert(held_.end(), points.coordinates.begin(), points.coordinates.end());
  if (held_.size() / dimension_ >= least_compression + 8 * settled_) compress(progress);
}

/// The hull of what is held never shrinks, so a point that one compression drops stays as near to
/// it, and errors do not add up. Two points dropped at different times may lie beyond opposite
/// sides, so each gets half of the step.
void KernelBuilder::compress(Progress& progress) {
  const KernelKind kind = kind_ == KernelKind::relaxed ? KernelKind::subset : kind_;
  const Kernel kept = reduced({held_, dimension_}, kind, {(1 + 1 / step_) / 2, settled_}, progress);
  held_.assign(kept.coordinates.begin(), kept.coordinates.end());  // the room is needed again
  settled_ = held_.size() / dimension_;
}

double KernelBuilder::spent() const { return 1 - (1 - inherited_) * (settled_ > 0 ? step_ : 1); }

Kernel KernelBuilder::part(Progress& progress) {
  compress(progress);
  return {held_, dimension_, spent()};
}

Kernel KernelBuilder::result(Progress& progress) const {
  if (empty()) throw InputError("there are no points");
  Kernel kernel = reduced({held_, dimension_}, kind_, {(1 - spent()) / (1 - epsilon_)}, progress);
  kernel.epsilon = epsilon_;
  kernel.indices.clear();
  return kernel;
}

}  // namespace wcoreset
