#include "io/formats/tsplib_costs.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/attributes.hpp"
#include "io/cvrp.hpp"
#include "io/file_dialect.hpp"

namespace wcoreset::io {
namespace {

/// A rigid motion changes the RMS radius by less than this fraction.
constexpr double scale_tolerance = 1e-9;

/// Such as "Optimal value: 784", "Length = 7542" or "524.61".
bool is_cost_comment(std::string_view comment) {
  if (comment.find_first_of("0123456789") == comment.npos) return false;
  const std::string text = lower_case(comment);
  const auto is_mentioned = [&](std::string_view word) { return text.find(word) != text.npos; };
  return count_tokens(comment).words == 0 ||
         std::ranges::any_of(std::array{"opt", "best", "bks", "value", "length", "cost"},
                             is_mentioned);
}

/// What follows `key` and an optional colon, if `line` starts with it.
std::optional<std::string_view> find_value(std::string_view line, std::string_view key) {
  line = trimmed(without_bom(line));
  if (!same_word(line.substr(0, key.size()), key)) return std::nullopt;
  return line.substr(std::min(line.find_first_not_of(" \t:=", key.size()), line.size()));
}

/// The nodes of all `Route #k:` lines, with the depot, node 0, before each route.
std::vector<double> read_routes(std::string_view solution) {
  std::vector<double> stops;
  while (!solution.empty()) {
    const std::string_view line = take_line(solution);
    if (!find_value(line, "route")) continue;
    stops.push_back(0);
    for (Tokens tokens(line.substr(line.find(':') + 1)); !tokens.at_end();) {
      stops.push_back(as_number(tokens.word()).value_or(NAN));
    }
  }
  return stops;
}

/// CVRPLIB sums rounded edge lengths, which do not scale. If `cost` is such a sum for `stops`, the
/// result is their unrounded length after scaling.
double scale_cost(double cost, double scale, const PointSet& original,
                  std::span<const double> stops) {
  const std::optional<double> length = compute_route_length(original, stops);
  const bool is_rounded_length =
      length && std::abs(*length - cost) <= 0.5 * static_cast<double>(stops.size());
  return scale * (is_rounded_length ? *length : cost);
}

PointSet read_points(std::string_view bytes) {
  return tsplib_files.parse(without_bom(bytes), {.skip_input_checks = true}, nullptr).points;
}

}  // namespace

void find_cost_headers(const TsplibDocument& document, Slots& slots) {
  for (const TsplibEntry& entry : document.get_entries()) {
    if (entry.key == "comment") {
      if (is_cost_comment(entry.value)) slots.cost_comments.push_back(entry.line);
    } else if (const auto value = as_number(entry.value);
               value && !entry.key.ends_with("_section") &&
               (entry.key == "distance" || classify_attribute(entry.key) == Attribute::cost)) {
      slots.lengths.push_back({entry.value, *value});
    }
  }
}

std::string update_sidecar_costs(std::string sidecar, const Record& record,
                                 const Record& original) {
  if (record.bytes == original.bytes || !TsplibDocument::recognises(without_bom(record.bytes)))
    return sidecar;
  const PointSet original_points = read_points(original.bytes);
  const double scale = read_points(record.bytes).spread() / original_points.spread();
  if (!(std::abs(scale - 1) > scale_tolerance)) return sidecar;

  const std::vector<double> stops = read_routes(sidecar);
  std::string updated;
  for (std::string_view rest = sidecar; !rest.empty();) {
    const char* line_start = rest.data();
    const std::string_view line = take_line(rest);
    const std::string_view cost_text = Tokens(find_value(line, "cost").value_or("")).peek();
    if (const std::optional<double> cost = as_number(cost_text)) {
      updated.append(line_start, cost_text.begin());
      append_number(updated, scale_cost(*cost, scale, original_points, stops));
      updated.append(cost_text.end(), rest.begin());
    } else if (!is_cost_comment(find_value(line, "comment").value_or(""))) {
      updated.append(line_start, rest.begin());
    }
  }
  return updated;
}

}  // namespace wcoreset::io
