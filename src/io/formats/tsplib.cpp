// TSPLIB and CVRPLIB files: what their headers and sections mean.

#include <algorithm>
#include <cmath>

#include "io/cvrp.hpp"
#include "io/failure.hpp"
#include "io/file_dialect.hpp"
#include "io/formats/tsplib_constraints.hpp"
#include "io/formats/tsplib_costs.hpp"
#include "io/formats/tsplib_document.hpp"
#include "io/line_sieve.hpp"

namespace wcoreset::io {
namespace {

/// A section with a row `id value...` for each node, put in the order of the ids.
struct NodeRows {
  std::size_t width = 0;
  std::int64_t first_id = 1;  ///< 0 in some files
  std::vector<double> values;
  Slots slots;
};

struct Row {
  std::int64_t id;
  std::size_t start;
};

NodeRows read_node_rows(std::string_view section, std::size_t nodes, std::size_t most_width) {
  NodeRows found;
  std::vector<Row> rows;
  while (!section.empty()) {
    const std::string_view line = take_line(section);
    if (is_blank_or_comment(line)) continue;
    if (rows.size() == nodes) refuse_at(line, "there are more rows than the DIMENSION, {}", nodes);
    refuse_decimal_commas(line);
    Tokens tokens(line);
    rows.push_back({tokens.integer("a node's number", 0, static_cast<std::int64_t>(nodes)),
                    found.values.size()});
    tokens.numbers(found.values, &found.slots);
    tokens.expect_end();
    const std::size_t width = found.values.size() - rows.back().start;
    if (rows.size() == 1)
      found.width =
          std::clamp<std::size_t>(width, std::min<std::size_t>(2, most_width), most_width);
    if (width != found.width) {
      refuse_at(line, "the row has {} values after the node's number, not {}", width, found.width);
    }
  }
  if (rows.size() < nodes) {
    refuse_at(section, "the section is cut off: it has {} rows, but DIMENSION is {}", rows.size(),
              nodes);
  }

  std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.id, row.start); });
  NodeRows sorted{found.width, std::min<std::int64_t>(rows.front().id, 1), {}, {}};
  std::int64_t expected = sorted.first_id;
  for (const Row& row : rows) {
    if (row.id != expected++) {
      refuse_at(found.slots.coordinates[row.start], "node {} {}", std::min(row.id, expected - 1),
                row.id < expected ? "appears twice" : "is missing");
    }
    for (std::size_t i = row.start; i < row.start + found.width; ++i) {
      sorted.values.push_back(found.values[i]);
      sorted.slots.coordinates.push_back(found.slots.coordinates[i]);
    }
  }
  return sorted;
}

std::vector<double> read_masses(const TsplibDocument& document, std::size_t nodes) {
  if (!document.find("demand_section") && !document.word("type").ends_with("cvrp")) return {};
  NodeRows demands = read_node_rows(document.get("demand_section"), nodes, 1);
  std::vector<std::size_t> depots;
  const std::int64_t last_id = demands.first_id + static_cast<std::int64_t>(nodes) - 1;
  Tokens tokens(document.find("depot_section").value_or(""));
  while (!tokens.at_end() && !tokens.accept("-1")) {
    depots.push_back(tokens.integer("a depot", demands.first_id, last_id) - demands.first_id);
    if (depots.size() > nodes) refuse_at(tokens.position(), "there are more depots than nodes");
  }
  if (depots.empty()) {
    if (demands.values.front() != 0) refuse("no depot is named, and the first node has a demand");
    depots.push_back(0);
  }
  std::ranges::sort(depots);
  depots.erase(std::unique(depots.begin(), depots.end()), depots.end());
  Tokens capacity(document.get("capacity"));
  const double load = capacity.number("the capacity");
  capacity.expect_end();
  return cvrp_masses(std::move(demands.values), depots, load);
}

std::vector<double> read_matrix(const TsplibDocument& document, std::size_t nodes) {
  if (nodes > max_matrix_nodes) {
    refuse_at(document.get("dimension"), "a matrix may have {} nodes at most", max_matrix_nodes);
  }
  const std::string_view named = document.get("edge_weight_format");
  const std::string format = document.word("edge_weight_format");
  const bool full = format == "full_matrix";
  const bool by_row = format.ends_with("_row");
  if (!full && !((format.starts_with("upper_") || format.starts_with("lower_")) &&
                 (by_row || format.ends_with("_col")))) {
    refuse_at(named, "the EDGE_WEIGHT_FORMAT {} is not known", excerpt(named));
  }
  // One triangle by columns is the other by rows.
  const bool upper = format.starts_with("upper_") == by_row;
  const std::size_t diagonal = format.find("_diag_") == std::string::npos ? 0 : 1;

  Tokens tokens(document.get("edge_weight_section"));
  std::vector<double> listed;
  tokens.numbers(listed);
  tokens.expect_end();
  const std::size_t needed = full ? nodes * nodes : nodes * (nodes - 1) / 2 + diagonal * nodes;
  if (listed.size() != needed) {
    refuse_at(tokens.position(), "the matrix has {} numbers, but {} needs {} for {} nodes",
              listed.size(), excerpt(named), needed, nodes);
  }
  if (full) return listed;
  std::vector<double> matrix(nodes * nodes);
  auto next = listed.begin();
  for (std::size_t i = 0; i < nodes; ++i) {
    const std::size_t end = upper ? nodes : i + diagonal;
    for (std::size_t j = upper ? i + 1 - diagonal : 0; j < end; ++j) {
      matrix[i * nodes + j] = matrix[j * nodes + i] = *next++;
    }
  }
  return matrix;
}

/// Latitudes and longitudes, as degrees and minutes, on TSPLIB's globe with its value of pi.
std::vector<double> on_the_globe(const std::vector<double>& places) {
  constexpr double radius = 6378.388;
  const auto radians = [](double value) {
    const double degrees = std::trunc(value);
    return 3.141592 * (degrees + 5 * (value - degrees) / 3) / 180;
  };
  std::vector<double> points;
  for (std::size_t i = 0; i < places.size(); i += 2) {
    const double latitude = radians(places[i]);
    const double longitude = radians(places[i + 1]);
    const double ring = radius * std::cos(latitude);
    points.insert(points.end(), {ring * std::cos(longitude), ring * std::sin(longitude),
                                 radius * std::sin(latitude)});
  }
  return points;
}

void check_type(const TsplibDocument& document) {
  const std::string type = document.word("type");
  if (type == "atsp" || type == "acvrp" || type == "sop") {
    const std::string_view named = document.get("type");
    refuse_at(named, "the TYPE {} has asymmetric distances, which are not supported",
              excerpt(named));
  }
  if (type == "tour") refuse_at(document.get("type"), "this is a tour, not an instance");
}

/// An upper bound that a rigid motion does not change: a route that returns to the first node
/// after every stop, with a margin for rounded edge lengths.
double compute_max_route_length(const NodeRows& rows) {
  const std::span<const double> values = rows.values;
  double length = 0;
  for (std::size_t start = 0; start < values.size(); start += rows.width) {
    length += 2 * compute_distance(values.first(rows.width), values.subspan(start, rows.width));
  }
  return 2 * length;
}

Instance read_points(const TsplibDocument& document, std::size_t nodes, const ReadOptions& options,
                     Slots* slots) {
  const std::string metric = document.word("edge_weight_type");
  const auto is = [&](std::string_view start) { return metric.starts_with(start); };
  const bool turns = metric.empty() || is("euc_") || is("ceil_") || is("floor_") || is("exact_") ||
                     metric == "att";
  if (!turns) {
    const std::string_view named = document.get("edge_weight_type");
    if (metric != "geo" && !is("man_") && !is("max_")) {
      refuse_at(named, "the EDGE_WEIGHT_TYPE {} is not supported", excerpt(named));
    }
    if (slots != nullptr)
      refuse("coordinates of the type {} cannot be turned: their distances would change",
             excerpt(named));
  }
  const std::size_t widest = metric.empty() || metric.ends_with("3d") ? 3 : 2;
  NodeRows rows = read_node_rows(document.get("node_coord_section"), nodes, widest);
  if (!options.skip_input_checks) {
    check_tsplib_constraints(document,
                             turns && !is("exact_") ? compute_max_route_length(rows) : HUGE_VAL);
  }
  std::vector<double> masses = read_masses(document, nodes);
  if (metric == "geo") return {PointSet(on_the_globe(rows.values), 3, std::move(masses)), {}};
  if (slots != nullptr) {
    *slots = std::move(rows.slots);
    find_cost_headers(document, *slots);
  }
  return {PointSet(std::move(rows.values), rows.width, std::move(masses)), {}};
}

Instance parse(std::string_view text, const ReadOptions& options, Slots* slots) {
  const TsplibDocument document(text);
  check_type(document);
  const std::size_t nodes =
      Tokens(document.get("dimension")).integer("the DIMENSION", 1, max_points);
  if (document.word("edge_weight_type") != "explicit")
    return read_points(document, nodes, options, slots);
  if (slots != nullptr)
    refuse("an EXPLICIT matrix has no coordinates to move; its embedding only selects");
  if (!options.skip_input_checks) check_tsplib_constraints(document, HUGE_VAL);
  return embedded(DistanceMatrix{nodes, read_matrix(document, nodes), read_masses(document, nodes)},
                  options);
}

}  // namespace

constinit const FileDialect tsplib_files{
    "tsplib", "TSPLIB files", ".tsp .vrp .atsp",
    [](std::string_view start, const ReadOptions&) { return TsplibDocument::recognises(start); },
    parse};

}  // namespace wcoreset::io
