#include "jobs/result_writer.hpp"

#include <algorithm>

#include "io/sidecar_names.hpp"
#include "jobs/sidecars.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/io/results/tables.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset::jobs {
namespace {

/// Widens a range to a hundredth of its width or so: samples of the unit square then give [0, 1].
void round_outwards(double& low, double& high) {
  if (high == low) return;
  const double steps = std::pow(10.0, std::ceil(-std::log10(high - low)) + 1);
  low = std::min(low, std::floor(low * steps) / steps);
  high = std::max(high, std::ceil(high * steps) / steps);
}

void describe_nodes(const Chosen& chosen, const Format& format, CoresetTree& tree) {
  const Comparison& comparison = tree.settings.comparison;
  const bool altered = comparison.normalize || comparison.sketch > 0;
  tree.nodes.resize(chosen.centres.size());
  std::vector<std::ranges::minmax_result<double>> ranges(tree.nodes.size());
  parallel_for(tree.nodes.size(), [&](std::size_t slot) {
    const Item& item = *chosen.centres[slot];
    const PointSet stored =
        altered ? format.decode(chosen.records[slot]).points : item.shape.points;
    ranges[slot] = std::ranges::minmax(stored.coordinates());
    tree.nodes[slot] = {item.index,
                        chosen.records[slot].name,
                        chosen.parents[slot],
                        chosen.balls.weights[slot],
                        chosen.balls.radii[slot],
                        item.shape.points,
                        item.shape.error,
                        stored.centroid(),
                        stored.spread()};
  });
  tree.low = infinity;
  tree.high = -infinity;
  for (const auto& [low, high] : ranges) {
    tree.low = std::min(tree.low, low);
    tree.high = std::max(tree.high, high);
  }
  round_outwards(tree.low, tree.high);
}

}  // namespace

Balls::Balls(std::span<const ItemPtr> centres) : weights(centres.size()), radii(centres.size()) {
  for (Slot slot = 0; slot < centres.size(); ++slot) slots_[centres[slot]->index] = slot;
}

Balls::Balls(std::span<const std::uint64_t> center_indices)
    : weights(center_indices.size()), radii(center_indices.size()) {
  for (Slot slot = 0; slot < center_indices.size(); ++slot) slots_[center_indices[slot]] = slot;
}

void Balls::add(std::span<const Assignment> assignments) {
  for (const Assignment& assignment : assignments) {
    const Slot slot = slots_.at(assignment.centre);
    ++weights[slot];
    radii[slot] = std::max(radii[slot], assignment.distance);
  }
}

void Balls::combine(Team& team) {
  team.sum(weights);
  team.max(radii);
}

void make_file_names_distinct(std::span<const Record> records, CoresetTree& tree) {
  const std::vector<Slot> slots = tree.input_order();
  std::vector<std::string> paths;
  paths.reserve(slots.size());
  for (const Slot slot : slots) {
    paths.push_back(std::filesystem::path(records[slot].path).replace_filename(records[slot].name));
  }
  std::vector<std::string> names = io::make_distinct_names(paths);
  for (std::size_t k = 0; k < slots.size(); ++k) tree.nodes[slots[k]].name = std::move(names[k]);
}

void describe_centres(const Chosen& chosen, const Format& format, CoresetTree& tree) {
  tree.file = "coreset" + format.extension();
  describe_nodes(chosen, format, tree);
  if (format.extension().empty()) make_file_names_distinct(chosen.records, tree);
  format.retain_sidecars(chosen.records);
}

void write_instances(const CoresetTree& tree, std::span<const Record> records, const Format& format,
                     const std::filesystem::path& folder) {
  const auto writer = format.writer(folder / tree.file);
  for (const Slot slot : tree.input_order()) {
    Record record = records[slot];
    record.name = tree.nodes[slot].name;
    writer->write(record);
  }
  writer->finish();
  if (const auto report = writer->get_sidecar_report()) save_skipped_sidecars(*report, folder);
}

void write_centres(const CoresetTree& tree, std::span<const Record> records, const Format& format,
                   const std::filesystem::path& folder) {
  write_instances(tree, records, format, folder);
  write_file(folder / "coreset.csv", coreset_table(tree));
  save_tree(tree, folder / "tree.wct");
}

void publish_result(const OutputFolder& output, const std::filesystem::path& staging_directory,
                    std::string_view summary) {
  write_file(staging_directory / "summary.json", summary);
  output.publish();
}

RunReport report_of(Team& team, Tally tally) {
  Work& work = tally.work;
  work = {team.sum_of(work.solves), team.sum_of(work.sketches), team.sum_of(work.signatures)};
  return {.ranks = team.size(),
          .threads = thread_count(),
          .fan_in = team.fan_in(),
          .levels = team.level_statistics(),
          .tally = tally};
}

}  // namespace wcoreset::jobs
