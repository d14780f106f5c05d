// Interprets the members of an .npz file by the names that rl4co, RouteFinder, POMO, BQ-NCO and
// GOAL give them.

#include "io/formats/npz_format.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "io/attributes.hpp"
#include "io/cvrp.hpp"
#include "io/failure.hpp"
#include "io/slotted_format.hpp"

namespace wcoreset::io {
namespace {

/// In order of precedence.
struct MemberNames {
  std::string_view points;
  std::string_view demand;
  std::string_view capacity;
  std::string_view scaled_capacity;  ///< in the unit of demands that are divided by the capacity
};

constexpr MemberNames current_names{
    "locs loc coords coordinates points node_xy node_coords node_coord",
    "demand demands node_demand node_demands demand_linehaul",
    "capacity capacities vehicle_capacity total_capacities total_capacity", "vehicle_capacity"};
constexpr MemberNames legacy_names{"locs loc coords coordinates points node_xy",
                                   "demand demands node_demand", "capacity capacities", ""};

/// Relative to the largest distance; allows for a matrix that was computed in float32.
constexpr double matrix_tolerance = 1e-3;

/// A member's part of a record.
struct Field {
  std::string name;
  ArrayLayout layout;
  std::size_t offset;
  Attribute attribute;

  [[nodiscard]] std::size_t count_values() const { return layout.row_bytes() / layout.type.size(); }
  void read(std::string_view record, std::vector<double>& values, Slots* slots = nullptr) const {
    layout.type.read(record.substr(offset, layout.row_bytes()), values, slots);
  }
  [[nodiscard]] std::vector<double> read_values(std::string_view record) const {
    std::vector<double> values;
    read(record, values);
    return values;
  }
};

std::vector<Field> make_fields(const std::vector<NpzMember>& members) {
  std::vector<Field> fields;
  std::size_t offset = 0;
  for (const NpzMember& member : members) {
    Field field{member.name, member.layout, offset, classify_attribute(member.name)};
    const std::vector<std::uint64_t>& shape = member.layout.row_shape;
    const bool is_square = shape.size() == 2 && shape[0] == shape[1] && shape[0] > 1;
    // Costs of nodes or edges belong to the problem, not to its solution.
    if (field.attribute == Attribute::cost && field.count_values() > 1 &&
        !has_label_prefix(field.name)) {
      field.attribute = is_square ? Attribute::edge_weight : Attribute::unknown;
    }
    offset += member.layout.row_bytes();
    fields.push_back(std::move(field));
  }
  return fields;
}

/// Whether `matrix` holds the Euclidean distances of the points, and so adds nothing to them.
bool is_euclidean_matrix(std::span<const double> matrix, std::span<const double> coordinates,
                         std::size_t dimension) {
  const std::size_t count = coordinates.size() / dimension;
  if (matrix.empty() || matrix.size() != count * count) return false;
  const double tolerance = matrix_tolerance * std::ranges::max(matrix);
  for (std::size_t index = 0; index < matrix.size(); ++index) {
    const double distance =
        compute_distance(coordinates.subspan(index / count * dimension, dimension),
                         coordinates.subspan(index % count * dimension, dimension));
    if (!(std::abs(distance - matrix[index]) <= tolerance) || std::isinf(tolerance)) return false;
  }
  return true;
}

class Npz final : public SlottedFormat {
 public:
  Npz(std::vector<NpzMember> members, const ReadOptions& options)
      : members_(std::move(members)),
        options_(options),
        names_(options.legacy_npz_members ? legacy_names : current_names),
        fields_(make_fields(members_)),
        points_(find_points()),
        depot_(find_field("depot depots depot_xy")),
        demand_(find_field(names_.demand)),
        capacity_(find_field(names_.capacity)),
        scaled_capacity_(find_field(names_.scaled_capacity)),
        dimension_(point_dimension(points_->layout, options)) {
    if (depot_ == points_) refuse("the depots come without other points");
    if (depot_ != nullptr && depot_->count_values() != dimension_) {
      refuse(
          "the member {} is {}, not one point for each instance; several depots are not "
          "supported",
          excerpt(depot_->name), depot_->layout.describe());
    }
    for (const Field* field : {capacity_, scaled_capacity_}) {
      if (demand_ == nullptr || field == nullptr || field->count_values() == 1) continue;
      refuse(
          "the member {} is {}, not one number for each instance; a heterogeneous fleet is not "
          "supported",
          excerpt(field->name), field->layout.describe());
    }
  }

  [[nodiscard]] std::string_view name() const override { return "npz"; }
  [[nodiscard]] std::string extension() const override { return ".npz"; }
  [[nodiscard]] std::string layout() const override {
    std::string text = "npz";
    for (const NpzMember& member : members_) {
      text += fmt::format(" {} {}", excerpt(member.name), member.layout.describe());
    }
    return text;
  }
  [[nodiscard]] std::unique_ptr<Writer> writer(const std::filesystem::path& path) const override {
    return npz_writer(path, members_);
  }

 private:
  [[nodiscard]] const Field* find_field(std::string_view names) const {
    for (Tokens tokens(names); !tokens.at_end();) {
      const std::string_view name = tokens.word();
      for (const Field& field : fields_) {
        if (same_word(field.name, name)) return &field;
      }
    }
    return nullptr;
  }

  [[nodiscard]] const Field* find_points() const {
    if (const Field* field = find_field(names_.points)) return field;
    const auto has_two_axes = [](const Field& field) { return field.layout.row_shape.size() == 2; };
    if (std::ranges::count_if(fields_, has_two_axes) != 1) {
      refuse("no member holds the coordinates, as 'locs' would, in this {}", Npz::layout());
    }
    const Field& field = *std::ranges::find_if(fields_, has_two_axes);
    if (!options_.skip_input_checks && field.attribute != Attribute::unknown &&
        field.attribute != Attribute::label) {
      refuse("no member holds the coordinates, as 'locs' would; the member {} holds other data",
             excerpt(field.name));
    }
    return &field;
  }

  [[nodiscard]] Instance parse(std::string_view bytes, Slots* slots) const override {
    std::vector<double> coordinates;
    if (depot_ != nullptr) depot_->read(bytes, coordinates, slots);
    points_->read(bytes, coordinates, slots);
    std::vector<NamedAttribute> active;
    for (const Field& field : fields_) {
      if (&field == points_ || &field == depot_ || &field == demand_) continue;
      if (!options_.skip_input_checks && is_active_constraint(field, bytes, coordinates)) {
        active.push_back({field.name, field.attribute});
      }
      if (slots != nullptr) find_lengths(field, bytes, *slots);
    }
    if (!active.empty()) throw InputError(describe_unsupported("the member ", active));
    if (demand_ == nullptr) {
      PointSet points(std::move(coordinates), dimension_);
      check_coordinate_columns(points, options_);
      return {std::move(points), {}};
    }
    std::vector<double> demands = demand_->read_values(bytes);
    const double capacity = read_capacity(demands, bytes);
    // A motion must move the closing copy too.
    if (slots == nullptr && !options_.legacy_npz_members) drop_closing_depot(coordinates, demands);
    return {cvrp_points(std::move(coordinates), dimension_, std::move(demands), capacity), {}};
  }

  [[nodiscard]] bool is_active_constraint(const Field& field, std::string_view bytes,
                                          std::span<const double> coordinates) const {
    const Attribute attribute = field.attribute;
    if (attribute == Attribute::label || attribute == Attribute::cost) return false;
    if (demand_ != nullptr && (&field == capacity_ || &field == scaled_capacity_)) return false;
    if (field.layout.type.is_text()) return attribute != Attribute::unknown;
    const std::vector<double> values = at_place([&] { return "the member " + excerpt(field.name); },
                                                [&] { return field.read_values(bytes); });
    if (attribute == Attribute::edge_weight)
      return !is_euclidean_matrix(values, coordinates, dimension_);
    return !is_inactive(attribute, values);
  }

  static void find_lengths(const Field& field, std::string_view bytes, Slots& slots) {
    if (field.attribute != Attribute::cost && field.attribute != Attribute::edge_weight) return;
    if (field.layout.type.is_text()) return;
    std::vector<double> values;
    Slots own;
    field.read(bytes, values, &own);
    for (std::size_t i = 0; i < values.size(); ++i) {
      slots.lengths.push_back({own.coordinates[i], values[i]});
    }
  }

  /// BQ-NCO and GOAL repeat the depot after the last customer.
  void drop_closing_depot(std::vector<double>& coordinates, std::vector<double>& demands) const {
    if (demands.size() < 3 || demands.size() * dimension_ != coordinates.size()) return;
    const std::span<const double> all = coordinates;
    if (demands.back() != 0 || !std::ranges::equal(all.first(dimension_), all.last(dimension_)))
      return;
    demands.pop_back();
    coordinates.resize(coordinates.size() - dimension_);
  }

  /// rl4co's online generator divides the demands by the capacity, and keeps that as (N, 1).
  [[nodiscard]] double read_capacity(const std::vector<double>& demands,
                                     std::string_view bytes) const {
    const bool is_divided = are_fractions(demands);
    if (is_divided && (capacity_ == nullptr || !capacity_->layout.row_shape.empty())) {
      return scaled_capacity_ == nullptr ? 1 : scaled_capacity_->read_values(bytes).front();
    }
    if (capacity_ == nullptr)
      refuse("the demands need a member 'capacity', unless they are divided by it");
    return capacity_->read_values(bytes).front();
  }

  void spell(double value, std::string_view /*slot*/, std::string& output) const override {
    // Elements keep their size, so the output has reached the slot's own offset.
    const Field& field =
        *std::prev(std::ranges::upper_bound(fields_, output.size(), {}, &Field::offset));
    at_place([&] { return "the member " + excerpt(field.name); },
             [&] { field.layout.type.append(value, output); });
  }

  std::vector<NpzMember> members_;
  ReadOptions options_;
  MemberNames names_;
  std::vector<Field> fields_;
  const Field* points_;  ///< these point into `fields_`, and are null for an absent member
  const Field* depot_;
  const Field* demand_;
  const Field* capacity_;
  const Field* scaled_capacity_;
  std::size_t dimension_;
};

}  // namespace

std::unique_ptr<Format> make_npz_format(std::vector<NpzMember> members,
                                        const ReadOptions& options) {
  return std::make_unique<Npz>(std::move(members), options);
}

}  // namespace wcoreset::io
