#include "metric/exact_planar.hpp"

#include <algorithm>
#include <memory>
#include <numbers>
#include <queue>

// For one coupling, the cost at the angle t is E - 2 Re(z exp(-it)), where E is the sum of the
// squared sizes and z a complex number. The z of all couplings fill a convex polygon, and the RWD
// belongs to its farthest point. The dual bound of a solve at one angle is a line that the polygon
// lies behind, so between two solved angles no z is farther than where their lines cross.
namespace wcoreset::metric {
namespace {

struct Line {
  double angle;
  double height;
  std::shared_ptr<const std::vector<double>> prices;
};

struct Wedge {
  double reach;  ///< no z between the lines' angles is farther from the origin
  bool mirror;
  Line low;
  Line high;

  bool operator<(const Wedge& other) const { return reach < other.reach; }
};

Wedge wedge_between(const Line& low, const Line& high, bool mirror) {
  const double half = (high.angle - low.angle) / 2;
  const double along = (low.height + high.height) / (2 * std::cos(half));
  const double across = (high.height - low.height) / (2 * std::sin(half));
  const bool cross_inside = std::abs(std::atan2(across, along)) <= half;
  return {cross_inside ? std::hypot(along, across) : std::max(low.height, high.height), mirror, low,
          high};
}

/// Where to solve next. Each line rules out an arc of the circle through the best z; the rest of
/// the wedge is shared evenly among as few more arcs of that length as it needs.
double split_angle(const Wedge& wedge, double best_reach) {
  const auto half_arc = [&](const Line& line) {
    return std::acos(std::clamp(line.height / best_reach, 0.0, 1.0));
  };
  const double width = wedge.high.angle - wedge.low.angle;
  const double start = half_arc(wedge.low);
  const double open = width - start - half_arc(wedge.high);
  const double arcs = std::clamp(std::ceil(open / (0.9 * (width - open) + 1e-300)), 1.0, 5.0);
  const double offset = start + open * (std::floor(arcs / 2) + 0.5) / arcs;
  return wedge.low.angle + std::clamp(offset, 0.1 * width, 0.9 * width);
}

void interpolate_prices(const Wedge& wedge, double angle, std::vector<double>& prices) {
  const double share = (angle - wedge.low.angle) / (wedge.high.angle - wedge.low.angle);
  std::ranges::transform(*wedge.low.prices, *wedge.high.prices, prices.begin(),
                         [share](double low, double high) { return low + share * (high - low); });
}

double mean_squared_norm(const Cloud& cloud) {
  double sum = 0;
  for (std::size_t i = 0; i < cloud.size; ++i) sum += cloud.mass(i) * cloud.squared_norm(i);
  return sum;
}

class TurnSearch {
 public:
  explicit TurnSearch(Fit& fit)
      : fit_(fit),
        energy_(mean_squared_norm(fit.source) + mean_squared_norm(fit.target)),
        rounding_(4e-15 * energy_) {}

  double run() {
    if (fit_.best_cost <= rounding_) return 0;
    for (const bool mirror : {false, true}) {
      const Line first = solve(0, mirror);
      Line low = first;
      for (int k = 1; k <= first_angles; ++k) {
        const double angle = 2 * std::numbers::pi * k / first_angles;
        const Line high =
            k < first_angles ? solve(angle, mirror) : Line{angle, first.height, first.prices};
        wedges_.push(wedge_between(low, high, mirror));
        low = high;
      }
    }
    while (bound() < fit_.best_cost * (1 - 1e-9) - 10 * rounding_ &&
           wedges_.top().high.angle - wedges_.top().low.angle > narrowest) {
      const Wedge wedge = wedges_.top();
      wedges_.pop();
      const Line middle =
          solve(split_angle(wedge, (energy_ - fit_.best_cost) / 2), wedge.mirror, &wedge);
      wedges_.push(wedge_between(wedge.low, middle, wedge.mirror));
      wedges_.push(wedge_between(middle, wedge.high, wedge.mirror));
    }
    return std::clamp(bound() - rounding_, 0.0, fit_.best_cost);
  }

 private:
  static constexpr int first_angles = 4;
  static constexpr double narrowest = 1e-9;

  [[nodiscard]] double bound() const { return energy_ - 2 * wedges_.top().reach; }

  /// Rough prices are enough far from the optimum. Nearer to it the problem is solved, and where
  /// the slack of single precision would keep the bounds from meeting, solved again in double.
  Line solve(double angle, bool mirror, const Wedge* around = nullptr) {
    Matrix rotation = planar_turn(angle, mirror, 2);
    Plan& plan = fit_.plan;
    fit_.turned.assign_turned(fit_.source, rotation);
    const bool warm = around != nullptr && around->high.angle - around->low.angle < 1;
    if (warm) interpolate_prices(*around, angle, plan.prices);
    rough_prices(fit_.turned, fit_.target, plan.prices, warm);
    double lowest = dual_bound(fit_.turned, fit_.target, plan.prices);
    for (const bool precise : {false, true}) {
      if (lowest > fit_.best_cost * (precise ? 1.0005 : 1.04)) break;
      fit_.solve(rotation, {.warm = true, .refined = true, .precise = precise});
      lowest = dual_bound(fit_.turned, fit_.target, plan.prices);
      Matrix improved = rotation;
      fit_.turn_to_plan(improved);
    }
    return {angle, (energy_ - lowest) / 2, std::make_shared<std::vector<double>>(plan.prices)};
  }

  Fit& fit_;
  double energy_;
  double rounding_;
  std::priority_queue<Wedge> wedges_;
};

}  // namespace

double search_all_turns(Fit& fit) { return TurnSearch(fit).run(); }

}  // namespace wcoreset::metric
