#pragma once

#include "wcoreset/coreset/nearest_center.hpp"
#include "wcoreset/jobs/job.hpp"
#include "wcoreset/metric/match.hpp"

namespace wcoreset {

struct AlignOptions {
  bool normalize =
      false;  ///< scale each instance to the size of the coreset's; implied if that is normalized
  bool square = false;  ///< move only by the 8 symmetries of the coreset's bounding square
  bool greedy = false;  ///< the paper's Algorithm 4, with its Algorithm 3
};

struct Alignment {
  std::uint64_t centre = 0;  ///< its index in the coreset's input
  double distance = 0;       ///< in the units that the coreset was compared in
  Motion motion;             ///< into the frame of the centre as the coreset file stores it
};

/// Finds the nearest centre of test instances. It may be used from several threads.
class Aligner {
 public:
  Aligner(CoresetTree tree, AlignOptions options);

  /// @throws InputError if the instance's dimension is not its centre's.
  [[nodiscard]] Alignment align(const PointSet& instance) const;

  /// Whether the instance is so much larger or smaller than every centre that no match means much.
  [[nodiscard]] bool is_out_of_scale(const PointSet& instance) const;

  [[nodiscard]] const CoresetTree& tree() const { return tree_; }

 private:
  [[nodiscard]] Alignment align_freely(const PointSet& instance) const;
  [[nodiscard]] Alignment align_in_square(const PointSet& instance) const;
  [[nodiscard]] NearestCenter search(std::span<const Shape> queries) const;

  CoresetTree tree_;
  AlignOptions options_;
  std::unique_ptr<MatchingMetric> metric_;
  Centres centres_;
  std::vector<std::vector<Slot>> children_;
  double smallest_spread_ = infinity;
  double largest_spread_ = 0;
  double typical_spread_ = 0;
};

struct AlignedInstance {
  std::uint64_t index = 0;
  Record record;
  PointSet points;
  Alignment alignment;
};

struct AlignRequest {
  std::filesystem::path result;
  Paths inputs;
  std::filesystem::path output;
  std::string format;
  std::string labels;
  AlignOptions options;
  bool force = false;
};

struct AlignReport {
  std::uint64_t count = 0;
  std::uint64_t out_of_scale = 0;
  double mean_distance = 0;
  double share_outside = 0;  ///< of the aligned points, beyond [low, high] on some axis
  double low = 0;
  double high = 0;
  std::string file;
};

/// Aligns batch after batch. Each rank's `take` gets a run of each, the runs in the ranks' order.
/// @throws InputError at the end if half of the instances or more are out of scale.
AlignReport align_all(const Aligner& aligner, const Sources& sources, const Context& context,
                      const std::function<void(std::span<AlignedInstance>)>& take);

/// The same from files to files.
[[nodiscard]] AlignReport align(const AlignRequest& request, const Context& context);

}  // namespace wcoreset
