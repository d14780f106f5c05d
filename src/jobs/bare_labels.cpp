#include "jobs/bare_labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace wcoreset::jobs {
namespace {

/// So few numbers are a cost, a run time or the like.
constexpr std::size_t max_scalar_count = 3;

BareLabelFit get_fit(bool has_node_count) {
  return has_node_count ? BareLabelFit::plausible : BareLabelFit::wrong_node_count;
}

BareLabelFit assess_binary_vector(std::span<const double> values, std::size_t node_count) {
  if (values.size() < node_count) return BareLabelFit::wrong_node_count;
  const bool is_padded = std::ranges::count(values.subspan(node_count), 1) == 0;
  const bool is_for_edges = values.size() > 2 * node_count;
  return get_fit(is_padded || is_for_edges);
}

BareLabelFit assess_integers(std::span<const double> values, std::size_t node_count) {
  if (std::ranges::any_of(values, [](double x) { return x != std::floor(x) || x < -1; })) {
    return BareLabelFit::not_a_label;
  }
  std::map<double, std::size_t> counts;
  for (const double value : values) ++counts[value];
  counts.erase(-1);  // padding
  if (counts.empty()) return BareLabelFit::plausible;
  const double min_id = counts.begin()->first, max_id = counts.rbegin()->first;
  if (max_id <= 1) return assess_binary_vector(values, node_count);

  // A tour repeats only its first node, routes only the depot, and an edge list each node once.
  const auto is_regular = [&](std::size_t expected_count) {
    return std::ranges::all_of(counts, [&](const auto& entry) {
      return entry.second == expected_count || entry.first == min_id ||
             entry.first == values.front();
    });
  };
  const auto max_node_id = static_cast<double>(node_count);
  const bool is_contiguous =
      min_id <= 1 && max_id - min_id + 1 == static_cast<double>(counts.size());
  if (is_contiguous && counts.size() > max_scalar_count && (is_regular(1) || is_regular(2))) {
    const bool omits_depot = min_id == 1 && counts.size() + 1 == node_count;
    return get_fit(counts.size() == node_count || omits_depot);
  }
  const bool is_node_subset = is_regular(1) && values.size() <= node_count;
  const bool has_class_per_node = values.size() == node_count && is_contiguous;
  return max_id <= max_node_id && (is_node_subset || has_class_per_node)
             ? BareLabelFit::plausible
             : BareLabelFit::not_a_label;
}

}  // namespace

BareLabelFit assess_bare_label(std::span<const double> values, std::size_t node_count) {
  if (values.size() <= max_scalar_count) return BareLabelFit::plausible;
  const BareLabelFit fit = assess_integers(values, node_count);
  if (fit != BareLabelFit::not_a_label) return fit;
  for (const auto without_cost : {values.subspan(1), values.first(values.size() - 1)}) {
    if (assess_integers(without_cost, node_count) == BareLabelFit::plausible) {
      return BareLabelFit::plausible;
    }
  }
  return BareLabelFit::not_a_label;
}

}  // namespace wcoreset::jobs
