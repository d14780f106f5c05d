#include "wcoreset/jobs/in_memory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobs/result_writer.hpp"
#include "jobs/selecting.hpp"
#include "jobs/sidecars.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/coreset/streamer.hpp"
#include "wcoreset/io/results/ledger.hpp"
#include "wcoreset/io/results/tables.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset {
namespace {

std::shared_ptr<const Format> format_of(const std::shared_ptr<Sources>& sources) {
  return {sources, &sources->front()->format()};
}

/// Fills in the nodes and the summary of a result that has all the rest.
Result completed(Result result, const Selection& selection, RunReport report) {
  jobs::Balls balls(selection.centres);
  balls.add(result.assignments);
  jobs::describe_centres({selection.centres, result.records, selection.parents, balls},
                         *result.format, result.tree);
  report.format = result.format->name();
  result.summary = summary_text(result.tree, report);
  return result;
}

}  // namespace

Result select(const std::shared_ptr<Sources>& sources, Settings settings,
              std::optional<double> percent, Progress& progress) {
  const Stopwatch stopwatch;
  Team alone;
  const Context context{alone, progress};
  const auto metric = jobs::metric_for(settings);
  const jobs::Partition partition = jobs::read_partition(*sources, settings, *metric, context);
  jobs::settle_goal(settings, percent, partition.count);
  Selection selection =
      jobs::select_centres(partition, settings, *metric, context, nullptr).value_or(Selection{});
  std::ranges::sort(selection.assignments, {}, &Assignment::index);

  RunReport report = jobs::report_of(alone, selection.tally);
  for (const auto& source : *sources) report.inputs.push_back(source->path());
  report.distortion = partition.distortion;
  report.seconds = {{"total", stopwatch.seconds()}};
  std::vector<Record> records = jobs::fetch_records(*sources, partition, selection.centres);
  jobs::note_skipped_sidecars(sources->front()->format().retain_sidecars(records), progress);
  return completed({.tree = {settings, partition.count, partition.checksum},
                    .assignments = std::move(selection.assignments),
                    .records = std::move(records),
                    .format = format_of(sources)},
                   selection, std::move(report));
}

void save(const Result& result, const std::filesystem::path& folder, bool force) {
  const OutputFolder output(folder, force, {}, "coreset");
  const auto staged = output.stage();
  jobs::write_centres(result.tree, result.records, *result.format, staged);
  std::string table(assignments_header);
  for (const Assignment& assignment : result.assignments) append_row(assignment, table);
  write_file(staged / "assignments.csv", table);
  jobs::publish_result(output, staged, result.summary);
}

Result load(const std::filesystem::path& folder) {
  Result result{.tree = load_tree(folder), .summary = read_file(folder / "summary.json")};
  for (AssignmentReader reader(folder); const auto row = reader.next();)
    result.assignments.push_back(*row);
  if (result.assignments.size() != result.tree.count) {
    throw InputError(folder.string() + ": assignments.csv does not fit the tree");
  }
  const auto sources = std::make_shared<Sources>(jobs::open_coreset(folder, result.tree));
  result.records = jobs::read_coreset(*sources, result.tree);
  result.format = format_of(sources);
  result.format->retain_sidecars(result.records);
  return result;
}

struct StreamBuilder::State {
  State(Settings given, const std::filesystem::path& scratch)
      : tree{std::move(given)},
        metric(jobs::metric_for(tree.settings)),
        streamer(*metric, alone, tree.settings.goal(), tree.settings.seed),
        ledger(scratch) {}

  /// If it is cancelled, the block stays for the next call.
  void flush() {
    ledger.record(streamer.add(block));
    block.clear();
    block_bytes = 0;
  }

  Team alone;
  CoresetTree tree;
  std::unique_ptr<MatchingMetric> metric;
  Streamer streamer;
  Ledger ledger;
  std::shared_ptr<const Format> format;
  std::vector<ItemPtr> block;
  std::size_t block_bytes = 0;
  jobs::DistortionMean distortion;
  Stopwatch stopwatch;
};

StreamBuilder::StreamBuilder(Settings settings, const std::filesystem::path& scratch)
    : state_(std::make_unique<State>(std::move(settings), scratch)) {}

StreamBuilder::~StreamBuilder() = default;

std::uint64_t StreamBuilder::count() const { return state_->tree.count; }

void StreamBuilder::add(const std::shared_ptr<Sources>& sources, Progress& progress) {
  State& state = *state_;
  const auto format = format_of(sources);
  if (state.tree.count == 0) state.format = format;
  if (format->layout() != state.format->layout()) {
    throw InputError(
        fmt::format("cannot add {} to a stream of {}", format->layout(), state.format->layout()));
  }
  if (jobs::is_full_block(state.block.size(), state.block_bytes)) state.flush();
  for (jobs::BatchReader reader(*sources); auto batch = reader.next();) {
    const Source& source = *(*sources)[batch->source];
    jobs::note_skipped_sidecars(state.format->retain_sidecars(batch->records), progress);
    jobs::StreamItems made = jobs::make_stream_items(
        std::move(batch->records), [&](const Record& record) { return source.decode(record); },
        state.tree.settings.comparison, *state.metric);
    for (std::size_t k = 0; k < made.items.size(); ++k) {
      Item& item = *state.block.emplace_back(std::move(made.items[k]));
      item.index = state.tree.count++;
      if (item.record->name.empty())
        item.record->name = jobs::default_name(source.path(), item.index);
      state.tree.checksum += jobs::checksum_term(item.index, jobs::hash_of(*item.record));
      state.distortion.add(made.distortions[k]);
      state.block_bytes += item.record->bytes.size();
      if (jobs::is_full_block(state.block.size(), state.block_bytes)) state.flush();
    }
    if (!made.error.empty()) throw InputError(made.error);
    progress.update("streaming", reader.done(), "");
  }
}

Result StreamBuilder::result() {
  State& state = *state_;
  if (state.tree.count == 0) throw InputError("no instance has been added");
  if (!state.block.empty()) state.flush();
  const Streamer::Snapshot snapshot = state.streamer.snapshot();
  Result result{.tree = state.tree, .format = state.format};
  state.ledger.read(snapshot.verdicts, [&](std::span<const Assignment> rows) {
    result.assignments.insert(result.assignments.end(), rows.begin(), rows.end());
  });
  for (const ItemPtr& centre : snapshot.centres) result.records.push_back(*centre->record);

  RunReport report = jobs::report_of(state.alone, state.streamer.tally());
  report.distortion = state.distortion.over(state.alone);
  report.stream_state = "complete";
  report.seconds = {{"total", state.stopwatch.seconds()}};
  const Parents parents =
      build_tree(*state.metric, snapshot.centres, tree_width(state.tree.settings.ddim));
  return completed(std::move(result), {snapshot.centres, parents}, std::move(report));
}

}  // namespace wcoreset
