#include "wcoreset/metric/metric.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "wcoreset/core/errors.hpp"
#include "wcoreset/metric/match.hpp"
#include "wcoreset/metric/rounding.hpp"

namespace wcoreset {
namespace {

/// Makes the skew about as sensitive to a point's displacement as the other moments are.
constexpr double skew_weight = 0.25;

Fingerprint compute_fingerprint(const PointSet& points, std::span<const double> centroid) {
  const auto masses = points.masses();
  const double equal_mass = points.mass(0);
  double first = 0;
  double second = 0;
  double fourth = 0;
  std::vector<double> third(centroid.size());
  for (std::size_t i = 0, count = points.size(); i < count; ++i) {
    const auto point = points.point(i);
    double squared_radius = 0;
    for (std::size_t k = 0; k < centroid.size(); ++k) {
      squared_radius += (point[k] - centroid[k]) * (point[k] - centroid[k]);
    }
    const double mass = masses.empty() ? equal_mass : masses[i], term = mass * squared_radius;
    first += mass * std::sqrt(squared_radius);
    second += term;
    fourth += term * squared_radius;
    for (std::size_t k = 0; k < centroid.size(); ++k) third[k] += term * (point[k] - centroid[k]);
  }
  const double skew = std::sqrt(std::inner_product(third.begin(), third.end(), third.begin(), 0.0));
  return {.spread = std::sqrt(second),
          .tail = std::sqrt(std::sqrt(fourth)),
          .mean_radius = static_cast<float>(first),
          .skew = static_cast<float>(fourth > 0 ? skew_weight * skew / std::sqrt(fourth) : 0)};
}

}  // namespace

Shape Metric::prepare(PointSet points, double error, std::optional<double> rounding_error) const {
  Shape shape;
  shape.points = points.masses().empty() ? std::move(points) : points.without_massless_points();
  shape.error = error;
  shape.frame = shape.points.centroid();
  shape.fingerprint = compute_fingerprint(shape.points, shape.frame);
  shape.rounding_error = rounding_error
                             ? *rounding_error
                             : estimate_rounding_error(shape.points, shape.fingerprint.spread);
  shape.fingerprint.tolerance = compute_moment_tolerance(shape, get_duplicate_rounding(shape));
  describe(shape);
  return shape;
}

std::unique_ptr<MatchingMetric> metric_named(std::string_view name) {
  if (name == "rwd") return rwd_metric();
  if (name == "wasserstein") return wasserstein_metric();
  throw InputError("there is no metric '" + std::string(name) + "'; use rwd or wasserstein");
}

}  // namespace wcoreset
