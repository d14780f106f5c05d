#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "wcoreset/transport/cloud.hpp"

namespace wcoreset {

struct Flow {
  std::uint32_t source;
  std::uint32_t target;
  double mass;
};

struct Plan {
  std::vector<Flow> flows;
  double cost = 0;  ///< mean squared length of the flows
  /// The dual solution: each source ships only to targets of least squared distance plus price.
  std::vector<double> prices;
};

struct SolveOptions {
  /// Give up once the cost is known to exceed this.
  double cutoff = std::numeric_limits<double>::infinity();
  /// Start from the prices in the plan, such as those of a nearby problem with the same target.
  bool warm = false;
  /// Those prices are for this very problem and nearly optimal, so no auction need refine them.
  bool refined = false;
  /// Compute in double precision throughout.
  bool precise = false;
};

/// Optimal transport under squared Euclidean cost, for any sizes and masses, in linear memory.
/// Both clouds must have the same dimension and should be centred; it is fastest if the source is
/// the larger one. The root of the cost is optimal to about 1e-7 of the clouds' size, and is
/// recomputed in double precision if it is so small that this matters.
/// @return false if it gave up at the cutoff; the plan is then unspecified.
bool solve_transport(const Cloud& source, const Cloud& target, Plan& plan,
                     SolveOptions options = {});

/// Prices near the optimal ones, for a fraction of a solve: an auction between equal-mass samples.
/// @param warm whether `prices` comes with a guess.
void rough_prices(const Cloud& source, const Cloud& target, std::vector<double>& prices,
                  bool warm = false);

/// The 1-Wasserstein distance, to about 1e-7 of the clouds' size.
[[nodiscard]] double earth_movers_distance(const Cloud& source, const Cloud& target);

[[nodiscard]] double transport_cost(const Cloud& source, const Cloud& target,
                                    std::span<const Flow> flows);

/// For each source, the least squared distance plus price over all targets, in double precision.
[[nodiscard]] std::vector<double> best_offers(const Cloud& source, const Cloud& target,
                                              std::span<const double> prices);

/// A lower bound on the optimal cost that holds for any prices and is tight for optimal ones.
[[nodiscard]] double dual_bound(const Cloud& source, const Cloud& target,
                                std::span<const double> prices);

}  // namespace wcoreset
