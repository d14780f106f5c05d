#pragma once

#include <span>
#include <vector>

#include "metric/profile.hpp"
#include "wcoreset/metric/metric.hpp"

namespace wcoreset::metric {

/// The angular harmonics of a planar profile: for each order, 8 real parts and 8 imaginary ones
/// (even orders have only the even harmonics, odd orders the odd). A turn only shifts their phases,
/// so one product compares two sketches at every angle. Sixteen bits halve the memory and traffic.
inline constexpr std::size_t planar_sketch_size = order_count * direction_count;
using PlanarSketch = std::span<const std::int16_t, planar_sketch_size>;

/// The value of 1 in a sketch, as a share of the instance's spread.
inline constexpr double planar_sketch_unit = 1.0 / 8192;

struct PlanarFacts {
  double energy;  ///< the sketch's sum of squares
  /// The error of `best_correlation` of the sketch with itself, whose peak is midway between
  /// samples.
  double interpolation_error;
  Signature signature;
};

/// Sketches the first two axes of a centred cloud. Directions count from `angle`.
[[nodiscard]] PlanarFacts sketch_plane(const Cloud& cloud, double angle, double spread,
                                       std::span<std::int16_t, planar_sketch_size> sketch);

/// The largest inner product of two sketches over all turns and reflections of the first.
[[nodiscard]] float best_correlation(PlanarSketch a, PlanarSketch b);

/// The same without the error of interpolating between angles, at several times the cost.
[[nodiscard]] double refine_best_correlation(PlanarSketch a, PlanarSketch b,
                                             double interpolation_error);

struct Turn {
  double correlation;
  double angle;
  bool mirror;
};

/// The local maxima of that inner product, best first.
/// @param interpolation_error those within this of the best are computed exactly; 0 for none.
[[nodiscard]] std::vector<Turn> promising_turns(PlanarSketch a, PlanarSketch b,
                                                double interpolation_error);

}  // namespace wcoreset::metric
