#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "jobs/batches.hpp"
#include "wcoreset/metric/match.hpp"

namespace wcoreset::jobs {

/// Recomputes the distances of `assignments.csv`.
///
/// When a center is merged into another, its instances' distances become sums. Beyond the plane no
/// direct search is certain to match such a sum. So a row that fails the direct check is deferred,
/// and passes if a witness exists: another instance of its cluster, whose stated distance plus its
/// distance to this instance is within this row's. The witness's row is smaller and is checked too,
/// so the triangle inequality proves every row by induction.
class DistanceChecker {
 public:
  DistanceChecker(std::filesystem::path result, const CoresetTree& tree, const Sources& sources);

  /// Checks a row, or defers it. It may be called from several threads.
  /// @throws InputError if the row's distance is too small.
  void check_row(const Assignment& row, PointSet points);

  /// Whether the deferred rows take so much memory that they should be checked now.
  [[nodiscard]] bool is_full() const;
  /// Searches for witnesses in further passes over the input. @throws InputError as `check_row`.
  void check_deferred_rows();

 private:
  struct DeferredRow {
    Assignment row;
    Shape shape;
    std::atomic<bool> is_verified = false;
  };
  using DeferredRows = std::vector<DeferredRow*>;  ///< of one cluster, by ascending index

  [[nodiscard]] bool is_within(const Shape& shape, const Shape& other, double distance,
                               bool try_all_metrics) const;
  /// By how much the best direct match exceeds the row's distance; 0 if it is within it.
  [[nodiscard]] double measure_excess(const Assignment& row, const Shape& shape) const;
  void check_thoroughly(const Assignment& row, const Shape& shape) const;
  void search_witnesses(const std::unordered_map<std::uint64_t, DeferredRows>& clusters,
                        DeferredRow& first) const;
  void try_witness(const Assignment& row, const Shape& shape, const DeferredRows& cluster,
                   DeferredRow& first) const;

  std::filesystem::path result_;
  const CoresetTree& tree_;
  const Sources& sources_;
  std::unique_ptr<MatchingMetric> metric_;
  std::unique_ptr<MatchingMetric> paper_metric_;  ///< a resumed result may hold its distances too
  std::unordered_map<std::uint64_t, ItemPtr> centers_;
  std::mutex deferred_mutex_;
  std::deque<DeferredRow> deferred_;
  std::size_t deferred_bytes_ = 0;
};

}  // namespace wcoreset::jobs
