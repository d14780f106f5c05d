#pragma once

#include "jobs/batches.hpp"
#include "jobs/items.hpp"
#include "wcoreset/jobs/job.hpp"

namespace wcoreset::jobs {

/// This rank's instances, and the facts of the whole input.
struct Partition {
  std::vector<ItemPtr> items;  ///< by rising index
  std::uint64_t count = 0;
  std::uint64_t checksum = 0;
  std::vector<std::uint64_t> first_indices;  ///< of each source
  std::optional<double> distortion;
};

/// Each rank reads its `Share`. Ranks then exchange the counts of their blocks, which give every
/// instance its index.
[[nodiscard]] Partition read_partition(const Sources& sources, const Settings& settings,
                                       const Metric& metric, const Context& context);

/// Reads the records of some items again, and names those that have no name.
/// @throws std::runtime_error, naming the file, if one has been changed or deleted since.
[[nodiscard]] std::vector<Record> fetch_records(const Sources& sources, const Partition& partition,
                                                std::span<const ItemPtr> items);

}  // namespace wcoreset::jobs
