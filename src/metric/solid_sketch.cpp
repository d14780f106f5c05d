#include "metric/solid_sketch.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metric/solid_sketch.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wcoreset::metric::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// By axis of the first sketch, against each direction of the second and then its reverse.
using AxisMisfits = std::array<std::array<float, 2 * direction_count>, 13>;

void compare_axes(const float* a, const float* b, AxisMisfits& misfits) {
  const hn::CappedTag<float, direction_count> tag;
  for (std::size_t to = 0; to < direction_count; to += hn::Lanes(tag)) {
    for (std::size_t from = 0; from < misfits.size(); ++from) {
      auto even = hn::Zero(tag), odd = even, odd_reversed = even;
      for (std::size_t at = 0; at < solid_sketch_size; at += 2 * direction_count) {
        const std::size_t next = at + direction_count;
        const auto gap = hn::Sub(hn::Set(tag, a[at + from]), hn::LoadU(tag, b + at + to));
        const auto mine = hn::Set(tag, a[next + from]), theirs = hn::LoadU(tag, b + next + to);
        const auto difference = hn::Sub(mine, theirs), sum = hn::Add(mine, theirs);
        even = hn::MulAdd(gap, gap, even);
        odd = hn::MulAdd(difference, difference, odd);
        odd_reversed = hn::MulAdd(sum, sum, odd_reversed);
      }
      hn::StoreU(hn::Add(even, odd), tag, &misfits[from][to]);
      hn::StoreU(hn::Add(even, odd_reversed), tag, &misfits[from][direction_count + to]);
    }
  }
}

}  // namespace wcoreset::metric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wcoreset::metric {

HWY_EXPORT(compare_axes);
using HWY_NAMESPACE::AxisMisfits;

namespace {

using Axis = std::array<int, 3>;
constexpr std::array<Axis, 13> cube_axes{{{1, 0, 0},
                                          {0, 1, 0},
                                          {0, 0, 1},
                                          {1, 1, 0},
                                          {1, -1, 0},
                                          {1, 0, 1},
                                          {1, 0, -1},
                                          {0, 1, 1},
                                          {0, 1, -1},
                                          {1, 1, 1},
                                          {1, 1, -1},
                                          {1, -1, 1},
                                          {1, -1, -1}}};
constexpr std::size_t radial = cube_axes.size();

Axis apply_symmetry(std::size_t number, const Axis& axis) {
  static constexpr std::array<std::array<std::size_t, 3>, 6> permutations{
      {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {2, 1, 0}, {1, 2, 0}, {2, 0, 1}}};
  Axis image{};
  for (std::size_t k = 0; k < 3; ++k) {
    image[permutations[number / 8][k]] = ((number >> k) & 1U) != 0 ? -axis[k] : axis[k];
  }
  return image;
}

/// By symmetry and axis, the number of the image axis, plus `direction_count` if it is reversed.
auto image_table() {
  std::array<std::array<std::uint8_t, cube_axes.size()>, cube_symmetry_count> table{};
  for (std::size_t number = 0; number < cube_symmetry_count; ++number) {
    for (std::size_t from = 0; from < cube_axes.size(); ++from) {
      const Axis image = apply_symmetry(number, cube_axes[from]);
      for (std::size_t to = 0; to < cube_axes.size(); ++to) {
        if (image == cube_axes[to]) table[number][from] = to;
        if (Axis{-image[0], -image[1], -image[2]} == cube_axes[to])
          table[number][from] = direction_count + to;
      }
    }
  }
  return table;
}

}  // namespace

void sketch_solid(const Cloud& cloud, std::span<float, solid_sketch_size> sketch) {
  std::vector<std::array<float, direction_count>> directions(
      std::min<std::size_t>(cloud.dimension, 5));
  for (std::size_t j = 0; j < cube_axes.size(); ++j) {
    const auto [x, y, z] = cube_axes[j];
    for (std::size_t k = 0; k < std::min<std::size_t>(3, cloud.dimension); ++k) {
      directions[k][j] = static_cast<float>(cube_axes[j][k] / std::sqrt(x * x + y * y + z * z));
    }
  }
  for (std::size_t k = 3; k < directions.size(); ++k) directions[k][radial + k - 2] = 1;
  thread_local Projections projections;
  project(cloud, directions, projections);
  for (std::size_t i = 0; i < cloud.size; ++i) {
    projections[i][radial] = static_cast<float>(std::sqrt(cloud.squared_norm(i)));
  }
  const Profile profile = quantile_profile(projections, cloud.masses);
  for (std::size_t order = 0; order < order_count; ++order) {
    std::ranges::copy(profile[order], &sketch[order * direction_count]);
  }
}

Signature solid_signature(SolidSketch sketch, std::span<const double> deviations) {
  Signature signature{};
  auto* out = signature.begin();
  for (std::size_t k = 0; k < 5; ++k) {
    *out++ = k < deviations.size() ? static_cast<float>(deviations[k]) : 0;
  }
  for (std::size_t order = 0; order < 6; ++order) {
    *out++ = sketch[order * direction_count + radial] / 2;
  }
  for (std::size_t order = 1; order < 8; ++order) {
    for (std::size_t k = 0; k < 3; ++k) {
      const float value = sketch[order * direction_count + k] / 2;
      *out++ = order % 2 == 0 ? value : std::abs(value);
    }
  }
  return signature;
}

std::array<float, cube_symmetry_count> solid_misfits(SolidSketch a, SolidSketch b) {
  AxisMisfits misfits;
  HWY_DYNAMIC_DISPATCH(compare_axes)(a.data(), b.data(), misfits);
  float further_axes = 0;
  for (std::size_t order = 0; order < order_count; ++order) {
    for (std::size_t at = order * direction_count + radial + 1; at % direction_count != 0; ++at) {
      further_axes += (a[at] - b[at]) * (a[at] - b[at]) / 2;
    }
  }
  static const auto images = image_table();
  std::array<float, cube_symmetry_count> totals{};
  for (std::size_t number = 0; number < cube_symmetry_count; ++number) {
    float sum = 0;
    for (std::size_t from = 0; from < cube_axes.size(); ++from) {
      sum += misfits[from][images[number][from]];
    }
    totals[number] = sum * 1.5F / cube_axes.size() + further_axes;  // 3 axes, where the plane has 2
  }
  return totals;
}

Matrix cube_symmetry(std::size_t number, std::size_t d) {
  Matrix corner(9);
  for (std::size_t column = 0; column < 3; ++column) {
    const Axis image = apply_symmetry(number, cube_axes[column]);
    for (std::size_t row = 0; row < 3; ++row) corner[row * 3 + column] = image[row];
  }
  return padded(corner, 3, d);
}

}  // namespace wcoreset::metric
#endif
