#include "jobs/items.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/core/random.hpp"
#include "wcoreset/geometry/cover.hpp"
#include "wcoreset/metric/rounding.hpp"

namespace wcoreset::jobs {

Motion normalization(std::vector<double> centroid, double spread) {
  Motion motion = Motion::identity(centroid.size());
  motion.from = std::move(centroid);
  std::ranges::fill(motion.to, 0.5);
  motion.scale = spread > 0 ? normal_spread / spread : 1;
  return motion;
}

PointSet moved(const PointSet& points, const Motion& motion) {
  return {motion.apply(points.coordinates()),
          points.dimension(),
          {points.masses().begin(), points.masses().end()}};
}

Shape shape_of(PointSet points, const Comparison& comparison, const Metric& metric) {
  if (!comparison.normalize && comparison.sketch == 0) return metric.prepare(std::move(points));
  const double spread = points.spread();
  double rounding_error = estimate_rounding_error(points, spread);
  if (comparison.normalize) {
    const Motion scaling = normalization(points.centroid(), spread);
    points = moved(points, scaling);
    rounding_error *= scaling.scale;
  }
  if (comparison.sketch == 0) return metric.prepare(std::move(points), 0, rounding_error);
  Cover cover = epsilon_cover(points, comparison.sketch);
  return metric.prepare(std::move(cover.points), cover.error, rounding_error);
}

std::unique_ptr<MatchingMetric> metric_for(const Settings& settings) {
  const std::string& name = settings.comparison.metric;
  return settings.method == "paper" && name == "rwd" ? paper_rwd_metric() : metric_named(name);
}

std::vector<ItemPtr> centres_of(const CoresetTree& tree, const Metric& metric) {
  std::vector<ItemPtr> centres(tree.nodes.size());
  parallel_for(centres.size(), [&](std::size_t slot) {
    const TreeNode& node = tree.nodes[slot];
    centres[slot] =
        std::make_shared<Item>(Item{node.index, metric.prepare(node.points, node.error)});
  });
  return centres;
}

std::uint64_t hash_of(const Record& record) {
  return XXH3_64bits(record.bytes.data(), record.bytes.size());
}

std::uint64_t checksum_term(std::uint64_t index, std::uint64_t hash) {
  return random_key(hash, index);
}

void check_same_input(const CoresetTree& tree, std::uint64_t count, std::uint64_t checksum) {
  if (count == tree.count && checksum == tree.checksum) return;
  throw InputError(
      fmt::format("the input is not the result's: it has {} instances with checksum {:016x}, not "
                  "{} with {:016x}",
                  count, checksum, tree.count, tree.checksum));
}

std::string default_name(const std::filesystem::path& file, std::uint64_t number) {
  return (file == "-" ? "stdin" : file.filename().string()) + "#" + std::to_string(number);
}

StreamItems make_stream_items(std::vector<Record> records,
                              const std::function<Instance(const Record&)>& decode,
                              const Comparison& comparison, const Metric& metric) {
  StreamItems made;
  made.items.resize(records.size());
  made.distortions.resize(records.size());
  try {
    parallel_for(records.size(), [&](std::size_t k) {
      Instance instance = decode(records[k]);
      made.distortions[k] = instance.distortion;
      made.items[k] = std::make_shared<Item>(
          Item{.shape = shape_of(std::move(instance.points), comparison, metric),
               .record = std::make_shared<Record>(std::move(records[k]))});
    });
  } catch (const InputError& bad) {
    made.error = bad.what();
    made.items.erase(std::ranges::find(made.items, nullptr), made.items.end());
  }
  return made;
}

std::optional<double> DistortionMean::over(Team& team) const {
  constexpr double unit = 1e-6;  // ranks sum only integers
  std::array<std::uint64_t, 2> totals{static_cast<std::uint64_t>(std::llround(sum / unit)), count};
  team.sum(totals);
  if (totals[1] == 0) return std::nullopt;
  return static_cast<double>(totals[0]) * unit / static_cast<double>(totals[1]);
}

}  // namespace wcoreset::jobs
