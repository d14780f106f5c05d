#include "jobs/stream_result.hpp"

#include <algorithm>

#include "wcoreset/core/errors.hpp"
#include "wcoreset/io/results/tables.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset::jobs {

void write_assignments(Ledger& ledger, const Verdicts& provisional,
                       const std::filesystem::path& directory, Balls& clusters) {
  TextFile table(directory / "assignments.csv");
  table.write(assignments_header);
  ledger.read(provisional, [&](std::span<const Assignment> rows) {
    clusters.add(rows);
    std::string text;
    for (const Assignment& row : rows) append_row(row, text);
    table.write(text);
  });
  table.close();
}

StreamResult::StreamResult(const StreamRequest& request)
    : path_(request.output),
      output_(path_, request.force || request.resume, {&request.input, 1}, "coreset"),
      ledger_(output_.create_scratch_directory()) {
  output_.check_entry_name(stream_state_name);
}

void StreamResult::adopt(const ResumePoint& point) {
  const CoresetTree& saved = point.tree;
  output_.keep(point.subdirectory.empty() ? saved.file : point.subdirectory.string());
  AssignmentReader reader(path_ / point.subdirectory);
  std::unordered_map<std::uint64_t, std::uint64_t> weights;
  std::vector<Assignment> rows;
  while (const auto row = reader.next()) {
    ++weights[row->centre];
    rows.push_back(*row);
    if (rows.size() == 16384) ledger_.record({std::exchange(rows, {})});
  }
  ledger_.record({std::move(rows)});
  const auto fits = [&](const TreeNode& node) { return weights[node.index] == node.weight; };
  if (!std::ranges::all_of(saved.nodes, fits) || weights.size() != saved.nodes.size()) {
    throw InputError((path_ / point.subdirectory).string() +
                     ": assignments.csv does not fit the tree");
  }
}

void StreamResult::publish(const Streamer::Snapshot& snapshot,
                           std::optional<RetainedRecords> retained, const Metric& metric,
                           const Format& format, Outcome& outcome) {
  const auto folder = output_.stage();
  Balls balls(snapshot.centres);
  write_assignments(ledger_, snapshot.verdicts, folder, balls);

  std::vector<Record> records;
  records.reserve(snapshot.centres.size());
  for (const ItemPtr& centre : snapshot.centres) records.push_back(*centre->record);
  const Parents parents =
      build_tree(metric, snapshot.centres, tree_width(outcome.tree.settings.ddim));
  describe_centres({snapshot.centres, records, parents, balls}, format, outcome.tree);
  write_centres(outcome.tree, records, format, folder);
  if (retained) write_stream_state(folder, outcome.tree, std::move(*retained), format, ledger_);
  publish_result(output_, folder, summary_text(outcome.tree, outcome.report));
}

}  // namespace wcoreset::jobs
