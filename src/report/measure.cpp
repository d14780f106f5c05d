#include "report/measure.hpp"

#include <algorithm>

#include "wcoreset/core/parallel.hpp"
#include "wcoreset/coreset/baselines.hpp"
#include "wcoreset/coreset/stand_ins.hpp"

namespace wcoreset::report {
namespace {

constexpr Breadth narrow{96, 3, 0.08};
constexpr Breadth wide{800, 12, 0.2};
constexpr std::size_t items_per_update = 4096;

double share(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// Three sizes to each doubling, from a 64th of `size` to twice it.
std::vector<CurvePoint> points_around(std::size_t size, std::size_t count) {
  std::vector<CurvePoint> points;
  for (int step = -18; step <= 3; ++step) {
    const std::size_t next = std::clamp<std::size_t>(
        std::llround(static_cast<double>(size) * std::exp2(step / 3.0)), 1, count);
    if (points.empty() || next > points.back().size) points.push_back({next});
  }
  return points;
}

double settled_radius(Reducer& reducer) {
  reducer.settle();
  return reducer.farthest();
}

/// Wide searches of this many instances cost a small part of a build.
std::size_t sample_size(std::size_t count) {
  return std::clamp<std::size_t>(count / 40, 300, 3000);
}

Coverage coverage_of(const Metric& metric, std::span<const ItemPtr> items,
                     const std::vector<bool>& is_sampled, const Contender& contender, double limit,
                     Progress& progress) {
  const Centres& centres = contender.centres;
  std::vector<double> bounds = contender.bounds;
  bounds.resize(items.size(), infinity);
  std::vector<double> found(items.size());
  const auto search = [&](std::size_t k) {
    if (bounds[k] == 0 || (!is_sampled[k] && bounds[k] <= limit)) return;
    // A bound starts no search off, since only one side's come from the build.
    Standing standing;
    const double enough = is_sampled[k] ? 0 : limit;
    for (const Breadth& breadth : {narrow, wide}) {
      if (standing.best.distance <= enough) break;
      look_for_centre(metric, centres, items[k]->shape, {0, centres.size(), breadth, enough},
                      standing);
    }
    found[k] = standing.best.distance;
  };
  for (std::size_t first = 0; first < items.size(); first += items_per_update) {
    progress.update("comparing", share(first, items.size()), "");
    parallel_for(std::min(items_per_update, items.size() - first),
                 [&](std::size_t k) { search(first + k); });
  }

  Coverage coverage;
  for (std::size_t k = 0; k < items.size(); ++k) {
    if (is_sampled[k]) coverage.sampled.push_back(found[k]);
    const double distance = std::min(found[k], bounds[k]);
    if (distance > limit) coverage.beyond.push_back(distance);
  }
  std::ranges::sort(coverage.sampled);
  std::ranges::sort(coverage.beyond);
  return coverage;
}

std::vector<double> bounds_of(const Reducer& reducer, const Centres& centres) {
  std::vector<double> bounds(reducer.members().size());
  for (const Member& member : reducer.members()) bounds[member.item->index] = member.reach();
  for (const ItemPtr& centre : centres.items()) bounds[centre->index] = 0;
  return bounds;
}

}  // namespace

Curves measure_curves(const Metric& metric, std::span<const ItemPtr> items, std::size_t size,
                      std::uint64_t seed, Progress& progress) {
  Curves curves{points_around(size, items.size())};
  Team alone;
  const auto drawn = sample_uniformly(alone, items, items.size(), seed);
  const Tolerance tolerance{.spare_copies = true};

  // Both start from the same few instances, so that all meet their first centre only once.
  Centres sample({drawn.data(), starting_size(curves.points)});
  Centres chosen = sample;
  Reducer uniform(metric, sample, members_of(drawn), tolerance);
  while (uniform.admitted() < items.size()) {
    progress.update("measuring radii", 0.2 * share(uniform.admitted(), items.size()), "");
    uniform.admit(std::min(items.size(), uniform.admitted() + items_per_update));
  }
  Reducer farthest(metric, chosen, uniform.members(), tolerance, items.size());
  StandIns stand_ins(metric, chosen);

  for (std::size_t k = 0; k < curves.points.size(); ++k) {
    CurvePoint& point = curves.points[k];
    progress.update("measuring radii", 0.2 + 0.8 * share(k, curves.points.size()),
                    std::to_string(point.size) + " centres");
    const Slot before = chosen.size();
    stand_ins.grow(farthest, point.size - before, farthest.radius_after(point.size - before));
    farthest.commit(std::vector(chosen.items().begin() + before, chosen.items().end()));
    uniform.commit(std::span(drawn).first(point.size).subspan(sample.size()));
    point.radius = {settled_radius(farthest), settled_radius(uniform)};
    if (point.size == size) curves.uniform = {sample, bounds_of(uniform, sample)};
  }
  return curves;
}

Trial hold_trial(const Metric& metric, std::span<const ItemPtr> items,
                 const Compared<Contender>& contenders, double limit, std::uint64_t seed,
                 Progress& progress) {
  Team alone;
  std::vector<bool> is_sampled(items.size());
  for (const ItemPtr& item : sample_uniformly(alone, items, sample_size(items.size()), seed)) {
    is_sampled[item->index] = true;
  }
  return {items.size(),
          {coverage_of(metric, items, is_sampled, contenders.coreset, limit, progress),
           coverage_of(metric, items, is_sampled, contenders.uniform, limit, progress)}};
}

void reconcile(std::vector<CurvePoint>& curve, std::size_t size, const Coverage& uniform) {
  if (uniform.beyond.empty()) return;
  for (CurvePoint& point : curve) {
    if (point.size < size) continue;
    point.radius.uniform = std::min(point.radius.uniform, uniform.beyond.back());
  }
}

}  // namespace wcoreset::report
