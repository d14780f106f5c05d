#include "wcoreset/coreset/selector.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "wcoreset/core/random.hpp"

namespace wcoreset {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
constexpr std::size_t admissions_per_step = 8192;
constexpr std::size_t centres_per_rank_and_round = 256;

Tolerance tolerance_for(const Goal& goal) { return {goal.radius, goal.radius == 0}; }

/// Shuffles the members, so that every prefix is a random sample, and restores saved standings.
std::vector<Member> arranged(std::vector<Member> members, const Centres& centres,
                             std::uint64_t seed, std::vector<Standing>& standings) {
  std::vector<std::pair<std::uint64_t, std::size_t>> order(members.size());
  for (std::size_t k = 0; k < members.size(); ++k) {
    order[k] = {random_key(seed, members[k].item->index), k};
  }
  std::ranges::sort(order);
  std::vector<Member> shuffled;
  shuffled.reserve(members.size());
  for (const auto& [key, k] : order) shuffled.push_back(std::move(members[k]));
  for (std::size_t k = 0; k < standings.size(); ++k) {
    shuffled.at(k).standing = std::move(standings[k]);
  }
  std::unordered_map<std::uint64_t, Slot> slots;
  for (Slot slot = 0; slot < centres.size(); ++slot) slots[centres[slot].index] = slot;
  for (Member& member : shuffled) {
    const auto own = slots.find(member.item->index);
    member.is_centre = own != slots.end();
    if (member.is_centre) member.standing.best = member.standing.fallback = {own->second, 0, 0};
  }
  return shuffled;
}

Proposal tentative_centres(Reducer& reducer, double floor) {
  Proposal proposal{.floor = std::max(floor, reducer.farthest())};
  for (const auto& [member, link, stand_in] : reducer.tentative()) {
    const Member& promoted = reducer.members()[member];
    proposal.candidates.push_back(
        {promoted.item, promoted.slack, link.distance, link.estimate, stand_in});
  }
  return proposal;
}

}  // namespace

Selector::Selector(const Metric& metric, Team& team, Centres& centres, std::vector<Member> members,
                   Goal goal, std::uint64_t seed, SelectorState state)
    : metric_(metric),
      team_(team),
      centres_(centres),
      goal_(goal),
      reducer_(metric, centres, arranged(std::move(members), centres, seed, state.standings),
               tolerance_for(goal), state.standings.size()),
      stand_ins_(metric, centres),
      stage_(state.stage),
      admitting_(state.admitting),
      tally_(state.tally) {
  plan_stages(seed);
}

/// A sample gets three standard deviations fewer centres than its share, because it may by chance
/// hold fewer than its share of the instances that need one.
void Selector::plan_stages(std::uint64_t seed) {
  const auto& members = reducer_.members();
  const std::uint64_t total = team_.sum_of(members.size());
  // Samples know nothing of balls that they lack, whose centres should come first.
  const bool has_balls =
      team_.sum_of(std::ranges::any_of(members, [](const Member& m) { return m.slack > 0; })) > 0;
  stages_ = {{members.size(), goal_.size.value_or(unlimited)}};
  for (unsigned halvings = 1; (total >> halvings) >= 64 && !has_balls; halvings += 1) {
    const auto sample = std::ranges::partition_point(members, [&](const Member& member) {
      return random_key(seed, member.item->index) >> (64 - halvings) == 0;
    });
    std::size_t quota = unlimited;
    if (goal_.size) {
      const double share =
          std::ldexp(static_cast<double>(*goal_.size), -static_cast<int>(halvings));
      quota = static_cast<std::size_t>(std::max(0.0, share - 3 * std::sqrt(share)));
      if (quota < 2) break;
    }
    stages_.insert(stages_.begin(), {static_cast<std::size_t>(sample - members.begin()), quota});
  }
}

bool Selector::step() {
  if (stage_ == stages_.size()) return false;
  if (admitting_) {
    admitting_ = admit_more();
  } else if (!hold_round()) {
    if (++stage_ == stages_.size()) reducer_.settle();
    admitting_ = true;
  }
  const Work& work = reducer_.work();
  const Work added{work.solves - counted_.solves, work.sketches - counted_.sketches,
                   work.signatures - counted_.signatures};
  counted_ = work;
  tally_.work += added;
  tally_.reduce_path += team_.max_of(added.cost());
  return stage_ < stages_.size();
}

bool Selector::admit_more() {
  const std::size_t end = stages_[stage_].members;
  reducer_.admit(std::min(end, reducer_.admitted() + admissions_per_step));
  return team_.sum_of(end - reducer_.admitted()) > 0;
}

/// @return whether the round added a centre.
bool Selector::hold_round() {
  const std::size_t have = centres_.size(), quota = stages_[stage_].centres;
  if (have >= quota) return false;
  // Rounds grow with the centres, and shrink again so that the last ones go to the very farthest.
  const std::size_t left = quota - have;
  const std::size_t count = std::min({std::max(have / 2, std::min<std::size_t>(have, 16)) + 1,
                                      stage_ + 1 < stages_.size() ? left : left - left / 4,
                                      centres_per_rank_and_round * team_.size()});
  const Proposal verdict = team_.merge(
      propose(count), [&](std::vector<Proposal> parts) { return reduce(std::move(parts), count); });

  reducer_.commit(verdict.items());
  tally_.merge_path += verdict.path_cost;
  ++tally_.rounds;
  return !verdict.candidates.empty();
}

/// The last centres of a size are the far instances themselves. They stand for no others, so a
/// stream that resumes the result can give them up for new ones.
double Selector::stand_in_radius() {
  if (!goal_.size) return goal_.radius;
  if (*goal_.size - centres_.size() <= *goal_.size / 12) return 0;
  return reducer_.radius_after((stages_[stage_].centres - centres_.size()) / team_.size());
}

/// A rank offers its share of the round, and enough more to cover the scatter among the ranks.
Proposal Selector::propose(std::size_t count) {
  const double share = static_cast<double>(count) / static_cast<double>(team_.size());
  const auto offer = static_cast<std::size_t>(share + 2 * std::sqrt(share) + 1);
  stand_ins_.grow(reducer_, std::min(count, offer), stand_in_radius());
  return tentative_centres(reducer_, 0);
}

/// A node of the merge tree: the same reduce, on the candidates. It accepts none that is nearer
/// than an instance that some rank has left out, except that the farthest always goes on.
Proposal Selector::reduce(std::vector<Proposal> proposals, std::size_t count) {
  const Proposal all = concatenate(std::move(proposals));
  std::vector<Member> members;
  double farthest = 0;
  for (const auto& [item, slack, distance, estimate, stand_in] : all.candidates) {
    members.push_back({item, slack, {.best = {no_centre, estimate, distance}}});
    farthest = std::max(farthest, members.back().reach());
  }
  Centres chosen;
  const std::size_t member_count = members.size();
  Reducer reducer(metric_, chosen, std::move(members), tolerance_for(goal_), member_count,
                  rival_search);
  reducer.grow(count, std::min(all.floor, farthest), [&](std::uint32_t member, Work&) {
    const StandIn& given = all.candidates[member].stand_in;
    if (!given.item || chosen.may_hold_copy(given.item->shape.fingerprint)) return StandIn{};
    return StandIn{given.item, given.distance, given.estimate};
  });
  Proposal merged = tentative_centres(reducer, all.floor);
  merged.path_cost = all.path_cost + reducer.work().cost();
  tally_.work += reducer.work();
  return merged;
}

SelectorState Selector::state() const {
  SelectorState state{stage_, admitting_, tally_, {}};
  for (const Member& member : std::span(members()).first(reducer_.admitted())) {
    state.standings.push_back(member.standing);
  }
  return state;
}

Assignment assignment_of(const Member& member, const Centres& centres) {
  const Link& link = member.standing.best;
  if (link.centre == no_centre) throw std::domain_error("the metric gave no finite distance");
  return {member.item->index, centres[link.centre].index, link.distance};
}

std::vector<Assignment> Selector::assignments() const {
  std::vector<Assignment> result;
  result.reserve(members().size());
  for (const Member& member : members()) result.push_back(assignment_of(member, centres_));
  return result;
}

double Selector::progress() const {
  const double admitted =
      static_cast<double>(reducer_.admitted() + 1) / static_cast<double>(members().size() + 1);
  if (!goal_.size) return 0.9 * admitted;
  return (admitted + centres_.size() / static_cast<double>(*goal_.size)) / 2;
}

}  // namespace wcoreset
