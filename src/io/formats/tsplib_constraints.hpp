#pragma once

#include "io/formats/tsplib_document.hpp"

namespace wcoreset::io {

/// Rejects a TYPE, header or section that changes the problem and that the distance ignores.
/// @param max_route_length an upper bound on the length of any route; may be infinite.
/// @throws TextError at the first such line.
void check_tsplib_constraints(const TsplibDocument& document, double max_route_length);

}  // namespace wcoreset::io
