#include "jobs/instance_identity.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wcoreset::jobs {
namespace {

// Lengths are fractions of the RMS radius.
constexpr double embedding_tolerance = 1e-6;
constexpr double min_coordinate_tolerance = 1e-3;
/// Coarser rounding would let unrelated sets match, and sets of few points most easily.
constexpr double max_ordered_tolerance = 0.5;
constexpr double max_reordered_tolerance = 0.1;
constexpr double max_tolerance_per_point = 0.025;
/// Relative. Demands that were divided by the capacity are rounded along with the coordinates.
constexpr double exact_mass_tolerance = 1e-5;
constexpr double rounded_mass_tolerance = 2e-3;
/// Beyond one for each dimension, which can be almost degenerate.
constexpr std::size_t extra_anchor_count = 4;
/// Bounds the backtracking on highly symmetric sets that differ.
constexpr std::size_t max_search_steps = 20000;
constexpr std::size_t min_rounding_sample_size = 6;

struct Tolerance {
  double length;
  double mass;

  [[nodiscard]] bool accepts_masses(double first, double second) const {
    return std::abs(first - second) <= mass * std::max(first, second);
  }
};

double compute_distance(std::span<const double> first, std::span<const double> second) {
  double sum = 0;
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    sum += (first[axis] - second[axis]) * (first[axis] - second[axis]);
  }
  return std::sqrt(sum);
}

/// Returns the largest power of 10 or 2, up to 1, that the coordinates are multiples of, or 0. It
/// looks at the largest ones, since significant digits and float16 round those most.
double detect_rounding_step(const PointSet& points, double rms_radius) {
  std::vector<double> values(points.coordinates().begin(), points.coordinates().end());
  std::ranges::sort(values, std::greater{}, [](double value) { return std::abs(value); });
  values.resize(std::min(values.size(), std::max(min_rounding_sample_size, values.size() / 4)));
  double largest_step = 0;
  for (const double base : {10.0, 2.0}) {
    for (double factor = 1; 10 / factor > min_coordinate_tolerance * rms_radius && rms_radius > 0;
         factor *= base) {
      const auto is_multiple = [&](double value) {
        const double rounded = std::round(value * factor) / factor;
        return std::abs(rounded - value) <= 1e-14 * std::abs(value) ||
               static_cast<float>(rounded) == value;
      };
      if (std::ranges::all_of(values, is_multiple))
        largest_step = std::max(largest_step, 1 / factor);
    }
  }
  return largest_step;
}

/// A set that is centered, scaled to an RMS radius of 1 and padded to `dimension`. Masses do not
/// enter the centroid or the radius.
struct NormalizedSet {
  NormalizedSet(const PointSet& original, std::size_t dimension) {
    const PointSet unweighted = remove_masses(original);
    const std::vector<double> centroid = unweighted.centroid();
    const double rms_radius = unweighted.spread();
    const double scale = rms_radius > 0 ? 1 / rms_radius : 1;
    std::vector<double> coordinates(original.size() * dimension);
    for (std::size_t i = 0; i < original.size(); ++i) {
      for (std::size_t axis = 0; axis < centroid.size(); ++axis) {
        coordinates[i * dimension + axis] = (original.point(i)[axis] - centroid[axis]) * scale;
      }
    }
    points = {
        std::move(coordinates), dimension, {original.masses().begin(), original.masses().end()}};
    rounding_step = detect_rounding_step(original, rms_radius);
    rounding_error = rounding_step * scale * std::sqrt(static_cast<double>(centroid.size())) / 2;
  }

  PointSet points;
  double rounding_step;   ///< in the original units
  double rounding_error;  ///< the farthest that rounding has moved a point
};

/// Returns mutually distant points. A point's distances to these anchors determine its position.
std::vector<std::size_t> select_anchors(const PointSet& points) {
  std::vector<double> distances(points.size(), std::numeric_limits<double>::infinity());
  std::vector<std::size_t> anchors{0};
  while (anchors.size() < points.dimension() + extra_anchor_count) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      distances[i] =
          std::min(distances[i], compute_distance(points.point(i), points.point(anchors.back())));
    }
    anchors.push_back(std::ranges::max_element(distances) - distances.begin());
  }
  return anchors;
}

/// Returns (distance from the origin, index) of each point, in ascending order.
std::vector<std::pair<double, std::size_t>> sort_by_radius(const PointSet& points) {
  const std::vector<double> origin(points.dimension());
  std::vector<std::pair<double, std::size_t>> radii(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    radii[i] = {compute_distance(points.point(i), origin), i};
  }
  std::ranges::sort(radii);
  return radii;
}

/// Pairs the points of two normalized sets of equal size by their masses and anchor distances.
class PointMatcher {
 public:
  PointMatcher(const PointSet& first, const PointSet& second, Tolerance tolerance)
      : first_(first), second_(second), tolerance_(tolerance), anchors_(select_anchors(first)) {}

  [[nodiscard]] bool match_in_order() {
    anchor_images_ = anchors_;
    for (std::size_t i = 0; i < first_.size(); ++i) {
      if (!is_counterpart(i, i)) return false;
    }
    return true;
  }

  [[nodiscard]] bool match_in_any_order() {
    const auto is_close = [&](auto a, auto b) {
      return std::abs(a.first - b.first) <= tolerance_.length;
    };
    radii_ = sort_by_radius(second_);
    return std::ranges::equal(sort_by_radius(first_), radii_, is_close) && search_anchor_images();
  }

 private:
  [[nodiscard]] bool is_counterpart(std::size_t first_index, std::size_t second_index) const {
    for (std::size_t k = 0; k < anchor_images_.size(); ++k) {
      const double difference =
          compute_distance(first_.point(first_index), first_.point(anchors_[k])) -
          compute_distance(second_.point(second_index), second_.point(anchor_images_[k]));
      if (std::abs(difference) > tolerance_.length) return false;
    }
    return tolerance_.accepts_masses(first_.mass(first_index), second_.mass(second_index));
  }

  [[nodiscard]] std::vector<std::size_t> list_counterparts(std::size_t first_index) const {
    const double radius =
        compute_distance(first_.point(first_index), std::vector<double>(first_.dimension()));
    std::vector<std::size_t> counterparts;
    for (auto entry = std::ranges::lower_bound(
             radii_, std::pair{radius - tolerance_.length, std::size_t{0}});
         entry != radii_.end() && entry->first <= radius + tolerance_.length; ++entry) {
      if (is_counterpart(first_index, entry->second)) counterparts.push_back(entry->second);
    }
    return counterparts;
  }

  /// Whether every point of each set has a counterpart in the other.
  [[nodiscard]] bool has_all_counterparts() const {
    std::vector<bool> is_matched(second_.size());
    for (std::size_t i = 0; i < first_.size(); ++i) {
      const std::vector<std::size_t> counterparts = list_counterparts(i);
      if (counterparts.empty()) return false;
      for (const std::size_t index : counterparts) is_matched[index] = true;
    }
    return std::ranges::count(is_matched, false) == 0;
  }

  [[nodiscard]] bool search_anchor_images() {
    if (++search_step_count_ > max_search_steps) return false;
    if (anchor_images_.size() == anchors_.size()) return has_all_counterparts();
    for (const std::size_t image : list_counterparts(anchors_[anchor_images_.size()])) {
      anchor_images_.push_back(image);
      if (search_anchor_images()) return true;
      anchor_images_.pop_back();
    }
    return false;
  }

  const PointSet& first_;
  const PointSet& second_;
  Tolerance tolerance_;
  std::vector<std::size_t> anchors_;        ///< indices in `first_`
  std::vector<std::size_t> anchor_images_;  ///< their counterparts in `second_`, as far as chosen
  std::vector<std::pair<double, std::size_t>> radii_;  ///< of `second_`
  std::size_t search_step_count_ = 0;
};

/// Whether most points are identical and in the same order, so that the set was not moved.
bool share_most_points(const PointSet& first, const PointSet& second) {
  std::size_t equal_count = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    equal_count += std::ranges::equal(first.point(i), second.point(i)) ? 1 : 0;
  }
  return 2 * equal_count > first.size();
}

}  // namespace

PointSet remove_masses(const PointSet& points) {
  return {{points.coordinates().begin(), points.coordinates().end()}, points.dimension()};
}

bool is_same_instance(const PointSet& reference, const PointSet& candidate, bool allow_rounding) {
  if (reference.size() != candidate.size()) return false;
  const std::size_t dimension = std::max(reference.dimension(), candidate.dimension());
  const NormalizedSet first(reference, dimension), second(candidate, dimension);
  const bool has_same_precision = first.rounding_step == second.rounding_step;
  const bool is_edited = has_same_precision && share_most_points(reference, candidate);
  // Rounding moves both ends of a distance.
  const double rounding_error =
      allow_rounding && !is_edited ? 2 * (first.rounding_error + second.rounding_error) : 0;
  const auto point_count = static_cast<double>(reference.size());
  const auto get_tolerance = [&](double max_length) {
    const double min_length =
        allow_rounding && !is_edited ? min_coordinate_tolerance : embedding_tolerance;
    return Tolerance{
        min_length + std::min({rounding_error, max_length, max_tolerance_per_point * point_count}),
        allow_rounding && !has_same_precision ? rounded_mass_tolerance : exact_mass_tolerance};
  };
  // Within the typical distance between neighbors, any point would have a counterpart.
  const double neighbor_distance = 1 / std::sqrt(point_count);
  const Tolerance ordered = get_tolerance(max_ordered_tolerance);
  const Tolerance reordered = get_tolerance(std::min(max_reordered_tolerance, neighbor_distance));
  return PointMatcher(first.points, second.points, ordered).match_in_order() ||
         PointMatcher(first.points, second.points, reordered).match_in_any_order();
}

}  // namespace wcoreset::jobs
