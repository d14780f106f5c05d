#include "wcoreset/coreset/reducer.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "wcoreset/core/parallel.hpp"
#include "wcoreset/metric/rounding.hpp"

namespace wcoreset {
namespace {

constexpr std::size_t widest = Standing::levels - 1;

/// A look at only the newer centres gets their share of the effort, so that many such looks cost
/// about as much as one at all.
Breadth share_of(Breadth breadth, Slot unseen, Slot all) {
  const auto share = [&](std::size_t whole, std::size_t least) {
    return std::min(whole, least + whole * unseen / all);
  };
  breadth.sketches = share(breadth.sketches, 8);
  breadth.solves = share(breadth.solves, 1);
  return breadth;
}

}  // namespace

std::vector<Member> members_of(std::span<const ItemPtr> items) {
  std::vector<Member> members;
  members.reserve(items.size());
  for (const ItemPtr& item : items) members.push_back({item});
  return members;
}

Reducer::Reducer(const Metric& metric, Centres& centres, std::vector<Member> members,
                 Tolerance tolerance, std::size_t admitted, const Breadths& breadths)
    : metric_(metric),
      centres_(centres),
      members_(std::move(members)),
      tolerance_(tolerance),
      breadths_(breadths),
      admitted_(admitted),
      permanent_(centres.size()) {
  for (std::uint32_t member = 0; member < admitted_; ++member) enqueue(member);
}

bool Reducer::needs_attention(const Member& member) const {
  if (member.is_centre || member.reach() <= tolerance_.radius) return false;
  const Link& link = member.standing.best;
  return !tolerance_.spare_copies || link.centre == no_centre ||
         !is_duplicate(member.item->shape, centres_[link.centre].shape, link.distance);
}

void Reducer::enqueue(std::uint32_t member) {
  if (needs_attention(members_[member])) queue_.push({members_[member].reach(), member});
}

double Reducer::farthest() {
  for (; !queue_.empty(); queue_.pop()) {
    const Member& member = members_[queue_.top().member];
    if (!member.is_centre && member.reach() == queue_.top().reach) return member.reach();
  }
  return 0;
}

std::uint32_t Reducer::dequeue() {
  const Entry top = queue_.top();
  while (!queue_.empty() && !(queue_.top() < top)) queue_.pop();  // `commit` may have repeated it
  return top.member;
}

template <class Body>
void Reducer::for_members(std::span<const std::uint32_t> members, const Body& body) {
  std::vector<Work> done(members.size());
  parallel_for(members.size(), [&](std::size_t k) { done[k] = body(k, members_[members[k]]); });
  for (const Work& work : done) work_ += work;
  if (centres_.size() > permanent_) touched_.insert(touched_.end(), members.begin(), members.end());
}

/// Stops early once the member is well below `bar`; the look then stays to be finished.
Work Reducer::look(Member& member, std::size_t level, double bar) {
  Standing& standing = member.standing;
  const Slot seen = standing.seen[level], all = permanent_ + static_cast<Slot>(tentative_.size());
  if (seen == all || member.is_centre) return {};
  const double enough = std::max(tolerance_.radius, 0.99 * bar) - member.slack;
  const Work work = look_for_centre(
      metric_, centres_, member.item->shape,
      {seen, all, share_of(breadths_[level], all - seen, all), enough, permanent_}, standing);
  if (level == 0 || standing.best.distance > enough || !needs_attention(member)) {
    std::fill_n(standing.seen.begin(), level + 1, all);
  }
  return work;
}

void Reducer::admit(std::size_t end) {
  std::vector<std::uint32_t> newcomers(end - admitted_);
  std::iota(newcomers.begin(), newcomers.end(), admitted_);
  for_members(newcomers, [&](std::size_t, Member& member) { return look(member, 0, 0); });
  for (const std::uint32_t member : newcomers) enqueue(member);
  admitted_ = end;
}

/// Removes the `count` farthest members from the queue, once they have looked up to `level`.
std::vector<std::uint32_t> Reducer::take_farthest(std::size_t count, std::size_t level,
                                                  double floor) {
  const std::size_t largest_batch = std::clamp<std::size_t>(admitted_ / 512, 8, 1024);
  std::vector<std::uint32_t> ready;
  std::vector<std::uint32_t> behind;
  // Those that look too early must look again, so batches start near `count` and grow.
  for (std::size_t pass = 0;; ++pass) {
    const std::size_t batch_size = std::min(largest_batch, (count + 8) * (1 + pass / 2));
    while (ready.size() < count && behind.size() < batch_size && farthest() >= floor &&
           !queue_.empty()) {
      const std::uint32_t member = dequeue();
      (members_[member].standing.seen[level] == centres_.size() ? ready : behind).push_back(member);
    }
    if (behind.empty()) return ready;
    const double bar = std::min(farthest(), std::numeric_limits<double>::max());
    for_members(behind, [&](std::size_t, Member& member) {
      const auto& seen = member.standing.seen;
      return look(member, std::ranges::count(seen, centres_.size()), bar);
    });
    for (auto* members : {&ready, &behind}) {
      for (const std::uint32_t member : *members) enqueue(member);
      members->clear();
    }
  }
}

/// Promotes the members of the batch that are still among the farthest after their widest look,
/// and not close to one before them. Checking the latter first spares copies the wide look.
void Reducer::promote_independent(const std::vector<std::uint32_t>& batch, double floor,
                                  const FindStandIn& find_stand_in) {
  const Slot first = centres_.size();
  const double next = std::max(farthest(), floor);
  for (const std::uint32_t member : batch) centres_.add_tentatively(members_[member].item);
  std::vector<char> independent(batch.size());
  for_members(batch, [&](std::size_t k, Member& member) {
    const double bar = std::isinf(member.reach()) ? 0 : std::max(next, 0.8 * member.reach());
    Member rival{member.item, member.slack, {.best = member.standing.best}};
    const auto end = static_cast<Slot>(first + k);
    Work work = look_for_centre(metric_, centres_, member.item->shape,
                                {first, end, share_of(breadths_[widest], end - first, end + 1)},
                                rival.standing);
    if (rival.reach() < bar || !needs_attention(rival)) return work;
    work += look(member, widest, bar);
    independent[k] = static_cast<char>(member.reach() >= bar && needs_attention(member));
    return work;
  });
  centres_.truncate(first);
  std::vector<StandIn> stand_ins(batch.size());
  for_members(batch, [&](std::size_t k, Member&) {
    Work work;
    if (independent[k] != 0 && find_stand_in) stand_ins[k] = find_stand_in(batch[k], work);
    return work;
  });
  // The batch was not compared with its stand-ins, so what may be a copy of one waits a turn.
  std::vector<Fingerprint> standing_in;
  for (std::size_t k = 0; k < batch.size(); ++k) {
    const ItemPtr& stand_in = stand_ins[k].item;
    const Fingerprint& own = (stand_in ? stand_in : members_[batch[k]].item)->shape.fingerprint;
    const bool waits =
        stand_in ? centres_.may_hold_copy(own)
                 : std::ranges::any_of(standing_in, std::bind_front(&Fingerprint::matches, own));
    if (independent[k] != 0 && !waits) {
      if (stand_in) standing_in.push_back(own);
      promote(batch[k], stand_ins[k]);
    }
    enqueue(batch[k]);
  }
}

void Reducer::promote(std::uint32_t number, const StandIn& stand_in) {
  Member& member = members_[number];
  const Slot slot = centres_.size();
  tentative_.push_back({number, member.standing.best, stand_in});
  member.standing.best = {slot, stand_in.estimate, stand_in.distance};
  if (const auto own = stand_in.item ? stand_in.member : number) {
    members_[*own].standing.best = {slot, 0, 0};
    members_[*own].is_centre = true;
    touched_.push_back(*own);
  }
  touched_.push_back(number);
  centres_.add_tentatively(stand_in.item ? stand_in.item : member.item);
}

void Reducer::grow(std::size_t count, double floor, const FindStandIn& find_stand_in) {
  for (const std::size_t end = centres_.size() + count; centres_.size() < end;) {
    const std::size_t have = centres_.size(), left = end - have;
    // The last go in ever smaller batches, down to a share of the centres too small to matter.
    const std::size_t usual = std::min<std::size_t>({1 + have / 16, (left + 1) / 2, 64});
    const std::size_t batch_size = std::clamp(have / 512, usual, std::min<std::size_t>(left, 256));
    const auto batch = take_farthest(batch_size, widest - 1, floor);
    if (batch.empty()) return;
    promote_independent(batch, floor, find_stand_in);
  }
}

void Reducer::settle() {
  for (const std::uint32_t member : take_farthest(1, widest, 0)) enqueue(member);
}

double Reducer::radius_after(std::size_t count) {
  if (count >= admitted_) return 0;
  // Those at the top may not have seen the last centres, and few centres change much.
  for (const std::uint32_t member : take_farthest(std::min<std::size_t>(count + 1, 32), 0, 0)) {
    enqueue(member);
  }
  std::vector<double> reaches;
  for (std::size_t k = 0; k < admitted_; k += admitted_ / 4096 + 1) {
    reaches.push_back(members_[k].reach());
  }
  const auto nth =
      reaches.begin() + static_cast<std::ptrdiff_t>(count * reaches.size() / admitted_);
  std::ranges::nth_element(reaches, nth, std::greater{});
  return *nth;
}

void Reducer::commit(std::span<const ItemPtr> accepted) {
  // Up to here the accepted centres are the tentative ones, and all that was learnt of them holds.
  Slot common = permanent_;
  while (common < centres_.size() && common - permanent_ < accepted.size() &&
         centres_[common].index == accepted[common - permanent_]->index) {
    ++common;
  }
  std::unordered_map<std::uint64_t, Slot> new_slots;
  for (Slot k = 0; k < accepted.size(); ++k) new_slots[accepted[k]->index] = permanent_ + k;

  std::ranges::sort(touched_);
  touched_.erase(std::unique(touched_.begin(), touched_.end()), touched_.end());
  for (const std::uint32_t touched : touched_) {
    Member& member = members_[touched];
    Standing& standing = member.standing;
    std::erase_if(standing.tried, [&](Slot slot) { return slot >= common; });
    for (Slot& seen : standing.seen) seen = std::min(seen, common);
    if (standing.best.centre == no_centre || standing.best.centre < permanent_) continue;
    if (const auto kept = new_slots.find(centres_[standing.best.centre].index);
        kept != new_slots.end()) {
      standing.best.centre = kept->second;
      standing.fallback = standing.best;
      continue;
    }
    // The withdrawn centre may have hidden others from the member's looks.
    if (!member.is_centre) standing = {.fallback = standing.fallback};
    standing.best = standing.fallback;
    member.is_centre = false;
    if (touched < admitted_) enqueue(touched);
  }
  // A merge may have taken a member itself in place of its stand-in.
  for (const Promotion& promotion : tentative_) {
    Member& member = members_[promotion.member];
    if (const auto own = new_slots.find(member.item->index); own != new_slots.end()) {
      member.standing.best = member.standing.fallback = {own->second, 0, 0};
      member.is_centre = true;
    }
  }
  centres_.truncate(permanent_);
  for (const ItemPtr& item : accepted) centres_.add(item);
  permanent_ = centres_.size();
  tentative_.clear();
  touched_.clear();
}

}  // namespace wcoreset
