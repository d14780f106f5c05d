#pragma once

#include <cstdint>
#include <string_view>

#include "wcoreset/core/point_set.hpp"

// What the text of a sidecar file says: 0/1 node labels, a TSPLIB tour, or CVRPLIB routes.
namespace wcoreset::io {

enum class LabelFit : std::uint8_t {
  unknown,   ///< the layout is not recognized
  complete,  ///< it covers exactly the instance's nodes
  partial,   ///< routes that omit nodes, or a tour with extra depot copies; possible but unusual
  mismatch,  ///< it cannot belong to the instance
};

[[nodiscard]] LabelFit assess_label_fit(std::string_view label, const PointSet& instance);

}  // namespace wcoreset::io
