#pragma once

#include "jobs/partition.hpp"
#include "jobs/recovery.hpp"
#include "wcoreset/coreset/baselines.hpp"

namespace wcoreset::jobs {

/// Turns a percentage into a size. @throws InputError if the input cannot meet the goal.
void settle_goal(Settings& settings, std::optional<double> percent, std::uint64_t count);

/// Selects by the method of the settings, from and with checkpoints unless `recovery` is null.
/// @return nothing if `recovery` stopped it between two steps.
/// @throws Cancelled if it was stopped within a step.
[[nodiscard]] std::optional<Selection> select_centres(const Partition& partition,
                                                      const Settings& settings,
                                                      const Metric& metric, const Context& context,
                                                      Recovery* recovery);

}  // namespace wcoreset::jobs
