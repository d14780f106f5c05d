#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace wcoreset {

inline constexpr std::size_t max_points = 1'000'000;
inline constexpr std::size_t max_dimension = 64;
inline constexpr double max_coordinate = 1e15;

/// A probability measure on finitely many points: what every instance becomes.
class PointSet {
 public:
  PointSet() = default;

  /// @param coordinates point after point.
  /// @param masses one per point, scaled here to sum to 1; empty for equal masses.
  /// @throws InputError for no points, a value that is not finite, a negative mass, masses that
  /// are all zero, or a size beyond the limits above.
  PointSet(std::vector<double> coordinates, std::size_t dimension, std::vector<double> masses = {});

  [[nodiscard]] std::size_t size() const { return coordinates_.size() / dimension_; }
  [[nodiscard]] std::size_t dimension() const { return dimension_; }
  [[nodiscard]] std::span<const double> coordinates() const { return coordinates_; }
  [[nodiscard]] std::span<const double> point(std::size_t i) const {
    return coordinates().subspan(i * dimension_, dimension_);
  }
  /// Empty if all masses are equal.
  [[nodiscard]] std::span<const double> masses() const { return masses_; }
  [[nodiscard]] double mass(std::size_t i) const {
    return masses_.empty() ? 1.0 / static_cast<double>(size()) : masses_[i];
  }

  [[nodiscard]] std::vector<double> centroid() const;
  /// Root mean square distance from the centroid: the size of the instance.
  [[nodiscard]] double spread() const;
  [[nodiscard]] PointSet without_massless_points() const;

  /// Repeats the constructor's checks, for a set that was read from a file by `serialize`.
  void check() const;

  bool operator==(const PointSet&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & coordinates_ & dimension_ & masses_;
  }

 private:
  std::vector<double> coordinates_;
  std::size_t dimension_ = 1;
  std::vector<double> masses_;
};

}  // namespace wcoreset
