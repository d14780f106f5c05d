#pragma once

#include <string>
#include <string_view>

#include "io/formats/tsplib_document.hpp"
#include "wcoreset/core/record.hpp"

// The costs that TSPLIB instances, tours and CVRPLIB solutions state.
namespace wcoreset::io {

/// Adds the headers that state a cost to `slots`.
void find_cost_headers(const TsplibDocument& document, Slots& slots);

/// Adapts a sidecar file of `original` to `record`, which a motion made of it. If the motion
/// scaled, a `Cost` line is updated and comments that state a cost are removed.
[[nodiscard]] std::string update_sidecar_costs(std::string sidecar, const Record& record,
                                               const Record& original);

}  // namespace wcoreset::io
