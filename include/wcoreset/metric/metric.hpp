#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "wcoreset/core/point_set.hpp"

namespace wcoreset {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Instances that are close have signatures that are close in the Euclidean sense.
using Signature = std::array<float, 32>;

/// Moments of the offsets from the centroid, which no rigid motion changes. All are lengths.
struct Fingerprint {
  double spread = 0;  ///< the root mean square: the instance's size
  double tail = 0;    ///< the same with fourth powers
  float mean_radius = 0;
  float skew = 0;       ///< from the mean offset, weighted by the squared radius
  float tolerance = 0;  ///< how far the rounding of the coordinates may have moved each moment

  /// True for congruent instances, also after rounding, and seldom otherwise.
  [[nodiscard]] bool matches(const Fingerprint& other) const {
    const double limit = double{tolerance} + other.tolerance;
    return std::abs(tail - other.tail) <= limit && std::abs(spread - other.spread) <= limit &&
           std::abs(mean_radius - other.mean_radius) <= limit &&
           std::abs(skew - other.skew) <= limit;
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & spread & tail & mean_radius & skew & tolerance;
  }
};

/// An instance with what its metric has computed to compare it quickly.
struct Shape {
  PointSet points;   ///< all of positive mass
  double error = 0;  ///< the distance from the instance to `points`, if they are only a cover of it
  double rounding_error = 0;  ///< see `estimate_rounding_error`
  std::vector<double> frame;  ///< the centroid, then whatever axes the metric adds
  Fingerprint fingerprint;
  std::vector<float> sketch;
  std::vector<std::int16_t> compact_sketch;  ///< for a metric that needs no more digits
  Signature signature{};  ///< last, since a search need not fetch it with the rest

  [[nodiscard]] std::span<const double> centroid() const {
    return std::span(frame).first(points.dimension());
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & points & error & rounding_error & frame & fingerprint & signature & sketch &
        compact_sketch;
  }
};

/// A distance between instances, and two cheaper guides to it: signatures and estimates. Guides
/// only choose which pairs are solved, so a poor one costs time or size but never the guarantee.
/// To bring your own metric, override `distance`. All members are called from several threads.
class Metric {
 public:
  virtual ~Metric() = default;

  /// @param rounding_error that of the instance, if `points` are scaled or a cover. By default it
  /// is estimated from `points`.
  [[nodiscard]] Shape prepare(PointSet points, double error = 0,
                              std::optional<double> rounding_error = {}) const;

  /// An upper bound on the distance between the instances that two shapes stand for.
  /// May be infinite where it would exceed `cutoff`.
  [[nodiscard]] double certify(const Shape& a, const Shape& b, double cutoff = infinity) const {
    const double errors = a.error + b.error;
    return cutoff < errors ? infinity : distance(a, b, cutoff - errors) + errors;
  }

  /// An upper bound on the distance between the shapes' points; may be infinite beyond `cutoff`.
  [[nodiscard]] virtual double distance(const Shape& a, const Shape& b, double cutoff) const = 0;
  /// A cheap number on the scale of the distance that tends to rise with it.
  [[nodiscard]] virtual float estimate(const Shape& a, const Shape& b) const {
    return static_cast<float>(distance(a, b, infinity));
  }
  /// If not, every centre is estimated.
  [[nodiscard]] virtual bool has_signatures() const { return false; }

 protected:
  /// Fills in the signature and the sketch, and may extend the frame.
  virtual void describe(Shape& /*shape*/) const {}
};

}  // namespace wcoreset
