#include "wcoreset/coreset/baselines.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "wcoreset/core/parallel.hpp"
#include "wcoreset/core/random.hpp"
#include "wcoreset/metric/rounding.hpp"

namespace wcoreset {
namespace {

void shuffle(std::vector<ItemPtr>& items, std::uint64_t seed) {
  std::ranges::sort(items, {}, [&](const ItemPtr& item) { return random_key(seed, item->index); });
}

Proposal proposal_of(std::span<const ItemPtr> items) {
  Proposal proposal;
  for (const ItemPtr& item : items) proposal.candidates.push_back({item});
  return proposal;
}

/// Algorithm 1.
class RecursiveGonzalez {
 public:
  RecursiveGonzalez(const Metric& metric, std::vector<ItemPtr> items, Goal goal, std::size_t width)
      : metric_(metric),
        items_(std::move(items)),
        links_(items_.size()),
        goal_(goal),
        limit_(goal.size.value_or(items_.size())),
        width_(width) {}

  Selection run(Progress& progress) && {
    std::vector<std::size_t> everything(items_.size());
    std::iota(everything.begin(), everything.end(), 0);
    if (!items_.empty()) buffers_.emplace(infinity, Buffer{no_centre, std::move(everything)});
    while (!buffers_.empty() && result_.centres.size() < limit_) {
      split(buffers_.extract(buffers_.begin()).mapped(), progress);
    }
    for (std::size_t k = 0; k < items_.size(); ++k) {
      result_.assignments.push_back(
          {items_[k]->index, result_.centres[links_[k].centre]->index, links_[k].distance});
    }
    return std::move(result_);
  }

 private:
  struct Buffer {
    Slot node;
    std::vector<std::size_t> members;
  };

  [[nodiscard]] bool is_linked_to_duplicate(std::size_t member, const Link& link) const {
    return link.distance == 0 ||
           (goal_.radius == 0 && is_duplicate(items_[member]->shape,
                                              result_.centres[link.centre]->shape, link.distance));
  }

  void split(const Buffer& buffer, Progress& progress) {
    const auto& members = buffer.members;
    std::vector<Link> clusters(members.size());
    std::size_t next = 0;
    for (std::size_t round = 0; round < width_ && result_.centres.size() < limit_; ++round) {
      const auto slot = static_cast<Slot>(result_.centres.size());
      const Shape& centre = result_.centres.emplace_back(items_[members[next]])->shape;
      result_.parents.push_back(buffer.node);
      parallel_for(members.size(), [&](std::size_t k) {
        const double distance = k == next ? 0 : metric_.certify(items_[members[k]]->shape, centre);
        if (distance < clusters[k].distance) clusters[k] = {.centre = slot, .distance = distance};
      });
      result_.tally.work.solves += members.size() - 1;
      progress.update("selecting", -1, std::to_string(result_.centres.size()) + " centres");
      next = static_cast<std::size_t>(std::ranges::max_element(clusters, {}, &Link::distance) -
                                      clusters.begin());
      if (is_linked_to_duplicate(members[next], clusters[next])) break;
    }

    std::map<Slot, std::pair<double, std::vector<std::size_t>>> outside;
    for (std::size_t k = 0; k < members.size(); ++k) {
      Link& link = links_[members[k]];
      if (clusters[k].distance <= link.distance) link = clusters[k];
      if (link.distance <= goal_.radius) continue;
      if (is_linked_to_duplicate(members[k], link)) continue;
      auto& [farthest, rest] = outside[clusters[k].centre];
      farthest = std::max(farthest, link.distance);
      rest.push_back(members[k]);
    }
    for (auto& [node, rest] : outside)
      buffers_.emplace(rest.first, Buffer{node, std::move(rest.second)});
  }

  const Metric& metric_;
  std::vector<ItemPtr> items_;
  std::vector<Link> links_;
  Goal goal_;
  std::size_t limit_;
  std::size_t width_;
  std::multimap<double, Buffer, std::greater<>> buffers_;  ///< by their farthest instance
  Selection result_;
};

}  // namespace

Selection select_as_printed(const Metric& metric, Team& team, std::vector<ItemPtr> items, Goal goal,
                            std::size_t width, std::uint64_t seed, Progress& progress) {
  if (team.height() > 0) goal.radius /= static_cast<double>(team.height() + 1) * (1 + 1e-12);
  const auto reduce = [&](std::vector<ItemPtr> part) {
    shuffle(part, seed);
    return RecursiveGonzalez(metric, std::move(part), goal, width).run(progress);
  };
  Selection selection = reduce(std::move(items));
  const Proposal verdict =
      team.merge(proposal_of(selection.centres), [&](std::vector<Proposal> parts) {
        const Proposal all = concatenate(std::move(parts));
        Selection level = reduce(all.items());
        selection.parents = level.parents;
        selection.tally.work += level.tally.work;
        Proposal merged = proposal_of(level.centres);
        merged.links = all.links;
        std::ranges::copy_if(level.assignments, std::back_inserter(merged.links),
                             [](const Assignment& link) { return link.centre != link.index; });
        return merged;
      });

  selection.centres = verdict.items();
  std::unordered_map<std::uint64_t, Assignment> absorbed;
  for (const Assignment& link : verdict.links) absorbed[link.index] = link;
  for (Assignment& assignment : selection.assignments) {
    for (auto link = absorbed.find(assignment.centre); link != absorbed.end();
         link = absorbed.find(assignment.centre)) {
      assignment.centre = link->second.centre;
      assignment.distance += link->second.distance;
    }
  }
  return selection;
}

std::vector<ItemPtr> sample_uniformly(Team& team, std::span<const ItemPtr> items, std::size_t count,
                                      std::uint64_t seed) {
  const auto draw = [&](std::vector<ItemPtr> part) {
    shuffle(part, seed);
    return proposal_of(std::span(part).first(std::min(count, part.size())));
  };
  return team
      .merge(
          draw({items.begin(), items.end()}),
          [&](std::vector<Proposal> parts) { return draw(concatenate(std::move(parts)).items()); })
      .items();
}

}  // namespace wcoreset
