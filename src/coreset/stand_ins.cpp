#include "wcoreset/coreset/stand_ins.hpp"

#include <algorithm>

namespace wcoreset {

void StandIns::grow(Reducer& reducer, std::size_t count, double radius) {
  // Without signatures, each search would compute the distance to the whole sample.
  if (!metric_.has_signatures() || radius == 0 || std::isinf(radius)) return reducer.grow(count);
  const auto& members = reducer.members();
  const std::size_t size = std::min(members.size(), 4096 + std::size_t{4} * centres_.size());
  while (sample_.size() < size) sample_.add(members[sample_.size()].item);
  reducer.grow(count, 0, [&](std::uint32_t number, Work& work) {
    return find(members[number], number, radius, work);
  });
}

StandIn StandIns::find(const Member& member, std::uint32_t number, double radius,
                       Work& work) const {
  constexpr Breadth breadth{128, 2, 0};
  const double limit = std::min(radius - member.slack, 0.98 * member.standing.best.distance);
  if (limit <= 0) return {};
  Standing standing{.best = {.distance = limit}, .tried = {number}};
  work +=
      look_for_centre(metric_, sample_, member.item->shape, {0, sample_.size(), breadth}, standing);
  const auto [neighbour, estimate, distance] = standing.best;
  if (neighbour == no_centre || centres_.may_hold_copy(sample_[neighbour].shape.fingerprint)) {
    return {};
  }
  return {sample_.items()[neighbour], distance, estimate, neighbour};
}

}  // namespace wcoreset
