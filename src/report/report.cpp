#include "wcoreset/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "jobs/partition.hpp"
#include "jobs/stored_input.hpp"
#include "metric/rigid_shape.hpp"
#include "report/measure.hpp"
#include "report/page.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/tables.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset {
namespace report {
namespace {

constexpr std::size_t members_drawn = 3;
constexpr std::size_t outliers_drawn = 8;

/// The parts of `summary.json` that the page shows.
RunReport load_run(const CoresetTree& tree, const std::filesystem::path& path) {
  check_summary(tree, path);
  RunReport run;
  try {
    const auto summary = nlohmann::json::parse(read_file(path));
    run.format = summary.at("format");
    run.ranks = summary.at("ranks");
    run.threads = summary.at("threads");
    run.stream_state = summary.value("stream", "");
    if (summary.contains("distortion")) run.distortion = summary.at("distortion").get<double>();
    run.seconds = {{"total", summary.at("timings").at("total").get<double>()}};
    const auto& merge = summary.at("merge");
    run.fan_in = merge.at("fan_in");
    run.tally.rounds = merge.at("rounds");
    for (const auto& level : merge.at("levels")) {
      run.levels.push_back(
          {level.at("size_in"), level.at("size_out"), level.at("bytes"), level.at("seconds")});
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  return run;
}

std::vector<Assignment> load_assignments(const std::filesystem::path& result, std::uint64_t count) {
  std::vector<Assignment> rows;
  AssignmentReader reader(result);
  while (const auto row = reader.next()) rows.push_back(*row);
  if (rows.size() == count) return rows;
  throw InputError(fmt::format("{}: assignments.csv has {} rows for {} instances", result.string(),
                               rows.size(), count));
}

/// Up to `count` elements at even steps, from the first to the last.
template <class Element>
std::vector<Element> evenly(std::vector<Element> all, std::size_t count) {
  if (all.size() <= count) return all;
  for (std::size_t k = 0; k < count; ++k) all[k] = all[k * (all.size() - 1) / (count - 1)];
  all.resize(count);
  return all;
}

/// The moved points as seen in the best plane of `view`, which is a shape of the RWD.
std::vector<Dot> dots_of(const PointSet& points, const Motion& motion, const Shape& view) {
  const std::size_t d = motion.dimension();
  std::vector<double> coordinates(points.size() * d);
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::ranges::copy(points.point(i), &coordinates[i * d]);
  }
  std::vector<double> origin(view.centroid().begin(), view.centroid().end());
  origin.resize(d);
  Cloud centred;
  centred.assign(PointSet(motion.apply(coordinates), d), origin, std::max<std::size_t>(d, 2));
  const Cloud plane = metric::shadow(view, centred);
  std::vector<Dot> dots(points.size());
  for (std::size_t i = 0; i < dots.size(); ++i) {
    dots[i] = {plane.at(i, 0), plane.at(i, 1), points.mass(i) * static_cast<double>(dots.size())};
  }
  return dots;
}

struct Subjects {
  std::vector<Slot> typical;
  std::vector<Slot> rare;
  std::vector<Slot> outliers;
};

/// Typical are the heaviest ball and the one at which balls, taken by falling weight, pass half of
/// the input. Rare are the lightest that fill a row of drawings, if there are such.
Subjects choose_subjects(const CoresetTree& tree) {
  const auto weight = [&](Slot slot) { return tree.nodes[slot].weight; };
  Subjects subjects;
  std::vector<Slot> balls;
  for (Slot slot = 0; slot < tree.nodes.size(); ++slot) {
    (is_outlier(tree.nodes[slot]) ? subjects.outliers : balls).push_back(slot);
  }
  subjects.outliers = evenly(std::move(subjects.outliers), outliers_drawn);
  std::ranges::sort(balls, std::greater{},
                    [&](Slot slot) { return std::pair(weight(slot), slot); });

  std::vector<Slot> others;
  std::uint64_t passed = 0;
  for (const Slot slot : balls) {
    const std::size_t found = subjects.typical.size();
    passed += weight(slot);
    (found < 2 && 2 * passed > found * tree.count ? subjects.typical : others).push_back(slot);
  }
  std::ranges::sort(others, {}, [&](Slot slot) {
    return std::tuple(weight(slot) <= members_drawn, weight(slot), slot);
  });
  others.resize(std::min<std::size_t>(others.size(), 2));
  subjects.rare = std::move(others);
  return subjects;
}

class Survey {
 public:
  Survey(const ReportRequest& request, Progress& progress)
      : request_(request),
        context_{alone_, progress},
        findings_{.result_name = request.result,
                  .input_names = {request.inputs.begin(), request.inputs.end()},
                  .held_out_names = {request.held_out.begin(), request.held_out.end()},
                  .tree = load_tree(request.result)},
        metric_(metric_named(tree_.settings.comparison.metric)) {}

  Findings run() && {
    findings_.run = load_run(tree_, request_.result / "summary.json");
    jobs::Sources held_out;
    if (!request_.held_out.empty()) {
      held_out = open_sources(request_.held_out, tree_.read_options(""));
    }
    read_input();
    findings_.gallery = gallery();
    Compared<Contender> contenders = measure_input();
    if (!held_out.empty()) {
      input_ = {};  // one dataset in memory at a time
      contenders.coreset.bounds.clear();
      contenders.uniform.bounds.clear();
      const auto others = jobs::read_partition(held_out, tree_.settings, *metric_, context_);
      if (others.count == 0) {
        throw InputError(request_.held_out.front().string() + ": there is no instance in it");
      }
      findings_.held_out = trial(others, contenders);
    }
    return std::move(findings_);
  }

 private:
  void read_input() {
    rows_ = load_assignments(request_.result, tree_.count);
    ReadOptions options = jobs::get_stored_read_options(tree_, request_.result);
    if (!request_.format.empty()) options.format = request_.format;
    sources_ = open_sources(request_.inputs, options);
    input_ = jobs::read_partition(sources_, tree_.settings, *metric_, context_);
    jobs::check_same_input(tree_, input_.count, input_.checksum);
  }

  Compared<Contender> measure_input() {
    const std::size_t size = tree_.nodes.size();
    findings_.uniform_seed = tree_.settings.seed + 1;  // the result may be a uniform sample too
    Curves curves =
        measure_curves(*metric_, input_.items, size, findings_.uniform_seed, context_.progress);
    const double reachable =
        std::ranges::find(curves.points, size, &CurvePoint::size)->radius.coreset;
    findings_.limit = reachable < 0.95 * tree_.radius() ? reachable : tree_.radius();

    Compared<Contender> contenders{{}, std::move(curves.uniform)};
    for (const Assignment& row : rows_) contenders.coreset.bounds.push_back(row.distance);
    for (const TreeNode& node : tree_.nodes) {
      contenders.coreset.centres.add(input_.items.at(node.index));
      if (is_outlier(node) && contenders.uniform.bounds[node.index] == 0) {
        ++findings_.outliers_in_uniform;
      }
    }
    findings_.input = trial(input_, contenders);
    reconcile(curves.points, size, findings_.input.coverage.uniform);
    findings_.curve = std::move(curves.points);
    return contenders;
  }

  [[nodiscard]] Trial trial(const jobs::Partition& instances,
                            const Compared<Contender>& contenders) const {
    return hold_trial(*metric_, instances.items, contenders, findings_.limit,
                      findings_.uniform_seed + 1, context_.progress);
  }

  [[nodiscard]] Gallery gallery() const {
    const auto portraits = [&](const std::vector<Slot>& slots) {
      std::vector<BallPortrait> balls(slots.size());
      std::ranges::transform(slots, balls.begin(), [&](Slot slot) { return portray(slot); });
      return balls;
    };
    const Subjects subjects = choose_subjects(tree_);
    return {portraits(subjects.typical), portraits(subjects.rare), portraits(subjects.outliers)};
  }

  /// The nearest, the middle and the farthest by their certificates.
  [[nodiscard]] std::vector<ItemPtr> members_to_draw(const TreeNode& node) const {
    std::vector<ItemPtr> members;
    for (const Assignment& row : rows_) {
      if (row.centre != node.index || row.index == node.index) continue;
      members.push_back(input_.items[row.index]);
    }
    std::ranges::sort(members, {}, [&](const ItemPtr& item) {
      return std::pair(rows_[item->index].distance, item->index);
    });
    return evenly(std::move(members), members_drawn);
  }

  [[nodiscard]] BallPortrait portray(Slot slot) const {
    const TreeNode& node = tree_.nodes[slot];
    const Shape& centre = input_.items.at(node.index)->shape;
    const Shape view = rwd_metric()->prepare(centre.points);
    const Motion still = Motion::identity(centre.points.dimension());
    BallPortrait ball{slot, {node.name, 0, dots_of(centre.points, still, view)}};
    const std::vector<ItemPtr> members = members_to_draw(node);
    const std::vector<Record> records = jobs::fetch_records(sources_, input_, members);
    for (std::size_t k = 0; k < members.size(); ++k) {
      const Shape& shape = members[k]->shape;
      const Match match = metric_->match(shape, centre, Effort::polished);
      ball.members.push_back({records[k].name, match.distance + shape.error + centre.error,
                              dots_of(shape.points, match.motion, view)});
    }
    return ball;
  }

  const ReportRequest& request_;
  Team alone_;
  Context context_;
  Findings findings_;
  const CoresetTree& tree_ = findings_.tree;
  std::unique_ptr<MatchingMetric> metric_;
  std::vector<Assignment> rows_;
  jobs::Sources sources_;
  jobs::Partition input_;
};

}  // namespace
}  // namespace report

std::string report_page(const ReportRequest& request, Progress& progress) {
  return report::page(report::Survey(request, progress).run());
}

}  // namespace wcoreset
