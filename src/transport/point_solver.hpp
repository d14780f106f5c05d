#pragma once

#include "wcoreset/transport/solver.hpp"

/// The functions of solver.hpp, without the merging of coincident points.
namespace wcoreset::transport {

bool solve_points(const Cloud& source, const Cloud& target, Plan& plan, SolveOptions options);

void estimate_point_prices(const Cloud& source, const Cloud& target, std::vector<double>& prices,
                           bool warm);

[[nodiscard]] double compute_point_emd(const Cloud& source, const Cloud& target);

}  // namespace wcoreset::transport
