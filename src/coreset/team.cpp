#include "wcoreset/coreset/team.hpp"

#include <algorithm>
#include <iterator>

namespace wcoreset {

std::vector<ItemPtr> Proposal::items() const {
  std::vector<ItemPtr> result(candidates.size());
  std::ranges::transform(candidates, result.begin(), [](const Candidate& candidate) {
    return candidate.stand_in.item ? candidate.stand_in.item : candidate.item;
  });
  return result;
}

Proposal concatenate(std::vector<Proposal> proposals) {
  Proposal all;
  for (Proposal& part : proposals) {
    std::ranges::move(part.candidates, std::back_inserter(all.candidates));
    std::ranges::move(part.links, std::back_inserter(all.links));
    all.floor = std::max(all.floor, part.floor);
    all.path_cost = std::max(all.path_cost, part.path_cost);
  }
  return all;
}

}  // namespace wcoreset
