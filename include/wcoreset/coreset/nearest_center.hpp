#pragma once

#include <span>

#include "wcoreset/coreset/centres.hpp"
#include "wcoreset/metric/match.hpp"

namespace wcoreset {

struct NearestCenter {
  std::size_t query = 0;  ///< index among the queries
  Slot center = 0;
  Match match;  ///< takes the query onto the center; the shapes' errors are not added
};

/// The closest pair of a query and a center, to within about 1% on average. Unlike
/// `look_for_centre`, which needs only a center within some radius, it spends what accuracy takes.
/// @param queries one instance, under each of the transforms that the metric does not search.
[[nodiscard]] NearestCenter find_nearest_center(const MatchingMetric& metric,
                                                const Centres& centers,
                                                std::span<const Shape> queries);

}  // namespace wcoreset
