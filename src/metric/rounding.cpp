#include "wcoreset/metric/rounding.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <numeric>

namespace wcoreset {
namespace {

// Relative to an instance's spread.
constexpr double coarsest_resolution = 0.05;
constexpr double negligible_resolution = 5e-7;
constexpr double single_precision_distance = 1e-6;
constexpr double single_precision_moment = 2e-6;
/// A coarser grid, such as the integers from 0 to 1000, is part of the problem.
constexpr double max_duplicate_rounding = 1e-3;

/// Coordinates more than this many powers of ten below the largest are not examined.
constexpr std::size_t decade_count = 3;
/// A moment averages the points' rounding errors; this is about 10 standard deviations of that.
constexpr double moment_error_factor = 3;

bool is_single_precision(double value) { return value == static_cast<float>(value); }

/// Whether `value` is a multiple of 1 / `scale`, as exactly as its type can hold one.
bool is_on_grid(double value, double scale) {
  const double precision = is_single_precision(value) ? FLT_EPSILON : 16 * DBL_EPSILON;
  return std::abs(value * scale - std::rint(value * scale)) <= precision * std::abs(value * scale);
}

/// The RMS step of the decimal grid that the coordinates lie on, which has either a fixed number of
/// decimals or a fixed number of significant digits. It is 0 if that step is negligible, and
/// nothing if it is so coarse that the grid is a lattice.
std::optional<double> find_decimal_step(std::span<const double> coordinates, double largest,
                                        double spread) {
  constexpr std::array<double, decade_count> powers{1, 10, 100};
  const double top_decade = std::pow(10.0, std::floor(std::log10(largest)));
  const double coarsest_scale =
      std::pow(10.0, -std::ceil(std::log10(coarsest_resolution * spread)));
  std::array<double, decade_count> scales{coarsest_scale, coarsest_scale, coarsest_scale};
  std::array<double, decade_count> counts{};
  for (const double value : coordinates) {
    std::size_t decade = 0;
    while (decade < decade_count && std::abs(value) * powers[decade] < top_decade) ++decade;
    if (decade == decade_count) continue;
    ++counts[decade];
    while (!is_on_grid(value, scales[decade])) {
      scales[decade] *= 10;
      if (scales[decade] * negligible_resolution * spread > powers[decade]) return 0;
    }
  }
  const double decimals_scale = std::ranges::max(scales);
  if (decimals_scale == coarsest_scale) return std::nullopt;
  double digits_scale = 0;  // of the top decade
  for (std::size_t k = 0; k < decade_count; ++k)
    digits_scale = std::max(digits_scale, scales[k] / powers[k]);
  double sum = 0;
  for (std::size_t k = 0; k < decade_count; ++k) {
    sum += counts[k] / std::pow(std::min(decimals_scale, digits_scale * powers[k]), 2);
  }
  return std::sqrt(sum / std::accumulate(counts.begin(), counts.end(), 0.0));
}

}  // namespace

double estimate_rounding_error(const PointSet& points, double spread) {
  if (spread < std::numeric_limits<float>::min()) return 0;
  const auto coordinates = points.coordinates();
  const double largest = std::transform_reduce(
      coordinates.begin(), coordinates.end(), 0.0,
      [](double a, double b) { return std::max(a, b); },
      [](double value) { return std::abs(value); });
  std::optional<double> step = find_decimal_step(coordinates, largest, spread);
  if (!step) return 0;
  if (FLT_EPSILON * largest > negligible_resolution * spread &&
      std::ranges::all_of(coordinates, is_single_precision)) {
    step = std::max(*step, FLT_EPSILON * largest);
  }
  return *step * std::sqrt(static_cast<double>(points.dimension())) / 2;
}

float compute_moment_tolerance(const Shape& shape, double rounding_error) {
  const auto masses = shape.points.masses();
  const double largest_mass = masses.empty() ? shape.points.mass(0) : std::ranges::max(masses);
  return static_cast<float>(
      std::max(single_precision_moment * shape.fingerprint.spread,
               rounding_error * std::min(1.0, moment_error_factor * std::sqrt(largest_mass))));
}

double get_duplicate_rounding(const Shape& shape) {
  const double limit = max_duplicate_rounding * (shape.fingerprint.spread + shape.error);
  return shape.rounding_error <= limit ? shape.rounding_error : 0;
}

double get_max_duplicate_distance(double spread, double cover_error) {
  return 2 * cover_error + 3 * max_duplicate_rounding * (spread + cover_error);
}

bool is_duplicate(const Shape& a, const Shape& b, double distance) {
  // This saves the cache miss of reading b.
  if (distance > get_max_duplicate_distance(a.fingerprint.spread, a.error)) return false;
  const double tolerance = single_precision_distance * (a.fingerprint.spread + a.error) +
                           get_duplicate_rounding(a) + get_duplicate_rounding(b);
  return distance - a.error - b.error <= tolerance && std::abs(a.error - b.error) <= tolerance;
}

}  // namespace wcoreset
