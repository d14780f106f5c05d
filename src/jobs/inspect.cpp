#include <fmt/core.h>

#include <algorithm>

#include "jobs/batches.hpp"
#include "jobs/items.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/jobs/tools.hpp"

namespace wcoreset {
namespace {

DatasetInfo facts_of(const Instance& instance) {
  const PointSet& points = instance.points;
  DatasetInfo info{{},
                   1,
                   points.size(),
                   points.size(),
                   points.dimension(),
                   infinity,
                   -infinity,
                   !points.masses().empty(),
                   instance.distortion};
  for (const double coordinate : points.coordinates()) {
    info.low = std::min(info.low, coordinate);
    info.high = std::max(info.high, coordinate);
  }
  return info;
}

}  // namespace

DatasetInfo inspect(const Paths& inputs, const ReadOptions& options, Progress& progress) {
  const jobs::Sources sources = open_sources(inputs, options);
  DatasetInfo info{.format = std::string(sources.front()->format().name()),
                   .min_points = max_points,
                   .low = infinity,
                   .high = -infinity};
  jobs::DistortionMean distortion;
  for (jobs::BatchReader reader(sources); const auto batch = reader.next();) {
    std::vector<DatasetInfo> parts(batch->records.size());
    parallel_for(parts.size(), [&](std::size_t k) {
      parts[k] = facts_of(sources[batch->source]->decode(batch->records[k]));
    });
    for (const DatasetInfo& part : parts) {
      ++info.count;
      info.min_points = std::min(info.min_points, part.min_points);
      info.max_points = std::max(info.max_points, part.max_points);
      info.dimension = std::max(info.dimension, part.dimension);
      info.low = std::min(info.low, part.low);
      info.high = std::max(info.high, part.high);
      info.has_masses |= part.has_masses;
      distortion.add(part.distortion);
    }
    progress.update("reading", reader.done(), "");
  }
  Team alone;
  info.distortion = distortion.over(alone);
  return info;
}

std::string to_json(const DatasetInfo& info) {
  return fmt::format(
      R"({{"format": "{}", "count": {}, "min_points": {}, "max_points": {}, "dimension": {}, )"
      R"("low": {}, "high": {}, "has_masses": {}, "distortion": {}}})",
      info.format, info.count, info.min_points, info.max_points, info.dimension, info.low,
      info.high, info.has_masses, info.distortion ? fmt::format("{}", *info.distortion) : "null");
}

}  // namespace wcoreset
