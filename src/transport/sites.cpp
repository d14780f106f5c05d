#include "transport/sites.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "transport/masses.hpp"

namespace wcoreset::transport {
namespace {

constexpr std::uint64_t hash_multiplier = 0x9e3779b97f4a7c15;
constexpr std::uint32_t no_point = std::numeric_limits<std::uint32_t>::max();
constexpr int exact_integer_bits = std::numeric_limits<double>::digits - 1;
/// In units of the square root of the size. Sites of k points each then give 2 (k - 1) collisions.
constexpr double sample_factor = 2;

/// An open-addressing hash set of points, keyed by their coordinates.
class PointTable {
 public:
  PointTable(const Cloud& cloud, std::size_t capacity, std::vector<std::uint32_t>& storage)
      : cloud_(cloud), shift_(std::countl_zero(std::uint64_t{4} * capacity)), entries_(storage) {
    entries_.assign(std::size_t{1} << (64 - shift_), no_point);
  }

  /// @return the first inserted point at the same location, which may be `point` itself.
  std::uint32_t insert(std::uint32_t point) {
    std::uint64_t hash = 0;
    for (std::size_t k = 0; k < cloud_.dimension; ++k) {
      // Adding 0 turns -0 into +0.
      hash = (std::rotl(hash, 32) ^ std::bit_cast<std::uint64_t>(cloud_.at(point, k) + 0.0)) *
             hash_multiplier;
    }
    for (std::size_t index = hash >> shift_;; index = (index + 1) & (entries_.size() - 1)) {
      std::uint32_t& entry = entries_[index];
      if (entry == no_point) return entry = point;
      if (squared_distance(cloud_, entry, cloud_, point) == 0) return entry;
    }
  }

 private:
  const Cloud& cloud_;
  int shift_;
  std::vector<std::uint32_t>& entries_;
};

}  // namespace

bool has_coincident_points(const Cloud& cloud) {
  thread_local std::vector<std::uint32_t> storage;
  const auto sample_size = static_cast<std::size_t>(sample_factor * std::sqrt(cloud.size));
  PointTable table(cloud, sample_size, storage);
  // Pseudorandom indices, since a fixed stride would miss points that repeat with another period.
  std::uint64_t state = 0;
  for (std::size_t k = 0; k < sample_size; ++k) {
    state = state * hash_multiplier + hash_multiplier;
    const auto point = static_cast<std::uint32_t>((state >> 32U) * cloud.size >> 32U);
    if (table.insert(point) != point) return true;
  }
  return false;
}

Sites::Sites(const Cloud& points) : points_(points), point_indices_(points.size) {
  std::vector<std::uint32_t> storage;
  PointTable table(points, points.size, storage);
  std::vector<std::uint32_t> site_indices(points.size);
  for (std::uint32_t point = 0; point < points.size; ++point) {
    const std::uint32_t first = table.insert(point);
    if (first == point) {
      site_indices[point] = static_cast<std::uint32_t>(masses_.size());
      masses_.push_back(0);
      offsets_.push_back(0);
    }
    const std::uint32_t site = site_indices[point] = site_indices[first];
    masses_[site] += points.mass(point);
    ++offsets_[site];
  }
  const std::size_t site_count = masses_.size();
  for (std::size_t site = 0; site < site_count && points.masses.empty(); ++site)
    masses_[site] = offsets_[site] / static_cast<double>(points.size);  // rounded only once

  offsets_.push_back(0);
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  for (std::uint32_t point = 0; point < points.size; ++point)
    point_indices_[--offsets_[site_indices[point]]] = point;

  cloud_ = {site_count, points.dimension, std::vector<double>(site_count * points.dimension),
            masses_, get_mass_denominator(points)};
  if (site_count == points.size) cloud_.masses = points.masses;
  for (std::size_t k = 0; k < points.dimension; ++k) {
    for (std::size_t site = 0; site < site_count; ++site)
      cloud_.values[k * site_count + site] = points.at(get_points(site).front(), k);
  }
}

std::vector<double> Sites::merge_prices(std::span<const double> point_prices) const {
  std::vector<double> site_prices(cloud_.size, std::numeric_limits<double>::infinity());
  for (std::size_t site = 0; site < cloud_.size; ++site) {
    for (const std::uint32_t point : get_points(site))
      site_prices[site] = std::min(site_prices[site], point_prices[point]);
  }
  return site_prices;
}

std::vector<double> Sites::expand_values(std::span<const double> site_values) const {
  std::vector<double> point_values(points_.size);
  for (std::size_t site = 0; site < cloud_.size; ++site) {
    for (const std::uint32_t point : get_points(site)) point_values[point] = site_values[site];
  }
  return point_values;
}

/// Consumes the mass of one site, point after point, in units of 1 / `unit_count`.
class Sites::MassCursor {
 public:
  MassCursor(const Sites& sites, std::size_t site, double unit_count)
      : cloud_(&sites.points_), points_(sites.get_points(site)), unit_count_(unit_count) {}

  [[nodiscard]] std::uint32_t get_point() const { return points_.front(); }

  /// The last point absorbs the rounding errors.
  [[nodiscard]] double get_remaining() const {
    if (points_.size() == 1) return std::numeric_limits<double>::infinity();
    return std::rint(cloud_->mass(get_point()) * unit_count_) - consumed_;
  }

  void consume(double amount) {
    if (amount < get_remaining()) {
      consumed_ += amount;
    } else {
      points_ = points_.subspan(1);
      consumed_ = 0;
    }
  }

 private:
  const Cloud* cloud_;
  std::span<const std::uint32_t> points_;
  double unit_count_;
  double consumed_ = 0;
};

std::vector<Flow> expand_flows(const Sites& source, const Sites& target,
                               std::span<const Flow> site_flows) {
  const double unit_count = count_mass_units(source.points_, target.points_, exact_integer_bits);
  const auto make_cursors = [&](const Sites& sites) {
    std::vector<Sites::MassCursor> cursors;
    cursors.reserve(sites.cloud_.size);
    for (std::size_t site = 0; site < sites.cloud_.size; ++site)
      cursors.emplace_back(sites, site, unit_count);
    return cursors;
  };
  auto source_cursors = make_cursors(source), target_cursors = make_cursors(target);
  std::vector<Flow> flows;
  flows.reserve(source.points_.size + target.points_.size);
  for (const Flow& site_flow : site_flows) {
    auto &from = source_cursors[site_flow.source], &to = target_cursors[site_flow.target];
    for (double remaining = std::rint(site_flow.mass * unit_count); remaining > 0;) {
      const double amount = std::min({remaining, from.get_remaining(), to.get_remaining()});
      if (amount > 0) flows.push_back({from.get_point(), to.get_point(), amount / unit_count});
      from.consume(amount);
      to.consume(amount);
      remaining -= amount;
    }
  }
  return flows;
}

}  // namespace wcoreset::transport
