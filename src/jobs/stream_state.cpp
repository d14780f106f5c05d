#include "jobs/stream_state.hpp"

#include "jobs/result_writer.hpp"
#include "jobs/stream_result.hpp"

namespace wcoreset::jobs {
namespace {

/// Not "tree.wct", so that no command takes the state for a result.
constexpr const char* state_tree_name = "state.wct";

std::vector<Record> copy_records(std::span<const ItemPtr> items) {
  std::vector<Record> records;
  records.reserve(items.size());
  for (const ItemPtr& item : items) records.emplace_back(*item->record).position = item->index;
  return records;
}

}  // namespace

RetainedRecords gather_retained_records(const Streamer& streamer, Team& team) {
  return {team.leads() ? copy_records(streamer.get_anchors()) : std::vector<Record>{},
          team.gather(copy_records(streamer.get_pool()))};
}

void write_stream_state(const std::filesystem::path& directory, const CoresetTree& tree,
                        RetainedRecords retained, const Format& format, Ledger& ledger) {
  const auto state_directory = directory / stream_state_name;
  create_directory(state_directory);
  Verdicts self_assignments;
  for (const Record& record : retained.pool) {
    self_assignments.assigned.push_back({record.position, record.position, 0});
  }
  std::vector<Record> records = std::move(retained.anchors);
  std::ranges::move(retained.pool, std::back_inserter(records));
  std::vector<std::uint64_t> indices;
  indices.reserve(records.size());
  for (const Record& record : records) indices.push_back(record.position);
  Balls clusters(indices);
  write_assignments(ledger, self_assignments, state_directory, clusters);

  CoresetTree state{tree.settings, tree.count, tree.checksum, tree.file};
  for (Slot slot = 0; slot < records.size(); ++slot) {
    // A placeholder stands for the points, which are decoded from the records on resuming.
    state.nodes.push_back({.index = indices[slot],
                           .name = records[slot].name,
                           .weight = clusters.weights[slot],
                           .radius = clusters.radii[slot],
                           .points = PointSet({0}, 1),
                           .stored_centroid = {0}});
  }
  if (format.extension().empty()) make_file_names_distinct(records, state);
  write_instances(state, records, format, state_directory);
  save_tree(state, state_directory / state_tree_name);
}

std::optional<CoresetTree> load_stream_state(const std::filesystem::path& directory,
                                             const CoresetTree& saved) {
  const auto path = directory / stream_state_name / state_tree_name;
  if (!exists(path)) return std::nullopt;
  CoresetTree state = load_tree_file(path);
  if (state.count != saved.count || state.checksum != saved.checksum) return std::nullopt;
  return state;
}

}  // namespace wcoreset::jobs
