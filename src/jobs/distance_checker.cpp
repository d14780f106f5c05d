#include "jobs/distance_checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobs/items.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/io/results/tables.hpp"

namespace wcoreset::jobs {
namespace {

// Relative to the instances' spreads.
constexpr double distance_tolerance = 1e-7;
/// A witness's row must be smaller by this, so that a chain of them cannot add up tolerances.
constexpr double min_witness_gap = 1e-5;

constexpr std::size_t max_deferred_bytes = 256U << 20U;
constexpr std::size_t bytes_per_deferred_row = 1200;  ///< beside its coordinates

/// The instances of a merged center are mostly near it in the input, so a witness is tried on the
/// deferred rows on each side of it until this many in a row fail.
constexpr int max_consecutive_failures = 2;

double get_tolerance(const Shape& a, const Shape& b) {
  return distance_tolerance * (a.fingerprint.spread + b.fingerprint.spread);
}

/// The largest distance between the shapes' points that `row` allows. A center's own row checks the
/// points that the tree stores for it.
double get_allowed_distance(const Assignment& row, const Shape& shape, const Shape& center) {
  return row.distance - (row.index == row.centre ? std::abs(shape.error - center.error)
                                                 : shape.error + center.error);
}

}  // namespace

DistanceChecker::DistanceChecker(std::filesystem::path result, const CoresetTree& tree,
                                 const Sources& sources)
    : result_(std::move(result)),
      tree_(tree),
      sources_(sources),
      metric_(metric_named(tree.settings.comparison.metric)) {
  Settings paper_settings = tree.settings;
  paper_settings.method = "paper";
  paper_metric_ = metric_for(paper_settings);
  for (const ItemPtr& center : centres_of(tree, *metric_)) centers_[center->index] = center;
}

bool DistanceChecker::is_within(const Shape& shape, const Shape& other, double distance,
                                bool try_all_metrics) const {
  const double limit = distance + get_tolerance(shape, other);
  const bool is_paper = tree_.settings.method == "paper";
  const Metric& own = is_paper ? *paper_metric_ : *metric_;
  const Metric& alternative = is_paper ? *metric_ : *paper_metric_;
  return own.distance(shape, other, infinity) <= limit ||
         (try_all_metrics && alternative.distance(shape, other, infinity) <= limit);
}

void DistanceChecker::check_row(const Assignment& row, PointSet points) {
  Shape shape = shape_of(std::move(points), tree_.settings.comparison, *metric_);
  const Shape& center = centers_.at(row.centre)->shape;
  if (is_within(shape, center, get_allowed_distance(row, shape, center), true)) return;
  const bool is_exact = std::max(shape.points.dimension(), center.points.dimension()) <= 2;
  if (is_exact || row.index == row.centre) return check_thoroughly(row, shape);
  const std::scoped_lock lock(deferred_mutex_);
  deferred_bytes_ += bytes_per_deferred_row + shape.points.coordinates().size_bytes();
  DeferredRow& deferred = deferred_.emplace_back();
  deferred.row = row;
  deferred.shape = std::move(shape);
}

double DistanceChecker::measure_excess(const Assignment& row, const Shape& shape) const {
  const Shape& center = centers_.at(row.centre)->shape;
  const double excess = metric_->match(shape, center, Effort::thorough).distance -
                        get_allowed_distance(row, shape, center);
  return excess <= get_tolerance(shape, center) ? 0 : excess;
}

void DistanceChecker::check_thoroughly(const Assignment& row, const Shape& shape) const {
  const double excess = measure_excess(row, shape);
  if (excess == 0) return;
  throw InputError(fmt::format("{}: instance {} is at {} from center {}, not within {}",
                               AssignmentReader(result_).locate(row.index), row.index,
                               row.distance + excess, row.centre, row.distance));
}

bool DistanceChecker::is_full() const { return deferred_bytes_ >= max_deferred_bytes; }

/// Each pass tries every possible witness on the first row, and so verifies it or ends the check.
void DistanceChecker::check_deferred_rows() {
  DeferredRows remaining;
  for (DeferredRow& deferred : deferred_) remaining.push_back(&deferred);
  std::ranges::sort(remaining, {}, [](const DeferredRow* deferred) { return deferred->row.index; });
  while (!remaining.empty()) {
    std::unordered_map<std::uint64_t, DeferredRows> clusters;
    for (DeferredRow* deferred : remaining) clusters[deferred->row.centre].push_back(deferred);
    DeferredRow& first = *remaining.front();
    search_witnesses(clusters, first);
    if (!first.is_verified) {
      // No merge explains it. A result from another processor has such rows, and perhaps many.
      check_thoroughly(first.row, first.shape);
      first.is_verified = true;
      parallel_for(remaining.size(), [&](std::size_t k) {
        DeferredRow& deferred = *remaining[k];
        if (!deferred.is_verified)
          deferred.is_verified = measure_excess(deferred.row, deferred.shape) == 0;
      });
    }
    std::erase_if(remaining,
                  [](const DeferredRow* deferred) { return deferred->is_verified.load(); });
  }
  deferred_.clear();
  deferred_bytes_ = 0;
}

void DistanceChecker::search_witnesses(
    const std::unordered_map<std::uint64_t, DeferredRows>& clusters, DeferredRow& first) const {
  AssignmentReader assignments(result_);
  for (BatchReader reader(sources_); const auto batch = reader.next();) {
    std::vector<std::optional<Assignment>> rows(batch->records.size());
    for (auto& row : rows) row = assignments.next();
    parallel_for(rows.size(), [&](std::size_t k) {
      const std::optional<Assignment>& row = rows[k];
      if (!row || row->index == row->centre || !clusters.contains(row->centre)) return;
      PointSet points = sources_[batch->source]->decode(batch->records[k]).points;
      try_witness(*row, shape_of(std::move(points), tree_.settings.comparison, *metric_),
                  clusters.at(row->centre), first);
    });
  }
}

void DistanceChecker::try_witness(const Assignment& row, const Shape& shape,
                                  const DeferredRows& cluster, DeferredRow& first) const {
  const auto verify_row = [&](DeferredRow& deferred, bool try_all_metrics) {
    const double gap = deferred.row.distance - row.distance;
    const double spread = shape.fingerprint.spread;
    // The difference of the spreads is a lower bound on the distance.
    if (gap <= min_witness_gap * spread ||
        std::abs(deferred.shape.fingerprint.spread - spread) >
            gap + get_tolerance(deferred.shape, shape) ||
        !is_within(deferred.shape, shape, gap - shape.error - deferred.shape.error,
                   try_all_metrics)) {
      return false;
    }
    deferred.is_verified = true;
    return true;
  };
  if (cluster.front() == &first && !first.is_verified && verify_row(first, true)) {
    for (DeferredRow* deferred : cluster) {
      if (!deferred->is_verified) verify_row(*deferred, true);
    }
    return;
  }
  const auto verify_neighbors = [&](auto next, const auto& end) {
    for (int failure_count = 0; next != end && failure_count < max_consecutive_failures; ++next) {
      failure_count = !(*next)->is_verified && verify_row(**next, false) ? 0 : failure_count + 1;
    }
  };
  const auto middle = std::ranges::lower_bound(
      cluster, row.index, {}, [](const DeferredRow* deferred) { return deferred->row.index; });
  verify_neighbors(middle, cluster.end());
  verify_neighbors(std::reverse_iterator(middle), cluster.rend());
}

}  // namespace wcoreset::jobs
