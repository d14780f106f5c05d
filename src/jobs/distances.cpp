#include <fmt/core.h>

#include <algorithm>

#include "jobs/batches.hpp"
#include "jobs/items.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/jobs/tools.hpp"

namespace wcoreset {
namespace {

/// Instances that are not among every `step`th from `start` are left empty.
std::vector<Shape> read_shapes(const Sources& sources, const Comparison& comparison,
                               const Metric& metric, std::size_t start, std::size_t step) {
  std::vector<Shape> shapes;
  for (jobs::BatchReader reader(sources); const auto batch = reader.next();) {
    shapes.resize(reader.count());
    parallel_for(batch->records.size(), [&](std::size_t k) {
      if ((batch->first_index + k) % step != start) return;
      shapes[batch->first_index + k] = jobs::shape_of(
          sources[batch->source]->decode(batch->records[k]).points, comparison, metric);
    });
  }
  return shapes;
}

/// Each rank solves the pairs whose second instance is its own, and all get all the results.
void solve(std::span<PairDistance> pairs, std::span<const Shape> left, std::span<const Shape> right,
           const MatchingMetric& metric, Effort effort, Team& team) {
  std::vector<double> distances(pairs.size()), lower_bounds(pairs.size()), exact(pairs.size());
  parallel_for(pairs.size(), [&](std::size_t k) {
    const Shape &a = left[pairs[k].first], &b = right[pairs[k].second];
    if (pairs[k].second % team.size() != team.rank() || &a == &b) return;
    const Match match = metric.match(a, b, effort);
    const double errors = a.error + b.error;
    distances[k] = match.distance + errors;
    lower_bounds[k] = std::max(0.0, match.lower_bound - errors);
    exact[k] = match.exact && errors == 0 ? 1 : 0;
  });
  for (auto* values : {&distances, &lower_bounds, &exact}) team.max(*values);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    pairs[k] = {pairs[k].first, pairs[k].second, distances[k], lower_bounds[k], exact[k] > 0};
  }
}

}  // namespace

void measure_distances(const Sources& first, const Sources& second, const DistanceOptions& options,
                       const Context& context,
                       const std::function<void(std::span<const PairDistance>)>& take) {
  Team& team = context.team;
  const bool in_step = options.pairing == Pairing::in_step;
  const bool triangle = options.pairing == Pairing::triangle;
  const auto metric = metric_named(options.comparison.metric);
  std::vector<Shape> left, others;
  const auto& right = triangle ? left : others;
  team.agree([&] {
    const auto read = [&](const Sources& sources, bool shared) {
      return read_shapes(sources, options.comparison, *metric, shared ? team.rank() : 0,
                         shared ? team.size() : 1);
    };
    left = read(first, in_step);
    if (!triangle) others = read(second, true);
    if (!in_step || left.size() == right.size()) return;
    throw InputError(
        fmt::format("{} has {} instances and {} has {}; --all-pairs compares each with each",
                    first.front()->path().string(), left.size(), second.front()->path().string(),
                    right.size()));
  });
  const std::size_t count = in_step    ? left.size()
                            : triangle ? left.size() * (left.size() + 1) / 2
                                       : left.size() * right.size();
  const std::size_t piece = team.sum_of(thread_count()) * (options.fast ? 2048 : 128);
  PairDistance next{};
  for (std::size_t start = 0; start < count; start += piece) {
    std::vector<PairDistance> pairs(std::min(piece, count - start));
    for (PairDistance& pair : pairs) {
      pair = next;
      if (in_step) ++next.first;
      if (++next.second == (triangle ? next.first + 1 : right.size())) next = {next.first + 1};
    }
    solve(pairs, left, right, *metric, options.fast ? Effort::fast : Effort::thorough, team);
    team.agree([&] {
      if (team.leads()) take(pairs);
    });
    context.progress.update(
        "comparing", static_cast<double>(start + pairs.size()) / static_cast<double>(count), "");
  }
}

}  // namespace wcoreset
