#include "metric/rigid_shape.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

#include "metric/planar_signature.hpp"
#include "metric/planar_sketch.hpp"
#include "metric/solid_sketch.hpp"
#include "wcoreset/metric/rounding.hpp"

// A frame is the centroid, the angle of the farthest point in the first two axes, the planar
// sketch's energy and interpolation error and, beyond two dimensions, the principal axes. A flat
// shape has the planar sketch as its compact one; a shape of more than two dimensions has the solid
// sketch.
namespace wcoreset::metric {
namespace {

constexpr double flatness = 0.01;
/// A squared estimate below this multiple of its interpolation error is computed exactly.
constexpr double refinement_factor = 2;
/// Below this fraction of the squared spread, quantization blurs a squared estimate.
constexpr double quantized_fraction = 2e-3;
/// Principal deviations within this many rounding errors of each other leave their axes arbitrary.
constexpr double tied_axes_factor = 4;
/// Times 48 symmetries, about 2,300 orthogonal maps: dense enough for a descent to reach the
/// optimum.
constexpr std::size_t frame_rotation_count = 47;
constexpr std::size_t direction_subdivisions = 8;

double frame_angle(const Shape& shape) { return shape.frame[shape.points.dimension()]; }

double planar_energy(const Shape& shape) { return shape.frame[shape.points.dimension() + 1]; }

double get_interpolation_error(const Shape& shape) {
  return shape.frame[shape.points.dimension() + 2];
}

Matrix frame_axes(const Shape& shape, std::size_t d) {
  const std::size_t own = shape.points.dimension();
  return own > 2 ? padded(std::span(shape.frame).last(own * own), own, d) : identity(d);
}

bool is_flat(const Shape& shape) { return !shape.compact_sketch.empty(); }

PlanarSketch planar_sketch(const Shape& shape) {
  return std::span(shape.compact_sketch).first<planar_sketch_size>();
}

std::array<float, solid_sketch_size> solid_sketch(const Shape& shape) {
  std::array<float, solid_sketch_size> sketch;
  if (shape.points.dimension() > 2) {
    std::ranges::copy(shape.sketch, sketch.begin());
  } else {
    Cloud cloud;
    cloud.assign(shape.points, shape.centroid(), 3);
    sketch_solid(cloud, sketch);
  }
  return sketch;
}

PrincipalAxes principal_axes_of(const Cloud& cloud) {
  const std::size_t d = cloud.dimension;
  Matrix covariance(d * d);
  for (std::size_t i = 0; i < cloud.size; ++i) {
    const double mass = cloud.mass(i);
    for (std::size_t row = 0; row < d; ++row) {
      for (std::size_t k = 0; k < d; ++k) {
        covariance[row * d + k] += mass * cloud.at(i, row) * cloud.at(i, k);
      }
    }
  }
  return principal_axes(covariance, d);
}

/// Turns the cloud into its principal axes, each pointing towards the longer tail.
PrincipalAxes turn_to_principal_axes(Cloud& cloud) {
  PrincipalAxes principal = principal_axes_of(cloud);
  const Cloud original = cloud;
  cloud.assign_turned(original, principal.axes);
  const std::size_t d = cloud.dimension;
  for (std::size_t k = 0; k < d; ++k) {
    double skew = 0;
    for (std::size_t i = 0; i < cloud.size; ++i) {
      skew += cloud.mass(i) * cloud.at(i, k) * cloud.at(i, k) * cloud.at(i, k);
    }
    if (skew >= 0) continue;
    for (double& entry : std::span(principal.axes).subspan(k * d, d)) entry = -entry;
  }
  cloud.assign_turned(original, principal.axes);
  return principal;
}

bool has_tied_axes(const PrincipalAxes& principal, double tolerance) {
  const auto are_tied = [&](double larger, double smaller) {
    return larger - smaller <= tolerance && larger > tolerance;
  };
  return std::ranges::adjacent_find(principal.deviations, are_tied) != principal.deviations.end();
}

/// `count` rotations of 3-space that differ as much as possible from each other and from the
/// identity, modulo the cube's symmetries: a farthest-first traversal of random rotations.
std::vector<Matrix> make_frame_rotations(std::size_t count) {
  constexpr std::size_t candidates_per_rotation = 16;
  std::mt19937_64 random(count);
  std::vector<Matrix> candidates(candidates_per_rotation * count);
  for (Matrix& candidate : candidates) candidate = draw_orthogonal(random, 3);
  std::vector<double> largest_traces(candidates.size());
  std::vector<Matrix> rotations;
  for (Matrix last = identity(3); rotations.size() < count; rotations.push_back(last)) {
    for (std::size_t number = 0; number < cube_symmetry_count; ++number) {
      const Matrix image = product(cube_symmetry(number, 3), last, 3);
      for (std::size_t k = 0; k < candidates.size(); ++k) {
        largest_traces[k] =
            std::max(largest_traces[k],
                     std::inner_product(image.begin(), image.end(), candidates[k].begin(), 0.0));
      }
    }
    last = candidates[std::ranges::min_element(largest_traces) - largest_traces.begin()];
  }
  return rotations;
}

double farthest_angle(const Cloud& cloud) {
  std::size_t farthest = 0;
  double largest = 0;
  for (std::size_t i = 0; i < cloud.size; ++i) {
    const double squared_radius = cloud.at(i, 0) * cloud.at(i, 0) + cloud.at(i, 1) * cloud.at(i, 1);
    farthest = squared_radius > largest ? i : farthest;
    largest = std::max(largest, squared_radius);
  }
  return std::atan2(cloud.at(farthest, 1), cloud.at(farthest, 0));
}

double squared_planar_estimate(const Shape& a, const Shape& b, double correlation) {
  const double scale_a = a.fingerprint.spread * planar_sketch_unit;
  const double scale_b = b.fingerprint.spread * planar_sketch_unit;
  return scale_a * scale_a * planar_energy(a) + scale_b * scale_b * planar_energy(b) -
         2 * scale_a * scale_b * correlation;
}

/// The error of an interpolated correlation, or 0 if it is small beside the squared estimate.
/// Few or clustered points have strong high harmonics, which the sampled angles resolve poorly, and
/// that would hide the differences between near duplicates.
double get_significant_error(const Shape& a, const Shape& b, double squared_estimate) {
  const double error = std::max(get_interpolation_error(a), get_interpolation_error(b));
  const double scale =
      2 * a.fingerprint.spread * b.fingerprint.spread * planar_sketch_unit * planar_sketch_unit;
  return squared_estimate < refinement_factor * error * scale ? error : 0;
}

/// An estimate of the squared RWD of two flat shapes.
double estimate_planar_cost(const Shape& a, const Shape& b) {
  const PlanarSketch sketch_a = planar_sketch(a), sketch_b = planar_sketch(b);
  double squared = squared_planar_estimate(a, b, best_correlation(sketch_a, sketch_b));
  if (const double error = get_significant_error(a, b, squared); error > 0) {
    squared = squared_planar_estimate(a, b, refine_best_correlation(sketch_a, sketch_b, error));
  }
  const double squared_spread = a.fingerprint.spread * b.fingerprint.spread;
  if (squared >= quantized_fraction * squared_spread) return squared;
  const double lower_bound = squared_magnitude_distance(a.signature, b.signature);
  return std::clamp(squared, lower_bound, 100 * lower_bound);
}

/// Pairs of a distance from the centroid and a mass, rising.
std::vector<std::pair<double, double>> radii(const Cloud& cloud) {
  std::vector<std::pair<double, double>> result(cloud.size);
  for (std::size_t i = 0; i < cloud.size; ++i) {
    result[i] = {std::sqrt(cloud.squared_norm(i)), cloud.mass(i)};
  }
  std::ranges::sort(result);
  return result;
}

double radial_cost(const Cloud& a, const Cloud& b) {
  auto left = radii(a), right = radii(b);
  double cost = 0;
  for (auto i = left.begin(), j = right.begin(); i != left.end() && j != right.end();) {
    const double mass = std::min(i->second, j->second);
    cost += mass * (i->first - j->first) * (i->first - j->first);
    i->second -= mass;
    j->second -= mass;
    if (i->second == 0) ++i;
    if (j->second == 0) ++j;
  }
  return cost;
}

}  // namespace

void describe_rigid(Shape& shape) {
  const std::size_t d = shape.points.dimension();
  const double spread = shape.fingerprint.spread;
  thread_local Cloud cloud;
  cloud.assign(shape.points, shape.centroid(), std::max<std::size_t>(d, 2));
  const PrincipalAxes principal = d > 2 ? turn_to_principal_axes(cloud) : PrincipalAxes{};
  const double angle = farthest_angle(cloud);
  PlanarFacts planar{};
  if (d > 2) {
    shape.sketch.resize(solid_sketch_size);
    const auto sketch = std::span(shape.sketch).first<solid_sketch_size>();
    sketch_solid(cloud, sketch);
    shape.signature = solid_signature(sketch, principal.deviations);
    // Then only the fingerprint leads to a rounded copy, however coarse its rounding.
    if (has_tied_axes(principal, tied_axes_factor * shape.rounding_error)) {
      shape.fingerprint.tolerance = compute_moment_tolerance(shape, shape.rounding_error);
    }
  }
  if (d <= 2 || principal.deviations[2] <= flatness * spread) {
    shape.compact_sketch.resize(planar_sketch_size);
    planar = sketch_plane(cloud, angle, spread,
                          std::span(shape.compact_sketch).first<planar_sketch_size>());
    shape.signature = planar.signature;
  }
  shape.frame.insert(shape.frame.end(), {angle, planar.energy, planar.interpolation_error});
  shape.frame.insert(shape.frame.end(), principal.axes.begin(), principal.axes.end());
}

std::vector<Shape> shift_sketch_directions(const Shape& shape) {
  const std::size_t d = shape.points.dimension();
  Cloud centered;
  centered.assign(shape.points, shape.centroid(), std::max<std::size_t>(d, 2));
  const Cloud planar = shadow(shape, centered);
  std::vector<Shape> shapes(direction_subdivisions - 1, shape);
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    const double shift =
        std::numbers::pi * static_cast<double>(k + 1) / (direction_count * direction_subdivisions);
    const double angle = frame_angle(shape) + shift;
    const PlanarFacts facts =
        sketch_plane(planar, angle, shape.fingerprint.spread,
                     std::span(shapes[k].compact_sketch).first<planar_sketch_size>());
    std::ranges::copy(std::array{angle, facts.energy, facts.interpolation_error},
                      &shapes[k].frame[d]);
    shapes[k].signature = facts.signature;
  }
  return shapes;
}

std::vector<Shape> rotate_frames(const Shape& shape) {
  static const std::vector<Matrix> rotations = make_frame_rotations(frame_rotation_count);
  const std::size_t d = shape.points.dimension();
  Cloud centered;
  Cloud rotated;
  centered.assign(shape.points, shape.centroid(), d);
  std::vector<Shape> shapes(rotations.size(), shape);
  for (std::size_t k = 0; k < rotations.size(); ++k) {
    const Matrix axes = product(padded(rotations[k], 3, d), frame_axes(shape, d), d);
    std::ranges::copy_backward(axes, shapes[k].frame.end());
    rotated.assign_turned(centered, axes);
    sketch_solid(rotated, std::span(shapes[k].sketch).first<solid_sketch_size>());
    shapes[k].compact_sketch.clear();
  }
  return shapes;
}

Cloud shadow(const Shape& shape, const Cloud& centred) {
  Cloud turned;
  turned.assign_turned(centred, frame_axes(shape, centred.dimension));
  turned.dimension = 2;
  turned.values.resize(2 * turned.size);
  return turned;
}

double thickness(const Shape& shape) {
  const std::size_t d = shape.points.dimension();
  if (d <= 2) return 0;
  Cloud centred;
  Cloud turned;
  centred.assign(shape.points, shape.centroid(), d);
  turned.assign_turned(centred, frame_axes(shape, d));
  double sum = 0;
  for (std::size_t k = 2; k < d; ++k) {
    for (std::size_t i = 0; i < turned.size; ++i) {
      sum += turned.mass(i) * turned.at(i, k) * turned.at(i, k);
    }
  }
  return std::sqrt(sum);
}

bool both_flat(const Shape& a, const Shape& b) { return is_flat(a) && is_flat(b); }

float estimate_rwd(const Shape& a, const Shape& b) {
  double squared = 0;
  if (both_flat(a, b)) {
    squared = estimate_planar_cost(a, b);
  } else {
    squared = std::ranges::min(solid_misfits(solid_sketch(a), solid_sketch(b)));
  }
  // Copies whose frames tie have different sketches, yet must be tried first.
  const double discount = a.fingerprint.matches(b.fingerprint) ? 1e-3 : 1;
  return static_cast<float>(discount * std::sqrt(std::max(squared, 0.0)));
}

Matrix between_frames(const Shape& a, const Shape& b, const Matrix& between, std::size_t d) {
  if (d == 2) return between;
  return product(transposed(frame_axes(b, d), d), product(between, frame_axes(a, d), d), d);
}

std::vector<Matrix> starting_rotations(const Shape& a, const Shape& b, std::size_t d,
                                       std::size_t count, double tolerance) {
  std::vector<Matrix> rotations;
  if (both_flat(a, b)) {
    auto turns = promising_turns(planar_sketch(a), planar_sketch(b), 0);
    if (const double error =
            get_significant_error(a, b, squared_planar_estimate(a, b, turns[0].correlation));
        error > 0) {
      turns = promising_turns(planar_sketch(a), planar_sketch(b), error);
    }
    const double limit = tolerance * std::abs(squared_planar_estimate(a, b, turns[0].correlation));
    for (const auto& [correlation, angle, mirror] : turns) {
      if (rotations.size() == count) break;
      if (!rotations.empty() && squared_planar_estimate(a, b, correlation) > limit) break;
      const double total = frame_angle(b) + angle + (mirror ? frame_angle(a) : -frame_angle(a));
      rotations.push_back(between_frames(a, b, planar_turn(total, mirror, d), d));
    }
    return rotations;
  }
  const auto misfits = solid_misfits(solid_sketch(a), solid_sketch(b));
  std::array<std::size_t, cube_symmetry_count> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t number) { return misfits[number]; });
  for (const std::size_t number : std::span(order).first(std::min(count, order.size()))) {
    if (!rotations.empty() && misfits[number] > tolerance * std::abs(misfits[order[0]])) break;
    rotations.push_back(between_frames(a, b, cube_symmetry(number, d), d));
  }
  return rotations;
}

double invariant_lower_bound(const Shape& a, const Shape& b) {
  const std::size_t d = std::max(a.points.dimension(), b.points.dimension());
  Cloud first;
  Cloud second;
  first.assign(a.points, a.centroid(), d);
  second.assign(b.points, b.centroid(), d);
  const auto wide = principal_axes_of(first).deviations;
  const auto other = principal_axes_of(second).deviations;
  double deviation_cost = 0;
  for (std::size_t k = 0; k < d; ++k) deviation_cost += (wide[k] - other[k]) * (wide[k] - other[k]);
  // The root of a variance near zero has only half the digits.
  const double rounding = 1e-7 * (a.fingerprint.spread + b.fingerprint.spread);
  return std::max(0.0, std::sqrt(std::max(deviation_cost, radial_cost(first, second))) - rounding);
}

}  // namespace wcoreset::metric
