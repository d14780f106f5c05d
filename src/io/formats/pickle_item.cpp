#include "io/formats/pickle_item.hpp"

#include <algorithm>
#include <cmath>

#include "io/array_source.hpp"
#include "io/attributes.hpp"
#include "io/cvrp.hpp"
#include "io/failure.hpp"

namespace wcoreset::io {
namespace {

using pickle::Kind;

constexpr std::size_t demand_index = 2;
constexpr std::size_t capacity_index = 3;
constexpr std::size_t grid_size_index = 6;
/// The longest tuple of a routing problem: MVMoE's with a route limit and time windows.
constexpr std::size_t max_tuple_size = 8;
/// Kool's orienteering instances have length limits of 2 to 4; his capacities start at 20.
constexpr double max_orienteering_limit = 5;
/// Relative; allows for a cost that was computed in float32 or from scaled integers.
constexpr double cost_tolerance = 1e-3;

}  // namespace

PickleItem::PickleItem(std::string_view bytes)
    : bytes_(bytes),
      pickle_(std::string(bytes.substr(0, bytes.size() - 1)) + static_cast<char>(pickle::Op::stop)),
      input_(pickle_),
      machine_(input_),
      value_(machine_.load()) {}

PointSet PickleItem::read_points(const ReadOptions& options, Slots* slots) const {
  if (const auto capacity = get_number(capacity_index)) return read_cvrp(*capacity, options, slots);
  if (!options.skip_input_checks) check_point_list();
  pickle::Numbers coordinates{{}, slots, bytes_};
  const std::size_t dimension = coordinates.add(machine_, value_);
  if (dimension == coordinates.values.size() && (get_parts().size() != 1 || get_number(0))) {
    refuse("the item is a list of {} numbers, not a list of points", dimension);
  }
  PointSet points(std::move(coordinates.values), dimension);
  check_coordinate_columns(points, options);
  return points;
}

double PickleItem::get_grid_size() const {
  const double size = get_number(grid_size_index).value_or(1);
  if (!std::isnormal(size) || size < 0) refuse("the grid size is {}", size);
  return size;
}

std::optional<double> PickleItem::get_number(std::size_t index) const {
  return index < get_parts().size() ? pickle::number(machine_, get_parts()[index]) : std::nullopt;
}

pickle::Numbers PickleItem::read_part(std::size_t index, Slots* slots) const {
  pickle::Numbers numbers{{}, slots, bytes_};
  numbers.add(machine_, get_parts()[index]);
  return numbers;
}

PointSet PickleItem::read_cvrp(double capacity, const ReadOptions& options, Slots* slots) const {
  pickle::Numbers coordinates{{}, slots, bytes_};
  const std::size_t dimension = coordinates.add(machine_, get_parts()[0]);
  if (dimension != coordinates.values.size() ||
      coordinates.add(machine_, get_parts()[1]) != dimension) {
    refuse(
        "expected a list of points, or one depot and then a list of customers; several depots "
        "are not supported");
  }
  std::vector<double> demands = read_part(demand_index).values;
  if (!options.skip_input_checks) check_demands(demands, capacity);
  const bool has_grid = !options.skip_input_checks && get_parts().size() == grid_size_index + 1 &&
                        get_number(grid_size_index) && is_type_code(capacity_index + 1) &&
                        is_type_code(capacity_index + 2);
  if (has_grid || options.skip_input_checks) {
    const double grid_size = get_grid_size();
    for (double& value : coordinates.values) value /= grid_size;
  }
  PointSet points =
      cvrp_points(std::move(coordinates.values), dimension, std::move(demands), capacity);
  if (!options.skip_input_checks && !has_grid) check_extra_parts(points, slots);
  return points;
}

/// Kool's depot and customer types name the generator's settings; his loader ignores them.
bool PickleItem::is_type_code(std::size_t index) const {
  constexpr double max_type_code = 9;
  const pickle::Value part = get_parts()[index];
  const std::span<const pickle::Value> items = machine_.items(part);
  const Kind kind = items.empty() ? part.kind : items.front().kind;
  if (kind == Kind::none || kind == Kind::text || kind == Kind::old_string) return true;
  return std::ranges::all_of(read_part(index).values, [](double value) {
    return value == std::floor(value) && value <= max_type_code;
  });
}

/// Arrays of equal width would otherwise be concatenated, such as coordinates and time windows.
void PickleItem::check_point_list() const {
  const std::span<const pickle::Value> parts = get_parts();
  if (value_.kind == Kind::call || parts.size() > max_tuple_size) return;
  for (std::size_t index = 0; index + 1 < parts.size(); ++index) {
    pickle::Numbers numbers{{}, nullptr, bytes_};
    const std::size_t width = numbers.add(machine_, parts[index]);
    if (width == 0 || width == numbers.values.size()) continue;
    refuse(
        "element {} of the tuple follows the points and is not part of (depot, customers, "
        "demands, capacity); time windows, prizes, penalties and several depots are not "
        "supported",
        index + 1);
  }
}

/// Kool's orienteering tuples are (depot, customers, prizes, length limit).
void PickleItem::check_demands(std::span<const double> demands, double capacity) const {
  if (!(capacity > 0)) return;
  const std::span<const pickle::Value> listed = machine_.items(get_parts()[demand_index]);
  const bool has_integer_type = !listed.empty() && listed.front().kind == Kind::integer;
  const bool are_unit_prizes = !has_integer_type && capacity <= max_orienteering_limit &&
                               std::ranges::all_of(demands, [](double x) { return x == 1; });
  const auto oversized_count =
      std::ranges::count_if(demands, [&](double x) { return x > capacity; });
  if ((capacity != 1 && (are_fractions(demands) || are_unit_prizes)) ||
      2 * oversized_count > std::ssize(demands)) {
    refuse(
        "the tuple seems to be (depot, customers, prizes, length limit {}), and wcoreset does "
        "not compare prizes; if these are demands, save them as integers, or divided by the "
        "capacity with a capacity of 1",
        capacity);
  }
}

/// The numbers of a list. If it is a list of routes, the depot's 0 precedes each.
std::vector<double> PickleItem::read_stops(pickle::Value list) const {
  pickle::Numbers stops{{}, nullptr, bytes_};
  const std::span<const pickle::Value> routes = machine_.items(list);
  if (list.kind == Kind::call || routes.empty() || pickle::number(machine_, routes.front())) {
    stops.add(machine_, list);
    return std::move(stops.values);
  }
  for (const pickle::Value route : routes) {
    stops.values.push_back(0);
    stops.add(machine_, route);
  }
  return std::move(stops.values);
}

/// Accepts names, a solution with its cost, and MVMoE's constraints if they are inactive: a route
/// limit, then service times and both ends of the time windows.
void PickleItem::check_extra_parts(const PointSet& points, Slots* slots) const {
  const std::span<const pickle::Value> parts = get_parts();
  std::optional<double> solution_length;
  std::vector<std::size_t> scalar_indices;
  std::size_t list_count = 0;
  for (std::size_t index = capacity_index + 1; index < parts.size(); ++index) {
    if (parts[index].kind == Kind::none || parts[index].kind == Kind::text) continue;
    if (get_number(index)) {
      scalar_indices.push_back(index);
      continue;
    }
    const std::vector<double> values = read_stops(parts[index]);
    if (const auto length = compute_route_length(points, values)) {
      solution_length = length;
      continue;
    }
    const Attribute attribute =
        list_count++ == 0 ? Attribute::service_time : Attribute::time_window;
    if (is_inactive(attribute, values)) continue;
    refuse(
        "element {} of the tuple follows the capacity and is no solution; service times and "
        "time windows are not supported",
        index);
  }
  for (const std::size_t index : scalar_indices) {
    Slots own;
    const double value = read_part(index, slots == nullptr ? nullptr : &own).values.front();
    if (solution_length && std::abs(value - *solution_length) <= cost_tolerance * value &&
        std::isfinite(value)) {
      if (slots != nullptr) slots->lengths.push_back({own.coordinates.front(), value});
    } else if (!is_inactive(Attribute::route_limit, {&value, 1})) {
      throw InputError(describe_unsupported(fmt::format("element {} of the tuple", index),
                                            Attribute::route_limit));
    }
  }
}

}  // namespace wcoreset::io
