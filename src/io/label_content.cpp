#include "io/label_content.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/text.hpp"

namespace wcoreset::io {
namespace {

/// Appends the numbers up to the next word. Unlike `Tokens::numbers`, it never throws.
void read_numbers(Tokens& tokens, std::vector<double>& values) {
  while (const auto value = as_number(tokens.peek())) {
    values.push_back(*value);
    tokens.word();
  }
}

LabelFit assess_tour(std::vector<double> tour, const PointSet& instance) {
  tour.erase(std::ranges::find(tour, -1), tour.end());
  const std::size_t node_count = std::set(tour.begin(), tour.end()).size();
  if (node_count == instance.size()) return LabelFit::complete;
  // LKH writes a routing solution as one tour through copies of the depot.
  return instance.masses().empty() ? LabelFit::mismatch : LabelFit::partial;
}

LabelFit assess_routes(std::string_view label, const PointSet& instance) {
  std::vector<double> customers;
  while (!label.empty()) {
    const std::string_view line = take_line(label);
    if (!Tokens(line).accept("route")) continue;
    Tokens tokens(line.substr(line.find(':') + 1));
    read_numbers(tokens, customers);
  }
  if (customers.empty()) return LabelFit::unknown;
  const auto [min_id, max_id] = std::ranges::minmax(customers);
  const auto node_count = static_cast<double>(instance.size());
  if (max_id > node_count) return LabelFit::mismatch;
  // Customers count from 1, or from 2 where the depot is node 1.
  return max_id - std::max(min_id, 1.0) + 2 == node_count ? LabelFit::complete : LabelFit::partial;
}

LabelFit assess_numbers(std::span<const double> values, const PointSet& instance) {
  if (values.size() < 2) return LabelFit::unknown;
  const auto compare_count = [&](std::size_t node_count) {
    return node_count == instance.size() ? LabelFit::complete : LabelFit::mismatch;
  };
  if (std::ranges::all_of(values, [](double value) { return value == 0 || value == 1; })) {
    return compare_count(values.size());
  }
  // Concorde writes the node count, and then the tour from 0.
  const auto tour = values.subspan(1);
  const auto node_count = static_cast<double>(tour.size());
  if (values.front() == node_count && std::ranges::max(tour) + 1 == node_count) {
    return compare_count(tour.size());
  }
  return LabelFit::unknown;
}

}  // namespace

LabelFit assess_label_fit(std::string_view label, const PointSet& instance) {
  label = without_bom(label);
  Tokens tokens(label);
  std::vector<double> values;
  read_numbers(tokens, values);
  if (tokens.at_end()) return assess_numbers(values, instance);
  constexpr std::string_view tour_keyword = "TOUR_SECTION";
  const std::size_t tour_offset = label.find(tour_keyword);
  if (tour_offset == label.npos) return assess_routes(label, instance);
  Tokens tour_tokens(label.substr(tour_offset + tour_keyword.size()));
  values.clear();
  read_numbers(tour_tokens, values);
  return values.empty() ? LabelFit::unknown : assess_tour(std::move(values), instance);
}

}  // namespace wcoreset::io
