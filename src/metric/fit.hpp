#pragma once

#include "metric/linear_algebra.hpp"
#include "wcoreset/metric/match.hpp"
#include "wcoreset/transport/solver.hpp"

namespace wcoreset::metric {

/// Raises a computed distance past its own rounding error, so that it stays an upper bound.
[[nodiscard]] inline double rounded_up(double distance) { return distance * (1 + 1e-12); }

/// The search for the rotation of one centred shape onto another; it remembers the best so far.
class Fit {
 public:
  /// Keeps references to the shapes' masses.
  void reset(const Shape& source, const Shape& target);

  /// Solves the transport at `rotation`, then replaces that by the best one for the plan found.
  /// @return the cost after both, or infinity if the transport passed the cutoff.
  double step(Matrix& rotation, const SolveOptions& options = {});

  /// Repeats steps while they gain, `steps` at most, unless the first ends near the cutoff.
  /// @return the last cost.
  double descend(Matrix& rotation, int steps, const SolveOptions& first_options = {});

  /// Solves the transport at `rotation` and leaves it in `plan`, with the source in `turned`.
  bool solve(const Matrix& rotation, const SolveOptions& options);
  /// The Procrustes half of a step, after `solve`.
  double turn_to_plan(Matrix& rotation);

  [[nodiscard]] std::size_t dimension() const { return source.dimension; }
  [[nodiscard]] double best_distance() const { return rounded_up(std::sqrt(best_cost)); }

  Cloud source;
  Cloud target;
  Cloud turned;
  Plan plan;
  double best_cost = infinity;
  Matrix best_rotation;
};

/// The match that `fit` has found between these shapes, with no lower bound.
[[nodiscard]] Match best_match(const Fit& fit, const Shape& source, const Shape& target);

}  // namespace wcoreset::metric
