// The solvers behind a C interface, so that Python can time and check them beside their peers.
#include <gudhi/choose_n_farthest_points.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstdint>
#include <numeric>

#include "wcoreset/metric/match.hpp"
#include "wcoreset/transport/solver.hpp"

namespace {

using namespace wcoreset;

enum Kernel : int { transport, fast_rwd, exact_rwd };

/// Planar sets of one size, one after the other.
struct Sets {
  const double* coordinates;
  const double* masses;  ///< null if equal
  std::size_t size;

  [[nodiscard]] PointSet operator[](std::size_t k) const {
    const auto part = [k](const double* all, std::size_t each) {
      return all == nullptr ? std::vector<double>()
                            : std::vector(all + k * each, all + (k + 1) * each);
    };
    return {part(coordinates, 2 * size), 2, part(masses, size)};
  }
};

double transport_distance(const PointSet& a, const PointSet& b) {
  if (a.size() < b.size()) return transport_distance(b, a);
  thread_local Cloud source;
  thread_local Cloud target;
  thread_local Plan plan;
  const auto from = a.centroid(), to = b.centroid();
  source.assign(a, from, 2);
  target.assign(b, to, 2);
  solve_transport(source, target, plan);
  return std::sqrt(plan.cost + std::pow(from[0] - to[0], 2) + std::pow(from[1] - to[1], 2));
}

}  // namespace

extern "C" {

/// Everything from the points on is done here, the sketches included.
void measure_pairs(int kernel, const Sets* a, const Sets* b, std::size_t count, double* distances) {
  const auto rwd = rwd_metric();
  for (std::size_t k = 0; k < count; ++k) {
    if (kernel == transport) {
      distances[k] = transport_distance((*a)[k], (*b)[k]);
      continue;
    }
    const Shape first = rwd->prepare((*a)[k]), second = rwd->prepare((*b)[k]);
    distances[k] = kernel == fast_rwd ? rwd->certify(first, second)
                                      : rwd->match(first, second, Effort::thorough).distance;
  }
}

/// The estimate that the sketches give for each of `rows` sets in `a` and `columns` sets in `b`.
void estimate_all(const Sets* a, std::size_t rows, const Sets* b, std::size_t columns,
                  double* estimates) {
  const auto rwd = rwd_metric();
  std::vector<Shape> shapes(columns);
  for (std::size_t j = 0; j < columns; ++j) shapes[j] = rwd->prepare((*b)[j]);
  for (std::size_t i = 0; i < rows; ++i) {
    const Shape shape = rwd->prepare((*a)[i]);
    for (const Shape& other : shapes) *estimates++ = rwd->estimate(shape, other);
  }
}

/// GUDHI's farthest-point sampling on a square matrix of distances, which its Python package lacks.
void gudhi_farthest(const double* matrix, std::size_t size, std::size_t count, std::size_t start,
                    std::size_t* chosen) {
  std::vector<std::size_t> all(size);
  std::iota(all.begin(), all.end(), 0);
  Gudhi::subsampling::choose_n_farthest_points(
      [&](std::size_t a, std::size_t b) { return matrix[a * size + b]; }, all, count, start,
      chosen);
}

/// Restricts the vector code to the k-th instruction set of this machine, the best being 0.
/// @return its name; or null, with no restriction, if there are fewer.
const char* use_target(std::size_t k) {
  hwy::SetSupportedTargetsForTest(0);
  const auto targets = hwy::SupportedAndGeneratedTargets();
  if (k >= targets.size()) return nullptr;
  hwy::SetSupportedTargetsForTest(targets[k]);
  return hwy::TargetName(targets[k]);
}
}
