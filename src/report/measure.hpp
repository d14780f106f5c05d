#pragma once

#include "report/findings.hpp"
#include "wcoreset/core/progress.hpp"

namespace wcoreset::report {

/// Centres, and what is known of the instances that will be measured against them.
struct Contender {
  Centres centres;
  /// By index, certified distances to the centres. Empty unless the centres are among the
  /// instances.
  std::vector<double> bounds;
};

struct Curves {
  std::vector<CurvePoint> points;  ///< by rising size
  Contender uniform;               ///< the uniform sample of `size`
};

/// Grows a farthest-first selection and a uniform sample to twice `size`, and notes their radii on
/// the way. The uniform sample is the one that `sample_uniformly` draws with this seed.
[[nodiscard]] Curves measure_curves(const Metric& metric, std::span<const ItemPtr> items,
                                    std::size_t size, std::uint64_t seed, Progress& progress);

/// Searches both sets of centres alike: widely for a sample of the items, and for the other items
/// until one is within `limit` or the wide search has failed. Items are in the order of their
/// indices.
[[nodiscard]] Trial hold_trial(const Metric& metric, std::span<const ItemPtr> items,
                               const Compared<Contender>& contenders, double limit,
                               std::uint64_t seed, Progress& progress);

/// Makes the uniform curve agree with the trial, whose search of the farthest instances is its own.
void reconcile(std::vector<CurvePoint>& curve, std::size_t size, const Coverage& uniform);

}  // namespace wcoreset::report
