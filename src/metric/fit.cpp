#include "metric/fit.hpp"

#include <algorithm>

namespace wcoreset::metric {

void Fit::reset(const Shape& source_shape, const Shape& target_shape) {
  const std::size_t d =
      std::max({source_shape.points.dimension(), target_shape.points.dimension(), std::size_t{2}});
  source.assign(source_shape.points, source_shape.centroid(), d);
  target.assign(target_shape.points, target_shape.centroid(), d);
  best_cost = infinity;
}

bool Fit::solve(const Matrix& rotation, const SolveOptions& options) {
  turned.assign_turned(source, rotation);
  return solve_transport(turned, target, plan, options);
}

double Fit::turn_to_plan(Matrix& rotation) {
  const std::size_t d = dimension();
  for (std::size_t row = 0; row < d; ++row) {
    for (std::size_t k = 0; k < d; ++k) {
      double sum = 0;
      for (const Flow& flow : plan.flows) {
        sum += flow.mass * target.at(flow.target, row) * source.at(flow.source, k);
      }
      rotation[row * d + k] = sum;
    }
  }
  rotation = nearest_orthogonal(rotation, d);
  // Measured on the moved points: a formula in the singular values would cancel near zero.
  turned.assign_turned(source, rotation);
  const double cost = transport_cost(turned, target, plan.flows);
  if (cost < best_cost) {
    best_cost = cost;
    best_rotation = rotation;
  }
  return cost;
}

double Fit::step(Matrix& rotation, const SolveOptions& options) {
  return solve(rotation, options) ? turn_to_plan(rotation) : infinity;
}

double Fit::descend(Matrix& rotation, int steps, const SolveOptions& first_options) {
  double cost = step(rotation, first_options);
  if (cost > 0.9 * first_options.cutoff) return cost;
  while (--steps > 0 && cost < plan.cost * (1 - 1e-9)) cost = step(rotation, {.warm = true});
  return cost;
}

Match best_match(const Fit& fit, const Shape& source, const Shape& target) {
  Motion motion{{source.centroid().begin(), source.centroid().end()},
                fit.best_rotation,
                {target.centroid().begin(), target.centroid().end()}};
  motion.from.resize(fit.dimension());
  motion.to.resize(fit.dimension());
  return {.distance = fit.best_distance(), .motion = std::move(motion)};
}

}  // namespace wcoreset::metric
