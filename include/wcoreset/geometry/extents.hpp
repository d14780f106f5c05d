#pragma once

#include <string_view>
#include <vector>

#include "wcoreset/geometry/kernel.hpp"

namespace wcoreset {

enum class Figure { ball, ellipsoid, annulus };

/// @throws InputError unless `name` is "ball", "ellipsoid" or "annulus".
[[nodiscard]] Figure figure_named(std::string_view name);

/// A figure that holds every point of a set, and how far it can be from the smallest.
struct Extent {
  std::vector<double> centre;
  /// A ball's radius; an ellipsoid's semi-axes, falling; an annulus's inner and outer radius.
  std::vector<double> radii;
  std::vector<double> axes;  ///< an ellipsoid's, as unit rows
  /// The radius; the geometric mean of the semi-axes that are not 0; the annulus's width.
  double size = 0;
  double lower_bound = 0;  ///< no figure that holds the set has a smaller size
};

[[nodiscard]] constexpr KernelKind kernel_kind_for(Figure figure) {
  return figure == Figure::annulus ? KernelKind::lifted : KernelKind::subset;
}

/// Fits the figure to a kernel of the kind above, and widens it to hold the kernel's set: just
/// enough if `whole` is that set, and otherwise by as much as epsilon allows for.
[[nodiscard]] Extent enclose(Figure figure, const Kernel& kernel, PointSpan whole = {});

}  // namespace wcoreset
