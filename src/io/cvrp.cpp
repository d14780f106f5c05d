#include "io/cvrp.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "io/failure.hpp"

namespace wcoreset::io {

std::vector<double> cvrp_masses(std::vector<double> demands, std::span<const std::size_t> depots,
                                double capacity) {
  if (!(capacity > 0) || std::isinf(capacity))
    refuse("the capacity is {}; it must be above 0", capacity);
  if (depots.empty()) refuse("the instance has demands but no depot");
  if (demands.size() == depots.size()) refuse("the instance has no customers");
  for (const std::size_t depot : depots) demands[depot] = 0;
  double total = 0;
  for (const double demand : demands) {
    if (!(demand >= 0) || std::isinf(demand))
      refuse("a demand is {}; it must be 0 or more{}", demand,
             demand < 0 ? " (backhauls are not supported)" : "");
    total += demand;
  }
  const auto customers = static_cast<double>(demands.size() - depots.size());
  for (double& demand : demands) demand = total > 0 ? customers * demand / total : 1;
  for (const std::size_t depot : depots) {
    demands[depot] = total / capacity / static_cast<double>(depots.size());
  }
  return demands;
}

PointSet cvrp_points(std::vector<double> coordinates, std::size_t dimension,
                     std::vector<double> demands, double capacity) {
  if (dimension == 0 || coordinates.empty()) refuse("the instance has no points");
  const std::size_t nodes = coordinates.size() / dimension;
  if (demands.size() + 1 == nodes) {
    demands.insert(demands.begin(), 0);
  } else if (demands.empty() || demands.size() != nodes || demands.front() != 0) {
    refuse("{} demands do not fit {} customers; is the instance cut off?", demands.size(),
           nodes - 1);
  }
  return {std::move(coordinates), dimension,
          cvrp_masses(std::move(demands), std::array<std::size_t, 1>{0}, capacity)};
}

bool are_fractions(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value <= 1; }) &&
         std::ranges::any_of(values, [](double value) { return value != std::floor(value); });
}

double compute_distance(std::span<const double> a, std::span<const double> b) {
  double squared_distance = 0;
  for (std::size_t k = 0; k < a.size(); ++k) squared_distance += (a[k] - b[k]) * (a[k] - b[k]);
  return std::sqrt(squared_distance);
}

std::optional<double> compute_route_length(const PointSet& points, std::span<const double> stops) {
  std::vector<std::uint8_t> is_visited(points.size());
  std::size_t previous = 0;
  double length = 0;
  for (const double stop : stops) {
    if (stop != std::floor(stop) || stop < 0 || stop >= static_cast<double>(points.size()))
      return std::nullopt;
    const auto index = static_cast<std::size_t>(stop);
    if (index != 0 && std::exchange(is_visited[index], 1) != 0) return std::nullopt;
    length += compute_distance(points.point(std::exchange(previous, index)), points.point(index));
  }
  if (std::cmp_not_equal(std::ranges::count(is_visited, 0), 1)) return std::nullopt;
  return length + compute_distance(points.point(previous), points.point(0));
}

}  // namespace wcoreset::io
