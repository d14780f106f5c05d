#include "wcoreset/core/point_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "wcoreset/core/errors.hpp"

namespace wcoreset {
namespace {

void check_coordinates(std::span<const double> coordinates, std::size_t dimension) {
  if (dimension == 0 || dimension > max_dimension) {
    throw InputError(fmt::format("points have {} coordinates each; 1 to {} are supported",
                                 dimension, max_dimension));
  }
  if (coordinates.empty()) throw InputError("the instance has no points");
  if (coordinates.size() % dimension != 0) {
    throw InputError(fmt::format("{} coordinates do not make whole points in {} dimensions",
                                 coordinates.size(), dimension));
  }
  if (coordinates.size() / dimension > max_points) {
    throw InputError(fmt::format("the instance has {} points; the limit is {}",
                                 coordinates.size() / dimension, max_points));
  }
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    if (std::abs(coordinates[i]) <= max_coordinate) continue;
    throw InputError(
        fmt::format("point {} has the coordinate {}; it must be finite and within {:g}",
                    i / dimension + 1, coordinates[i], max_coordinate));
  }
}

std::vector<double> normalized(std::vector<double> masses, std::size_t count) {
  if (masses.empty()) return masses;
  if (masses.size() != count) {
    throw InputError(fmt::format("{} masses do not fit {} points", masses.size(), count));
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (masses[i] >= 0 && std::isfinite(masses[i])) continue;
    throw InputError(fmt::format("point {} has the mass {}; it must be finite and not negative",
                                 i + 1, masses[i]));
  }
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  if (total == 0 || !std::isfinite(total)) {
    throw InputError(fmt::format("the masses sum to {}", total));
  }
  if (std::ranges::adjacent_find(masses, std::not_equal_to{}) == masses.end()) return {};
  for (double& mass : masses) mass /= total;
  return masses;
}

}  // namespace

PointSet::PointSet(std::vector<double> coordinates, std::size_t dimension,
                   std::vector<double> masses)
    : coordinates_(std::move(coordinates)), dimension_(dimension) {
  check_coordinates(coordinates_, dimension_);
  coordinates_.shrink_to_fit();
  masses_ = normalized(std::move(masses), size());
}

void PointSet::check() const {
  check_coordinates(coordinates_, dimension_);
  normalized(masses_, size());
  if (!masses_.empty() && std::abs(std::reduce(masses_.begin(), masses_.end()) - 1) > 1e-9) {
    throw InputError("the masses do not sum to 1");
  }
}

std::vector<double> PointSet::centroid() const {
  const std::size_t count = size();
  const double equal_mass = mass(0);
  std::vector<double> centre(dimension_);
  for (std::size_t k = 0; k < dimension_; ++k) {
    // Summing offsets from one point keeps the digits of a set far from the origin.
    double offset = 0;
    for (std::size_t i = 0; i < count; ++i) {
      offset += (masses_.empty() ? equal_mass : masses_[i]) *
                (coordinates_[i * dimension_ + k] - coordinates_[k]);
    }
    centre[k] = coordinates_[k] + offset;
  }
  return centre;
}

double PointSet::spread() const {
  const auto centre = centroid();
  double sum = 0;
  for (std::size_t i = 0, count = size(); i < count; ++i) {
    double squared_norm = 0;
    for (std::size_t k = 0; k < dimension_; ++k) {
      const double offset = point(i)[k] - centre[k];
      squared_norm += offset * offset;
    }
    sum += masses_.empty() ? squared_norm : masses_[i] * squared_norm;
  }
  return std::sqrt(masses_.empty() ? sum * mass(0) : sum);
}

PointSet PointSet::without_massless_points() const {
  if (std::ranges::find(masses_, 0.0) == masses_.end()) return *this;
  std::vector<double> coordinates;
  std::vector<double> masses;
  for (std::size_t i = 0; i < masses_.size(); ++i) {
    if (masses_[i] == 0) continue;
    coordinates.insert(coordinates.end(), point(i).begin(), point(i).end());
    masses.push_back(masses_[i]);
  }
  return {std::move(coordinates), dimension_, std::move(masses)};
}

}  // namespace wcoreset
