#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/pickle_values.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset::io {

/// The instance in a record of a list pickle: a list of points, or a tuple
/// (depot, customers, demands, capacity[, depot types, customer types, grid size]).
class PickleItem {
 public:
  /// @param bytes must outlive the item.
  explicit PickleItem(std::string_view bytes);

  /// @throws InputError also for the tuples of other routing problems.
  [[nodiscard]] PointSet read_points(const ReadOptions& options, Slots* slots) const;
  /// What Kool's loader divides the coordinates by.
  [[nodiscard]] double get_grid_size() const;

 private:
  [[nodiscard]] std::span<const pickle::Value> get_parts() const { return machine_.items(value_); }
  [[nodiscard]] std::optional<double> get_number(std::size_t index) const;
  [[nodiscard]] pickle::Numbers read_part(std::size_t index, Slots* slots = nullptr) const;
  [[nodiscard]] PointSet read_cvrp(double capacity, const ReadOptions& options, Slots* slots) const;
  [[nodiscard]] std::vector<double> read_stops(pickle::Value list) const;
  [[nodiscard]] bool is_type_code(std::size_t index) const;
  void check_point_list() const;
  void check_demands(std::span<const double> demands, double capacity) const;
  void check_extra_parts(const PointSet& points, Slots* slots) const;

  std::string_view bytes_;
  std::string pickle_;  ///< `bytes_` as a pickle of its own
  pickle::Instructions input_;
  pickle::Machine machine_;
  pickle::Value value_;
};

}  // namespace wcoreset::io
