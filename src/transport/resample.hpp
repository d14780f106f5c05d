#pragma once

#include "wcoreset/transport/cloud.hpp"

namespace wcoreset::transport {

/// `count` points of equal mass that follow the cloud's distribution closely: it is cut into that
/// many runs of equal mass along a k-d order, and each run gives its mean.
void resample(const Cloud& cloud, std::size_t count, Cloud& sample);

}  // namespace wcoreset::transport
