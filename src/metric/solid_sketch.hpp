#pragma once

#include <span>
#include <vector>

#include "metric/linear_algebra.hpp"
#include "metric/profile.hpp"
#include "wcoreset/metric/metric.hpp"

namespace wcoreset::metric {

/// The profile along the 13 symmetry axes of a cube set in the first three principal axes, of the
/// distances from the centroid, and along the next two principal axes.
/// The cube's 48 symmetries only permute and reverse the 13, so all are compared at once.
inline constexpr std::size_t solid_sketch_size = order_count * direction_count;
using SolidSketch = std::span<const float, solid_sketch_size>;

/// Sketches a cloud that is given in its principal axes.
void sketch_solid(const Cloud& cloud, std::span<float, solid_sketch_size> sketch);

[[nodiscard]] Signature solid_signature(SolidSketch sketch, std::span<const double> deviations);

inline constexpr std::size_t cube_symmetry_count = 48;

/// For each symmetry applied to the first shape, an estimate of the squared distance.
[[nodiscard]] std::array<float, cube_symmetry_count> solid_misfits(SolidSketch a, SolidSketch b);

[[nodiscard]] Matrix cube_symmetry(std::size_t number, std::size_t d);

}  // namespace wcoreset::metric
