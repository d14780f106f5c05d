#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace wcoreset {

/// The map x -> to + scale * rotation * (x - from). Keeping both ends, instead of one translation,
/// preserves the digits of points that lie far from the origin.
struct Motion {
  std::vector<double> from;
  std::vector<double> rotation;  ///< orthogonal, row after row; may reflect
  std::vector<double> to;
  double scale = 1;

  [[nodiscard]] static Motion identity(std::size_t dimension);

  [[nodiscard]] std::size_t dimension() const { return from.size(); }
  /// Moves coordinates that are laid out point after point.
  [[nodiscard]] std::vector<double> apply(std::span<const double> coordinates) const;
  [[nodiscard]] Motion inverse() const;
  /// This motion followed by `next`.
  [[nodiscard]] Motion then(const Motion& next) const;
};

}  // namespace wcoreset
