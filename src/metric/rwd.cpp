#include <algorithm>
#include <random>

#include "metric/congruence.hpp"
#include "metric/exact_planar.hpp"
#include "metric/fit.hpp"
#include "metric/rigid_shape.hpp"
#include "wcoreset/geometry/cover.hpp"
#include "wcoreset/metric/match.hpp"
#include "wcoreset/metric/rounding.hpp"

namespace wcoreset {
namespace metric {
namespace {

constexpr int until_converged = 50;
constexpr int solid_steps = 3;
/// Aliasing adds less than this to a planar estimate, in units of spread / sqrt(point count).
constexpr double aliasing_factor = 0.4;
constexpr std::size_t coarse_size = 200;
constexpr std::size_t coarse_threshold = 10 * coarse_size;

/// The solver wants the larger set as its source. A fixed order also makes the distance symmetric.
bool in_solving_order(const Shape& a, const Shape& b) {
  return std::pair(a.points.size(), a.fingerprint.spread) >=
         std::pair(b.points.size(), b.fingerprint.spread);
}

/// Keeps `count` points, evenly spaced in the order of their distances from the centroid, which no
/// motion changes.
void thin_out(const Cloud& cloud, std::size_t count, Cloud& thinned) {
  std::vector<std::pair<double, std::size_t>> order(cloud.size);
  for (std::size_t i = 0; i < cloud.size; ++i) order[i] = {cloud.squared_norm(i), i};
  std::ranges::sort(order);
  thinned = {count, cloud.dimension, std::vector<double>(count * cloud.dimension)};
  for (std::size_t j = 0; j < count; ++j) {
    const std::size_t i = order[(2 * j + 1) * cloud.size / (2 * count)].second;
    for (std::size_t k = 0; k < cloud.dimension; ++k)
      thinned.values[k * count + j] = cloud.at(i, k);
  }
}

class Rwd final : public MatchingMetric {
 public:
  [[nodiscard]] double distance(const Shape& a, const Shape& b, double cutoff) const override {
    if (!in_solving_order(a, b)) return distance(b, a, cutoff);
    thread_local Fit fit;
    fit_quickly(a, b, cutoff, fit);
    return fit.best_distance();
  }

  [[nodiscard]] float estimate(const Shape& a, const Shape& b) const override {
    return estimate_rwd(a, b);
  }

  [[nodiscard]] bool has_signatures() const override { return true; }

  [[nodiscard]] Match match(const Shape& a, const Shape& b, Effort effort) const override {
    if (!in_solving_order(a, b)) {
      Match back = match(b, a, effort);
      back.motion = back.motion.inverse();
      return back;
    }
    Fit fit;
    fit_quickly(a, b, infinity, fit);
    if (effort != Effort::fast) {
      Matrix rotation = fit.best_rotation;
      fit.descend(rotation, until_converged, {.warm = true});
    }
    double lower_bound = invariant_lower_bound(a, b);
    bool exact = false;
    if (effort == Effort::thorough) {
      const double bulge = thickness(a) + thickness(b);
      exact = bulge <= 1e-6 * (a.fingerprint.spread + b.fingerprint.spread);
      if (both_flat(a, b)) lower_bound = std::max(lower_bound, fit_flat(a, b, fit) - bulge);
      if (!exact) fit_from_many_frames(a, b, fit);
    }
    Match result = best_match(fit, a, b);
    result.lower_bound = std::min(lower_bound, result.distance);
    result.exact = exact;
    return result;
  }

  [[nodiscard]] std::vector<Shape> make_orientations(const Shape& a,
                                                     const Shape& b) const override {
    if (!both_flat(a, b)) return a.points.dimension() > 2 ? rotate_frames(a) : std::vector<Shape>{};
    const double aliasing = aliasing_factor * a.fingerprint.spread / std::sqrt(a.points.size());
    return estimate_rwd(a, b) < aliasing ? shift_sketch_directions(a) : std::vector<Shape>{};
  }

 private:
  void describe(Shape& shape) const override { describe_rigid(shape); }

  void fit_quickly(const Shape& a, const Shape& b, double cutoff, Fit& fit) const {
    fit.reset(a, b);
    if (a.fingerprint.matches(b.fingerprint)) {
      if (auto rotation =
              find_congruence(fit.source, fit.target, a.rounding_error + b.rounding_error)) {
        fit.step(*rotation);
        if (is_duplicate(a, b, fit.best_distance() + a.error + b.error)) return;
      }
    }
    const bool flat = both_flat(a, b);
    // In the plane the sketches' angle is as good, and prices from covers pay only later.
    if (b.points.size() >= (flat ? 2 : 1) * coarse_threshold) return fit_through_covers(a, b, fit);
    if (!flat && a.points.size() != b.points.size() && 5 * b.points.size() >= 4 * a.points.size() &&
        a.points.masses().empty() && b.points.masses().empty()) {
      return fit_through_thinning(a, b, cutoff, fit);
    }
    // A start's cost must be within this factor of the cost to beat, or turning will not save it.
    const double leeway = flat ? 1.03 : 1.2;
    // Sketches of few points rank the starts less surely, and their solves cost little.
    const bool few = a.points.size() <= 32;
    for (Matrix& rotation :
         starting_rotations(a, b, fit.dimension(), few ? 3 : 2, few ? 1.2 : 1.02)) {
      fit.descend(rotation, flat ? 1 : solid_steps,
                  {.cutoff = leeway * std::min(cutoff * cutoff, fit.best_cost)});
    }
  }

  /// Solids need several steps. With a few points of the larger left out, those are assignments,
  /// which cost a sixth of general transport; that then runs once, if at all.
  static void fit_through_thinning(const Shape& a, const Shape& b, double cutoff, Fit& fit) {
    thread_local Fit thinned;
    thin_out(fit.source, fit.target.size, thinned.source);
    thinned.target = fit.target;
    thinned.best_cost = infinity;
    Matrix rotation = starting_rotations(a, b, fit.dimension(), 1, 1).front();
    if (thinned.descend(rotation, 2, {.cutoff = 1.3 * cutoff * cutoff}) > 1.08 * cutoff * cutoff)
      return;
    fit.plan.prices = thinned.plan.prices;
    fit.step(rotation, {.warm = true});
  }

  /// Finds the rotation between small covers, whose prices also start the one large solve.
  void fit_through_covers(const Shape& a, const Shape& b, Fit& fit) const {
    const Shape coarse_a = prepare(epsilon_cover(a.points, coarse_size).points);
    const Shape coarse_b = prepare(epsilon_cover(b.points, coarse_size).points);
    Fit coarse;
    coarse.reset(coarse_a, coarse_b);
    // The covers' own error hides small turns, so they only choose among the sketches' starts.
    Matrix best;
    double best_cost = infinity;
    for (const Matrix& start : starting_rotations(a, b, fit.dimension(), 4, 1.2)) {
      Matrix rotation = start;
      const double cost = coarse.descend(rotation, both_flat(a, b) ? 1 : 10);
      if (cost >= best_cost) continue;
      best_cost = cost;
      best = both_flat(a, b) ? start : rotation;
    }
    coarse.solve(best, {});
    auto offers = best_offers(coarse.turned, coarse.target, coarse.plan.prices);
    for (double& offer : offers) offer = -offer;
    fit.plan.prices = best_offers(fit.target, coarse.turned, offers);
    for (double& price : fit.plan.prices) price = -price;
    fit.step(best, {.warm = true});
  }

  /// Solves the problem of the shapes' shadows on their best planes exactly, and tries its answer
  /// on the shapes themselves. @return a lower bound on the shadows' distance.
  static double fit_flat(const Shape& a, const Shape& b, Fit& fit) {
    const std::size_t d = fit.dimension();
    if (d == 2) return std::sqrt(search_all_turns(fit));
    Fit shadows;
    shadows.source = shadow(a, fit.source);
    shadows.target = shadow(b, fit.target);
    Matrix start = identity(2);
    shadows.step(start);
    const double lowest_cost = search_all_turns(shadows);
    Matrix rotation = between_frames(a, b, padded(shadows.best_rotation, 2, d), d);
    fit.descend(rotation, until_converged);
    return std::sqrt(lowest_cost);
  }

  /// One step from each of many starts, then on from the best of them to local optima.
  static void fit_from_many_frames(const Shape& a, const Shape& b, Fit& fit) {
    if (fit.best_distance() <= 1e-6 * a.fingerprint.spread) return;
    const std::size_t d = fit.dimension();
    const bool large = b.points.size() >= coarse_threshold;
    auto starts = starting_rotations(a, b, d, large ? 8 : 48, infinity);
    std::mt19937_64 random(d);
    for (int k = 0; k < (large ? 0 : 160); ++k) {
      starts.push_back(between_frames(a, b, draw_orthogonal(random, d), d));
    }
    std::vector<std::pair<double, Matrix>> tried;
    for (Matrix& rotation : starts) {
      const double cost = fit.descend(rotation, 2);
      tried.emplace_back(cost, std::move(rotation));
    }
    std::ranges::sort(tried);
    tried.resize(1 + tried.size() / 8);
    for (auto& [cost, rotation] : tried) fit.descend(rotation, until_converged);
  }
};

}  // namespace
}  // namespace metric

std::unique_ptr<MatchingMetric> rwd_metric() { return std::make_unique<metric::Rwd>(); }

}  // namespace wcoreset
