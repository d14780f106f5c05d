#pragma once

#include "metric/fit.hpp"

namespace wcoreset::metric {

/// Finds the best of all rotations and reflections of a planar fit, and leaves it there.
/// The fit must have taken a step; the better that was, the quicker the search.
/// @return a lower bound on the cost at every one of them, within about 1e-9 of the best.
double search_all_turns(Fit& fit);

}  // namespace wcoreset::metric
