#include <algorithm>
#include <numbers>
#include <numeric>

#include "metric/fit.hpp"
#include "metric/profile.hpp"
#include "wcoreset/core/random.hpp"
#include "wcoreset/metric/match.hpp"

namespace wcoreset {
namespace metric {
namespace {

/// An even fan in the plane, and fixed random components along any further axes.
std::vector<std::array<float, direction_count>> fixed_directions(std::size_t d) {
  std::vector<std::array<float, direction_count>> directions(d);
  for (std::size_t j = 0; j < direction_count; ++j) {
    const double angle = std::numbers::pi * static_cast<double>(j) / direction_count;
    for (std::size_t k = 0; k < d; ++k) {
      const double sign = (random_key(k, j) & 1U) != 0 ? 1 : -1;
      directions[k][j] = static_cast<float>(k == 0   ? std::cos(angle)
                                            : k == 1 ? std::sin(angle)
                                                     : sign / std::numbers::sqrt2);
    }
  }
  return directions;
}

double squared_shift(const Shape& a, const Shape& b) {
  const auto from = a.centroid(), to = b.centroid();
  double sum = 0;
  for (std::size_t k = 0; k < std::max(from.size(), to.size()); ++k) {
    const double gap = (k < from.size() ? from[k] : 0) - (k < to.size() ? to[k] : 0);
    sum += gap * gap;
  }
  return sum;
}

/// The squared distance is that of the centroids plus the cost between the centred points.
class Wasserstein final : public MatchingMetric {
 public:
  [[nodiscard]] double distance(const Shape& a, const Shape& b, double cutoff) const override {
    thread_local Fit fit;
    const double shift = squared_shift(a, b);
    if (shift > cutoff * cutoff) return infinity;
    return solve(a, b, {.cutoff = cutoff * cutoff - shift}, fit)
               ? rounded_up(std::sqrt(shift + fit.plan.cost))
               : infinity;
  }

  [[nodiscard]] float estimate(const Shape& a, const Shape& b) const override {
    const float misfit =
        std::transform_reduce(a.sketch.begin(), a.sketch.end(), b.sketch.begin(), 0.0F, std::plus{},
                              [](float x, float y) { return (x - y) * (x - y); });
    return static_cast<float>(std::sqrt(squared_shift(a, b) + misfit / direction_count));
  }

  [[nodiscard]] bool has_signatures() const override { return true; }

  [[nodiscard]] Match match(const Shape& a, const Shape& b, Effort effort) const override {
    Fit fit;
    solve(a, b, {.precise = effort == Effort::thorough}, fit);
    const double shift = squared_shift(a, b);
    const double lowest = dual_bound(fit.source, fit.target, fit.plan.prices);
    return {rounded_up(std::sqrt(shift + fit.plan.cost)),
            std::sqrt(shift + std::clamp(lowest, 0.0, fit.plan.cost)), true,
            Motion::identity(fit.dimension())};
  }

 private:
  static bool solve(const Shape& a, const Shape& b, const SolveOptions& options, Fit& fit) {
    const bool swap = a.points.size() < b.points.size();
    fit.reset(swap ? b : a, swap ? a : b);
    return solve_transport(fit.source, fit.target, fit.plan, options);
  }

  void describe(Shape& shape) const override {
    static const auto directions = fixed_directions(max_dimension);
    const std::size_t d = shape.points.dimension();
    thread_local Cloud cloud;
    thread_local Projections projections;
    cloud.assign(shape.points, shape.centroid(), d);
    project(cloud, std::span(directions).first(d), projections);
    const Profile profile = quantile_profile(projections, cloud.masses);
    shape.sketch.reserve(order_count * direction_count);
    for (const auto& order : profile)
      shape.sketch.insert(shape.sketch.end(), order.begin(), order.end());

    // Four coordinates of the centroid, then seven orders along four directions.
    for (std::size_t k = 0; k < d; ++k) {
      shape.signature[k % 4] += static_cast<float>(shape.centroid()[k]);
    }
    for (std::size_t entry = 4; entry < shape.signature.size(); ++entry) {
      shape.signature[entry] = profile[entry / 4 - 1][entry % 4 * 4] / 2;
    }
  }
};

}  // namespace
}  // namespace metric

std::unique_ptr<MatchingMetric> wasserstein_metric() {
  return std::make_unique<metric::Wasserstein>();
}

}  // namespace wcoreset
