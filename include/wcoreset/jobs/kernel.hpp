#pragma once

#include "wcoreset/geometry/extents.hpp"
#include "wcoreset/jobs/job.hpp"

namespace wcoreset {

struct KernelRequest {
  Paths inputs;
  std::filesystem::path output;
  ReadOptions read;
  double epsilon = 0.01;
  bool relaxed = false;
  bool merge = false;  ///< all points are one set, as they are in a file with a point a row
  std::optional<Figure> figure;
  bool force = false;
};

struct KernelOutcome {
  std::uint64_t points_read = 0;
  std::vector<PointSet> kernels;
  std::vector<Extent> extents;  ///< of each set, if a figure was asked for
};

/// Writes the kernel of each instance, or of all points. The ranks share the latter: each streams
/// its part through a `KernelBuilder`, and the parts go up the merge tree.
/// @return the outcome, on the leader.
[[nodiscard]] KernelOutcome write_kernels(const KernelRequest& request, const Context& context);

}  // namespace wcoreset
