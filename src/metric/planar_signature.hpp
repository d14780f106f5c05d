#pragma once

#include "metric/profile.hpp"
#include "wcoreset/metric/metric.hpp"

namespace wcoreset::metric {

/// Numbers that no turn or reflection changes, from harmonics laid out as in a planar sketch.
[[nodiscard]] Signature planar_signature(const Profile& harmonics, double spread);

/// A lower bound on the squared estimate of two flat shapes, which stays sharp near 0.
[[nodiscard]] float squared_magnitude_distance(const Signature& a, const Signature& b);

}  // namespace wcoreset::metric
