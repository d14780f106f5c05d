#include "wcoreset/coreset/search.hpp"

#include <algorithm>

namespace wcoreset {
namespace {

constexpr std::ptrdiff_t lead = 18;
constexpr std::size_t max_prefetched_point_bytes = 2048;

struct Prospect {
  float estimate;
  Slot centre;
  auto operator<=>(const Prospect&) const = default;
};

double estimate_to_beat(const Link& best, double margin) {
  return std::sqrt(double{best.estimate} * best.estimate + margin * best.distance * best.distance);
}

// Unless these are inlined, GCC takes them for functions without effect and drops the calls.
[[gnu::always_inline]] inline void prefetch(std::span<const std::byte> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 64) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
}

/// A solve starts by reading both point sets, which are seldom in the cache.
[[gnu::always_inline]] inline void prefetch_points(const Shape& shape) {
  const auto bytes = std::as_bytes(shape.points.coordinates());
  prefetch(bytes.first(std::min(bytes.size(), max_prefetched_point_bytes)));
}

/// Centres and their sketches are scattered in memory, and a look uses each only once. Each of the
/// three steps to a sketch is asked for some turns before the next one needs it.
[[gnu::always_inline]] inline void prefetch_ahead(const Centres& centres,
                                                  std::span<const Slot> slots,
                                                  std::ptrdiff_t turn) {
  const auto ahead = [&](std::ptrdiff_t turns) {
    return turn + turns >= 0 && turn + turns < std::ssize(slots)
               ? &centres.items()[slots[turn + turns]]
               : nullptr;
  };
  if (const ItemPtr* item = ahead(lead)) __builtin_prefetch(item);
  if (const ItemPtr* item = ahead(2 * lead / 3)) {
    prefetch(std::as_bytes(std::span(&(*item)->shape, 1)).first(sizeof(Shape) - sizeof(Signature)));
  }
  if (const ItemPtr* item = ahead(lead / 3)) {
    const Shape& shape = (*item)->shape;
    prefetch(shape.compact_sketch.empty() ? std::as_bytes(std::span(shape.sketch))
                                          : std::as_bytes(std::span(shape.compact_sketch)));
    __builtin_prefetch(shape.frame.data());
  }
}

}  // namespace

Work look_for_centre(const Metric& metric, const Centres& centres, const Shape& shape,
                     const Look& look, Standing& standing) {
  thread_local std::vector<Slot> slots;
  thread_local std::vector<Prospect> prospects;
  const std::size_t range = look.end - look.begin;
  const std::size_t count = metric.has_signatures() ? look.breadth.sketches : range;
  const std::size_t signatures =
      centres.shortlist(shape.signature, look.begin, look.end, count, slots);
  if (count < range && look.breadth.seeks_copies) {
    centres.add_possible_copies(shape.fingerprint, look.begin, look.end, count, slots);
  }
  Work work{.sketches = slots.size(), .signatures = signatures};

  prefetch_points(shape);
  prospects.clear();
  const double worth_solving = estimate_to_beat(standing.best, look.breadth.margin);
  for (std::ptrdiff_t k = -lead; k < std::ssize(slots); ++k) {
    prefetch_ahead(centres, slots, k);
    if (k < 0) continue;
    const float estimate = metric.estimate(shape, centres[slots[k]].shape);
    if (estimate <= worth_solving) prospects.push_back({estimate, slots[k]});
  }
  const std::size_t ranked =
      std::min(prospects.size(), look.breadth.solves + standing.tried.size() + 1);
  std::ranges::partial_sort(prospects, prospects.begin() + static_cast<std::ptrdiff_t>(ranked));

  for (const auto& [estimate, centre] : std::span(prospects).first(ranked)) {
    if (work.solves == look.breadth.solves || standing.best.distance <= look.enough ||
        estimate > estimate_to_beat(standing.best, look.breadth.margin)) {
      break;
    }
    if (centre == standing.best.centre || std::ranges::count(standing.tried, centre) != 0) continue;
    prefetch_points(centres[centre].shape);
    standing.tried.push_back(centre);
    ++work.solves;
    const double distance = metric.certify(shape, centres[centre].shape, standing.best.distance);
    if (distance >= standing.best.distance) continue;
    standing.best = {
        centre, get_baseline_estimate(shape, centres[centre].shape, estimate, distance), distance};
    if (centre < look.permanent) standing.fallback = standing.best;
  }
  return work;
}

}  // namespace wcoreset
