#pragma once

#include <optional>

#include "metric/linear_algebra.hpp"
#include "wcoreset/transport/cloud.hpp"

namespace wcoreset::metric {

/// The rotation that makes one centred cloud a copy of the other, up to rounding, if there is one.
/// Sketches cannot find it for symmetric shapes, whose frames are arbitrary. The search has a
/// budget, which only shapes with very many near-symmetries in high dimensions use up.
/// @param rounding_error the sum of the two clouds' largest displacements by rounding.
[[nodiscard]] std::optional<Matrix> find_congruence(const Cloud& source, const Cloud& target,
                                                    double rounding_error);

}  // namespace wcoreset::metric
