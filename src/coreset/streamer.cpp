#include "wcoreset/coreset/streamer.hpp"

#include <algorithm>
#include <numeric>

#include "wcoreset/core/parallel.hpp"
#include "wcoreset/metric/rounding.hpp"

namespace wcoreset {
namespace {

constexpr Breadth sifting{96, 3, 0.05};

constexpr std::size_t min_pool_capacity = 8192;
constexpr std::size_t pooled_per_center = 4;

/// Merging anchors is tried once the radius exceeds their largest one by this factor.
constexpr double merge_radius_factor = 1.3;

}  // namespace

Streamer::Streamer(const Metric& metric, Team& team, Goal goal, std::uint64_t seed)
    : metric_(metric), team_(team), goal_(goal), seed_(seed) {}

std::size_t Streamer::pool_capacity() const {
  return std::max(pooled_per_center * goal_.size.value_or(0), min_pool_capacity);
}

void Streamer::restore(std::span<const Member> anchors, std::vector<ItemPtr> pool) {
  for (const Member& anchor : anchors) {
    anchors_.add(anchor.item);
    radii_[anchor.item->index] = anchor.slack;
    working_radius_ = std::max(working_radius_, anchor.slack);
  }
  pool_ = std::move(pool);
}

Streamer::Choice Streamer::select(Centres centres, std::vector<Member> members) {
  Selector selector(metric_, team_, centres, std::move(members), goal_, seed_);
  selector.run();
  tally_ += selector.tally();
  double radius = 0;
  for (const Member& member : selector.members()) radius = std::max(radius, member.reach());
  return {std::move(centres), selector.members(), team_.max_of(radius)};
}

Verdicts Streamer::add(std::span<const ItemPtr> block) {
  if (!goal_.size) return cover_block(block);
  const std::size_t previous_pool_size = pool_.size();
  auto previous_radii = radii_;
  Verdicts verdicts;
  try {
    sift(members_of(block), verdicts);
    if (team_.sum_of(pool_.size()) > pool_capacity()) shrink_pool(verdicts);
  } catch (...) {
    pool_.resize(previous_pool_size);
    radii_ = std::move(previous_radii);
    throw;
  }
  return verdicts;
}

/// For a goal of radius: adds the centers that the block needs.
Verdicts Streamer::cover_block(std::span<const ItemPtr> block) {
  const Slot previous_count = anchors_.size();
  try {
    Selector selector(metric_, team_, anchors_, members_of(block), goal_, seed_);
    selector.run();
    tally_ += selector.tally();
    return {.assigned = selector.assignments()};
  } catch (...) {
    anchors_ = Centres(get_anchors().first(previous_count));
    throw;
  }
}

/// Forgets the instances that an anchor covers, and pools the others.
void Streamer::sift(std::vector<Member> block, Verdicts& verdicts) {
  std::vector<Work> work(block.size());
  parallel_for(block.size(), [&](std::size_t k) {
    work[k] = look_for_centre(metric_, anchors_, block[k].item->shape,
                              {0, anchors_.size(), sifting, working_radius_}, block[k].standing);
  });
  for (const Work& done : work) tally_.work += done;
  for (const Member& member : block) {
    const Link& link = member.standing.best;
    if (link.distance <= working_radius_ ||
        (link.centre != no_centre &&
         is_duplicate(member.item->shape, anchors_[link.centre].shape, link.distance))) {
      const Assignment& verdict = verdicts.assigned.emplace_back(assignment_of(member, anchors_));
      radii_[verdict.centre] = std::max(radii_[verdict.centre], verdict.distance);
    } else {
      pool_.push_back(member.item);
    }
  }
}

/// Keeps the anchors, unless the pool then needs so large a radius that merging some may be better.
Streamer::Choice Streamer::choose_from_pool() {
  std::vector<double> radii;
  for (const ItemPtr& anchor : anchors_.items()) radii.push_back(radii_[anchor->index]);
  team_.max(radii);  // each rank knows only the instances that it forgot
  const double widest = radii.empty() ? 0 : std::ranges::max(radii);

  Choice kept{.radius = infinity};
  if (anchors_.size() <= goal_.size) kept = select(anchors_, members_of(pool_));
  if (radii.empty() || kept.radius <= merge_radius_factor * widest) return kept;

  std::vector<Member> members = members_of(pool_);
  for (Slot slot = 0; slot < anchors_.size() && team_.leads(); ++slot) {
    members.push_back({anchors_.items()[slot], radii[slot]});
  }
  Choice afresh = select({}, std::move(members));
  return afresh.radius < kept.radius ? afresh : kept;
}

Streamer::Snapshot Streamer::snapshot() {
  if (!goal_.size) return {anchors_.items(), {}};
  const Choice choice = choose_from_pool();
  Snapshot snapshot{choice.centres.items(), {}};
  for (const Member& member : choice.members) {
    if (!is_anchor(*member.item)) {
      snapshot.verdicts.assigned.push_back(assignment_of(member, choice.centres));
    } else if (!member.is_centre) {
      snapshot.verdicts.merged.push_back(assignment_of(member, choice.centres));
    }
  }
  return snapshot;
}

/// For each chosen centre, whether it is an anchor from now on: if it was one or takes over from
/// one, and then the most popular others until the pool is half empty.
std::vector<bool> Streamer::new_anchors(const Choice& choice) {
  const Slot count = choice.centres.size();
  std::vector<std::uint64_t> followers(count);
  std::vector<std::uint64_t> inherited(count);
  for (const Member& member : choice.members) {
    ++(is_anchor(*member.item) ? inherited : followers)[member.standing.best.centre];
  }
  team_.sum(followers);
  team_.sum(inherited);

  std::vector<bool> anchored(count);
  std::vector<Slot> others;
  std::uint64_t pooled = 0;
  for (Slot slot = 0; slot < count; ++slot) {
    anchored[slot] = is_anchor(choice.centres[slot]) || inherited[slot] > 0;
    if (anchored[slot]) continue;
    others.push_back(slot);
    pooled += followers[slot];
  }
  std::ranges::sort(others, std::greater{},
                    [&](Slot slot) { return std::pair(followers[slot], slot); });
  for (auto slot = others.begin(); pooled > pool_capacity() / 2; ++slot) {
    anchored[*slot] = true;
    pooled -= followers[*slot];
  }
  return anchored;
}

void Streamer::shrink_pool(Verdicts& verdicts) {
  const Choice choice = choose_from_pool();
  const std::vector<bool> anchored = new_anchors(choice);
  working_radius_ = std::max(working_radius_, choice.radius);

  std::unordered_map<std::uint64_t, double> radii;
  anchors_ = {};
  for (Slot slot = 0; slot < choice.centres.size(); ++slot) {
    if (!anchored[slot]) continue;
    const Item& centre = choice.centres[slot];
    anchors_.add(choice.centres.items()[slot]);
    radii[centre.index] = is_anchor(centre) ? radii_[centre.index] : 0;
  }
  pool_.clear();
  for (const Member& member : choice.members) {
    if (!anchored[member.standing.best.centre]) {
      pool_.push_back(member.item);
      continue;
    }
    const Assignment verdict = assignment_of(member, choice.centres);
    radii[verdict.centre] = std::max(radii[verdict.centre], member.reach());
    if (!is_anchor(*member.item)) {
      verdicts.assigned.push_back(verdict);
    } else if (!member.is_centre) {
      verdicts.merged.push_back(verdict);
    }
  }
  radii_ = std::move(radii);
}

}  // namespace wcoreset
