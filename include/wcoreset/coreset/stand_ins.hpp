#pragma once

#include "wcoreset/coreset/reducer.hpp"

namespace wcoreset {

/// Finds a far member's nearest neighbour among a sample of the members.
///
/// Where distances concentrate, a far instance covers little but itself. Its nearest neighbour is a
/// more typical one on the same side, which covers it and others like it.
class StandIns {
 public:
  StandIns(const Metric& metric, const Centres& centres) : metric_(metric), centres_(centres) {}

  /// `Reducer::grow`, with a stand-in for each far member that one brings within `radius`.
  /// The reducer's members must be in a random order.
  void grow(Reducer& reducer, std::size_t count, double radius);

 private:
  [[nodiscard]] StandIn find(const Member& member, std::uint32_t number, double radius,
                             Work& work) const;

  const Metric& metric_;
  const Centres& centres_;
  Centres sample_;  ///< the first members
};

}  // namespace wcoreset
