#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wcoreset/transport/solver.hpp"

namespace wcoreset::transport {

/// Tests a sample of about the square root of the cloud's size. It can miss a few coincident
/// points, which cost the solvers little.
[[nodiscard]] bool has_coincident_points(const Cloud& cloud);

/// The distinct locations of a cloud's points, each with the total mass of its points.
/// The cloud must outlive it.
class Sites {
 public:
  explicit Sites(const Cloud& points);
  Sites(const Sites&) = delete;
  Sites& operator=(const Sites&) = delete;

  [[nodiscard]] const Cloud& get_cloud() const { return cloud_; }

  /// Gives each site the minimum price of its points.
  [[nodiscard]] std::vector<double> merge_prices(std::span<const double> point_prices) const;
  /// Gives each point the value of its site.
  [[nodiscard]] std::vector<double> expand_values(std::span<const double> site_values) const;

  /// Splits flows between sites into flows between their points, at the same cost. Between equally
  /// many points of equal mass, the result is one-to-one.
  friend std::vector<Flow> expand_flows(const Sites& source, const Sites& target,
                                        std::span<const Flow> site_flows);

 private:
  class MassCursor;

  [[nodiscard]] std::span<const std::uint32_t> get_points(std::size_t site) const {
    return std::span(point_indices_).subspan(offsets_[site], offsets_[site + 1] - offsets_[site]);
  }

  const Cloud& points_;
  std::vector<std::uint32_t> point_indices_;  ///< grouped by site
  std::vector<std::uint32_t> offsets_;        ///< of each group, then the end of the last
  std::vector<double> masses_;
  Cloud cloud_;
};

}  // namespace wcoreset::transport
