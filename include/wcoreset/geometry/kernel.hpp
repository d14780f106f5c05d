#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "wcoreset/core/progress.hpp"

namespace wcoreset {

inline constexpr std::size_t max_kernel_dimension = 5;
inline constexpr double least_epsilon = 1e-6;
inline constexpr double greatest_epsilon = 0.5;

/// Any number of points, one after the other, in memory that someone else owns.
struct PointSpan {
  std::span<const double> coordinates;
  std::size_t dimension = 1;

  [[nodiscard]] std::size_t size() const { return coordinates.size() / dimension; }
  [[nodiscard]] std::span<const double> operator[](std::size_t i) const {
    return coordinates.subspan(i * dimension, dimension);
  }
};

enum class KernelKind {
  subset,
  relaxed,  ///< weighted means of the points that are nearly extreme in a direction
  lifted,   ///< a subset that is a kernel of the points (x, |x|^2) too, as an annulus needs
};

/// Points within the convex hull of a set, whose width in every direction is at least 1 - epsilon
/// times the set's. A width below 1e-10 of the set's extent counts as none.
struct Kernel {
  std::vector<double> coordinates;
  std::size_t dimension = 1;
  double epsilon = 0;
  std::vector<std::size_t> indices;  ///< rising; only for a subset that was made in one call

  [[nodiscard]] PointSpan points() const { return {coordinates, dimension}; }
};

/// @throws InputError for no points, a coordinate that is not finite, more than five dimensions
/// (four if lifted), an epsilon outside the limits above, or a kernel too large to hold.
[[nodiscard]] Kernel epsilon_kernel(PointSpan points, double epsilon, KernelKind kind,
                                    Progress& progress);

/// The kernel of points that come in pieces, in memory that grows only with the kernel. Half of
/// epsilon goes to the pieces, however many there are, and half to thinning them out at the end.
class KernelBuilder {
 public:
  /// @param merges how many times in a row a `part` will be added to another builder.
  KernelBuilder(double epsilon, KernelKind kind, std::size_t merges = 0);

  /// @param epsilon that of the `part` that the points are, if they are one.
  /// @throws InputError as `epsilon_kernel` does; the points before are kept.
  void add(PointSpan points, Progress& progress, double epsilon = 0);
  [[nodiscard]] bool empty() const { return held_.empty(); }

  /// A kernel so fine that it can be merged with others.
  [[nodiscard]] Kernel part(Progress& progress);
  /// The kernel of all points so far. More may be added afterwards.
  [[nodiscard]] Kernel result(Progress& progress) const;

 private:
  void compress(Progress& progress);
  [[nodiscard]] double spent() const;

  double epsilon_;
  KernelKind kind_;
  double step_;  ///< the factor by which this builder's compressions together may narrow a width
  std::vector<double> held_;
  std::size_t dimension_ = 0;
  std::size_t settled_ = 0;  ///< the points that earlier compressions kept
  double inherited_ = 0;
};

}  // namespace wcoreset
