#include "jobs/recovery.hpp"

#include "wcoreset/io/results/output.hpp"

namespace wcoreset::jobs {
namespace {

/// Copying one instance's state takes about 0.1 microseconds, so snapshots cost under 0.5%.
constexpr double snapshot_interval_seconds_per_instance = 25e-6;

}  // namespace

Recovery::Recovery(const BuildRequest& request, NamedValues identity, const Metric& metric,
                   std::function<bool()> is_cancellation_requested, const Context& context)
    : context_(context),
      work_directory_(work_folder(request.output)),
      is_cancellation_requested_(std::move(is_cancellation_requested)),
      checkpoints_(request.output, std::move(identity), request.checkpoint_seconds, context),
      solve_cache_(metric, request.settings.comparison.metric) {}

std::optional<Checkpoint> Recovery::resume() {
  context_.team.agree([&] { solve_cache_.load(work_directory_, context_.team.rank()); });
  return checkpoints_.resume();
}

void Recovery::take_snapshot(const Selector& selector, const Centres& centers) {
  snapshot_.reset();  // so that two are never in memory
  snapshot_ = {selector.state(), centers.items()};
  solve_cache_.clear_used();
  since_snapshot_.lap();
}

bool Recovery::finish_step(const Selector& selector, const Centres& centers, bool has_more_steps) {
  const double snapshot_interval =
      snapshot_interval_seconds_per_instance * static_cast<double>(selector.members().size());
  std::array<std::uint64_t, 2> votes{has_more_steps && context_.stop_requested() ? 1U : 0U,
                                     since_snapshot_.seconds() < snapshot_interval ? 1U : 0U};
  context_.team.sum(votes);
  const bool is_stopping = votes[0] > 0;
  const bool is_snapshot_due = votes[1] == 0;
  const bool is_checkpoint_due = has_more_steps && !is_stopping && checkpoints_.is_due();
  if (is_stopping || is_snapshot_due || is_checkpoint_due) take_snapshot(selector, centers);
  if (is_checkpoint_due) checkpoints_.save(selector.state(), centers.items());
  return !is_stopping;
}

bool Recovery::save() {
  if (!snapshot_) return false;
  checkpoints_.save(std::move(snapshot_->state), std::move(snapshot_->centers));
  snapshot_.reset();
  context_.team.agree([&] { solve_cache_.save(work_directory_, context_.team.rank()); });
  return true;
}

void Recovery::discard() {
  checkpoints_.discard();
  context_.team.agree([&] {
    if (context_.team.leads()) SolveCache::remove_files(work_directory_);
  });
}

}  // namespace wcoreset::jobs
