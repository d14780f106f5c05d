#include "jobs/selecting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"

namespace wcoreset::jobs {
namespace {

/// Recomputes the shapes of a checkpoint's centers. Normalized or covered points do not show how
/// they were rounded, so that comes from the rank that holds the instance.
std::vector<ItemPtr> prepare_centers(std::vector<ItemPtr> centers, const Partition& partition,
                                     const Metric& metric, Team& team) {
  std::vector<double> rounding_errors(centers.size());
  for (std::size_t k = 0; k < centers.size(); ++k) {
    const auto local =
        std::ranges::lower_bound(partition.items, centers[k]->index, {}, &Item::index);
    if (local != partition.items.end() && (*local)->index == centers[k]->index)
      rounding_errors[k] = (*local)->shape.rounding_error;
  }
  team.max(rounding_errors);
  parallel_for(centers.size(), [&](std::size_t k) {
    Shape& shape = centers[k]->shape;
    shape = metric.prepare(std::move(shape.points), shape.error, rounding_errors[k]);
  });
  return centers;
}

/// Without `recovery`, the caller's cancellation token stays installed.
void run_phase(Recovery* recovery, const std::function<void()>& work) {
  if (recovery == nullptr) return work();
  recovery->run_cancellable(work);
}

std::optional<Selection> select_in_steps(const Partition& partition, const Settings& settings,
                                         const Metric& metric, const Context& context,
                                         Recovery* recovery) {
  Team& team = context.team;
  std::optional<Checkpoint> saved = recovery != nullptr ? recovery->resume() : std::nullopt;
  Centres centres;
  run_phase(recovery, [&] {
    if (saved) {
      centres = Centres(prepare_centers(std::move(saved->centres), partition, metric, team));
    } else if (settings.method == "uniform") {
      centres = Centres(
          sample_uniformly(team, partition.items, settings.size.value_or(0), settings.seed));
    }
  });
  Selector selector(recovery != nullptr ? recovery->get_metric() : metric, team, centres,
                    members_of(partition.items), settings.goal(), settings.seed,
                    saved ? std::move(saved->state) : SelectorState{});
  if (recovery != nullptr) recovery->take_snapshot(selector, centres);
  for (bool has_more_steps = true; has_more_steps;) {
    run_phase(recovery, [&] { has_more_steps = selector.step(); });
    context.progress.update("selecting", selector.progress(),
                            fmt::format("{} centres", centres.size()));
    if (recovery != nullptr && !recovery->finish_step(selector, centres, has_more_steps))
      return std::nullopt;
  }
  Parents parents;
  run_phase(recovery, [&] {
    if (team.leads()) parents = build_tree(metric, centres.items(), tree_width(settings.ddim));
  });
  return Selection{centres.items(), std::move(parents), selector.assignments(), selector.tally()};
}

}  // namespace

void settle_goal(Settings& settings, std::optional<double> percent, std::uint64_t count) {
  if (percent)
    settings.size = std::max(1LL, std::llround(*percent / 100 * static_cast<double>(count)));
  if (settings.size > count) {
    throw InputError(fmt::format("the size {} is more than the {} instances of the input",
                                 settings.size.value_or(0), count));
  }
  if (settings.method == "uniform" && !settings.size) {
    throw InputError("--method uniform needs --size: a random sample cannot promise a radius");
  }
}

std::optional<Selection> select_centres(const Partition& partition, const Settings& settings,
                                        const Metric& metric, const Context& context,
                                        Recovery* recovery) {
  std::optional<Selection> selection;
  if (settings.method == "paper") {
    run_phase(recovery, [&] {
      selection = select_as_printed(metric, context.team, partition.items, settings.goal(),
                                    tree_width(settings.ddim), settings.seed, context.progress);
    });
  } else {
    selection = select_in_steps(partition, settings, metric, context, recovery);
  }
  if (selection && selection->centres.size() < settings.size.value_or(0)) {
    context.progress.note(fmt::format(
        "the input has only {} distinct instances, fewer than the {} asked for; all are chosen",
        selection->centres.size(), settings.size.value_or(0)));
  }
  return selection;
}

}  // namespace wcoreset::jobs
