#pragma once

#include <cstdint>
#include <span>

namespace wcoreset::jobs {

enum class BareLabelFit : std::uint8_t {
  not_a_label,  ///< the numbers can be the coordinates of some instance
  plausible,
  wrong_node_count,
};

/// Assesses a record of bare numbers as the label of an instance with `node_count` nodes: a cost, a
/// tour, routes, node ids or a class for each node, with or without a cost at either end.
[[nodiscard]] BareLabelFit assess_bare_label(std::span<const double> values,
                                             std::size_t node_count);

}  // namespace wcoreset::jobs
