// The solvers' entry points. Ties among coincident points stall the auction and make every
// augmenting path long, so such points are merged into weighted sites first.
#include <algorithm>
#include <cassert>
#include <utility>

#include "transport/masses.hpp"
#include "transport/point_solver.hpp"
#include "transport/sites.hpp"

namespace wcoreset {
namespace transport {
namespace {

// Measured break-even points for an assignment, as the ratio of site pairs to point pairs.
constexpr double max_size_ratio = 0.4;
constexpr double max_heavy_size_ratio = 0.7;  ///< if a site has at least `heavy_site_mass`
constexpr double heavy_site_mass = 0.1;

/// The dual potentials of `source`, as prices for the transposed problem.
std::vector<double> transpose_prices(const Cloud& source, const Cloud& target,
                                     std::span<const double> prices) {
  std::vector<double> transposed = best_offers(source, target, prices);
  for (double& price : transposed) price = -price;
  return transposed;
}

/// A transport problem between the sites of two clouds, with the larger set as its source.
class SiteProblem {
 public:
  SiteProblem(const Cloud& source, const Cloud& target)
      : source_(source), target_(target), is_assignment_(is_assignment(source, target)) {}

  /// Weighted sites need the simplex method, which is several times slower than an assignment.
  [[nodiscard]] bool is_faster() const {
    if (!is_assignment_) return true;
    const Cloud &source = source_.get_cloud(), &target = target_.get_cloud();
    const double size_ratio =
        static_cast<double>(source.size * target.size) /
        static_cast<double>(source.mass_denominator * target.mass_denominator);
    const auto has_heavy_site = [](const Cloud& sites) {
      return std::ranges::any_of(sites.masses, [](double mass) { return mass >= heavy_site_mass; });
    };
    return size_ratio <= (has_heavy_site(source) || has_heavy_site(target) ? max_heavy_size_ratio
                                                                           : max_size_ratio);
  }

  bool solve(Plan& plan, SolveOptions options) const {
    Plan site_plan;
    if (options.warm) site_plan.prices = merge_prices(plan.prices);
    if (!solve_points(get_larger(), get_smaller(), site_plan, options)) return false;
    if (is_transposed()) {
      for (Flow& flow : site_plan.flows) std::swap(flow.source, flow.target);
    }
    plan = {expand_flows(source_, target_, site_plan.flows), site_plan.cost,
            expand_prices(site_plan.prices)};
    return true;
  }

  void estimate_prices(std::vector<double>& prices, bool warm) const {
    std::vector<double> site_prices;
    if (warm) site_prices = merge_prices(prices);
    estimate_point_prices(get_larger(), get_smaller(), site_prices, warm);
    prices = expand_prices(site_prices);
  }

  [[nodiscard]] const Cloud& get_larger() const {
    return (is_transposed() ? target_ : source_).get_cloud();
  }
  [[nodiscard]] const Cloud& get_smaller() const {
    return (is_transposed() ? source_ : target_).get_cloud();
  }

 private:
  [[nodiscard]] bool is_transposed() const {
    return source_.get_cloud().size < target_.get_cloud().size;
  }

  [[nodiscard]] std::vector<double> merge_prices(std::span<const double> point_prices) const {
    const std::vector<double> prices = target_.merge_prices(point_prices);
    return is_transposed() ? transpose_prices(get_smaller(), get_larger(), prices) : prices;
  }

  [[nodiscard]] std::vector<double> expand_prices(std::span<const double> site_prices) const {
    if (!is_transposed()) return target_.expand_values(site_prices);
    return target_.expand_values(transpose_prices(get_larger(), get_smaller(), site_prices));
  }

  Sites source_;
  Sites target_;
  bool is_assignment_;
};

bool any_has_coincident_points(const Cloud& source, const Cloud& target) {
  return has_coincident_points(source) || has_coincident_points(target);
}

}  // namespace
}  // namespace transport

bool solve_transport(const Cloud& source, const Cloud& target, Plan& plan, SolveOptions options) {
  assert(source.dimension == target.dimension);
  assert(!options.warm || plan.prices.size() == target.size);
  if (transport::any_has_coincident_points(source, target)) {
    const transport::SiteProblem problem(source, target);
    if (problem.is_faster()) return problem.solve(plan, options);
  }
  return transport::solve_points(source, target, plan, options);
}

void rough_prices(const Cloud& source, const Cloud& target, std::vector<double>& prices,
                  bool warm) {
  if (transport::any_has_coincident_points(source, target)) {
    const transport::SiteProblem problem(source, target);
    if (problem.is_faster()) return problem.estimate_prices(prices, warm);
  }
  transport::estimate_point_prices(source, target, prices, warm);
}

double earth_movers_distance(const Cloud& source, const Cloud& target) {
  if (!transport::any_has_coincident_points(source, target))
    return transport::compute_point_emd(source, target);
  const transport::SiteProblem problem(source, target);
  return transport::compute_point_emd(problem.get_larger(), problem.get_smaller());
}

}  // namespace wcoreset
