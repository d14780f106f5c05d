#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

// The vocabulary of sections, members, columns and keywords that a reader does not turn into
// coordinates or masses. The distance does not compare constraints, so readers reject them.
namespace wcoreset::io {

enum class Attribute : std::uint8_t {
  label,  ///< a solution, name or other annotation that does not change the problem
  cost,   ///< a label that is a length, and so scales with the coordinates
  time_window,
  service_time,
  backhaul,
  pickup_delivery,
  prize,
  penalty,
  route_limit,
  open_route,
  depots,
  fleet,
  fleet_size,
  speed,
  capacity,
  demand,
  node_weight,
  edge_weight,
  fixed_edge,
  direction,
  unknown,
};

/// Ignores case, separators, plurals and a unit in brackets.
[[nodiscard]] Attribute classify_attribute(std::string_view name);

/// Whether the name starts with a word such as "label" or "optimal".
[[nodiscard]] bool has_label_prefix(std::string_view name);

/// A number, 1 or 0 for a boolean, and NaN for other text.
[[nodiscard]] double parse_attribute_value(std::string_view text);

/// Whether `values` leave the problem unchanged, as zero service times and unit edge weights do.
/// @param max_route_length an upper bound on the length of any route, if one is known.
[[nodiscard]] bool is_inactive(Attribute attribute, std::span<const double> values,
                               double max_route_length = std::numeric_limits<double>::infinity());

/// The error message for an active constraint. @param subject such as "the member 'prize'".
[[nodiscard]] std::string describe_unsupported(std::string_view subject, Attribute attribute);

struct NamedAttribute {
  std::string_view name;
  Attribute attribute;
};

/// The same for several. @param kind precedes the first name, such as "the member ".
[[nodiscard]] std::string describe_unsupported(std::string_view kind,
                                               std::span<const NamedAttribute> attributes);

}  // namespace wcoreset::io
