#include "io/formats/tsplib_constraints.hpp"

#include <cmath>
#include <set>

#include "io/attributes.hpp"
#include "io/failure.hpp"
#include "io/line_sieve.hpp"

namespace wcoreset::io {
namespace {

/// The keys that the reader interprets.
constexpr std::string_view supported_keys =
    "type dimension capacity edge_weight_type edge_weight_format node_coord_section "
    "demand_section depot_section";

/// The values of a header or section, without the row ids of a section and its closing -1.
std::vector<double> read_values(std::string_view text, bool has_row_ids) {
  std::vector<double> values;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (is_blank_or_comment(line)) continue;
    Tokens tokens(line);
    if (Tokens rest = tokens; has_row_ids && !rest.word().empty() && !rest.at_end()) tokens = rest;
    while (!tokens.at_end()) {
      const std::string_view word = tokens.word();
      values.push_back(parse_attribute_value(word));
    }
  }
  if (has_row_ids && !values.empty() && values.back() == -1) values.pop_back();
  return values;
}

/// Whether the number of vehicles follows from the demands, or cannot bind. The first is CVRPLIB's
/// convention, the minimum. The second holds because an optimal solution has no two routes that
/// one vehicle could serve.
bool is_default_fleet_size(const TsplibDocument& document, double vehicle_count) {
  const auto section = document.find("demand_section");
  if (!section || !document.find("capacity")) return false;
  const std::vector<double> demands = read_values(*section, true);
  double total_demand = 0;
  for (const double demand : demands) total_demand += demand;
  const double loads = total_demand / Tokens(document.get("capacity")).number("the capacity");
  return vehicle_count == std::ceil(loads) || vehicle_count >= 2 * loads ||
         vehicle_count + 1 >= static_cast<double>(demands.size());
}

Attribute classify_key(std::string_view key) {
  if (key == "distance") return Attribute::route_limit;
  if (key == "capacity_section") return Attribute::fleet;
  if (key.ends_with("_section")) key.remove_suffix(std::string_view("_section").size());
  return classify_attribute(key);
}

/// The constraint that `entry` states, if it is active.
std::optional<Attribute> find_constraint(const TsplibDocument& document, const TsplibEntry& entry,
                                         double max_route_length) {
  if (has_keyword(supported_keys, entry.key)) return std::nullopt;
  if (entry.key == "edge_weight_section" && document.word("edge_weight_type") == "explicit")
    return std::nullopt;
  const bool is_section = entry.key.ends_with("_section");
  Attribute attribute = classify_key(entry.key);
  if (attribute == Attribute::cost && is_section && !has_label_prefix(entry.key))
    attribute = Attribute::unknown;
  if (attribute == Attribute::label) return std::nullopt;
  const std::vector<double> values = read_values(entry.value, is_section);
  if (is_inactive(attribute, values, max_route_length)) return std::nullopt;
  if (is_section) return attribute;
  if ((attribute == Attribute::unknown && std::isnan(values.front())) ||
      (attribute == Attribute::fleet_size && is_default_fleet_size(document, values.front()))) {
    return std::nullopt;
  }
  return attribute;
}

void check_depots(const TsplibDocument& document) {
  const std::string_view section = document.find("depot_section").value_or("");
  std::set<double> depots;
  for (const double id : read_values(section, false)) {
    if (id >= 0) depots.insert(id);
  }
  if (depots.size() > 1) {
    refuse_at(section, "{}", describe_unsupported("'DEPOT_SECTION'", Attribute::depots));
  }
}

/// Some types state a constraint that no section shows.
void check_problem_type(const TsplibDocument& document) {
  const std::string type = document.word("type");
  // The constraints of these are in headers and sections, which were inactive.
  constexpr std::string_view plain_types =
      "tsp stsp cvrp vrp scvrp dcvrp dvrp tsptw vrptw cvrptw vrpb vrpbtw vrpl vrpltw vrpbl "
      "vrpbltw mdvrp";
  if (type.empty() || has_keyword(plain_types, type)) return;
  const std::string_view value = document.get("type");
  if (type.starts_with("ovrp") || type.starts_with("ocvrp") || type.starts_with("covrp")) {
    refuse_at(value, "{}",
              describe_unsupported("the TYPE " + excerpt(value), Attribute::open_route));
  }
  refuse_at(value, "the TYPE {} is not supported: wcoreset compares only TSP and CVRP instances",
            excerpt(value));
}

}  // namespace

void check_tsplib_constraints(const TsplibDocument& document, double max_route_length) {
  std::vector<NamedAttribute> active;
  for (const TsplibEntry& entry : document.get_entries()) {
    if (const auto attribute = find_constraint(document, entry, max_route_length)) {
      active.push_back({entry.line.substr(0, entry.key.size()), *attribute});
    }
  }
  if (!active.empty()) refuse_at(active.front().name, "{}", describe_unsupported("", active));
  check_depots(document);
  check_problem_type(document);
}

}  // namespace wcoreset::io
