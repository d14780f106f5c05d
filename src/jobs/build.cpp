#include <fmt/core.h>

#include <algorithm>

#include "jobs/result_writer.hpp"
#include "jobs/selecting.hpp"
#include "wcoreset/core/parallel.hpp"
#include "wcoreset/core/stopwatch.hpp"
#include "wcoreset/io/results/tables.hpp"
#include "wcoreset/io/results/text_file.hpp"

namespace wcoreset {
namespace jobs {
namespace {

/// After a stop request, the current step may finish within this time before it is cancelled.
/// `mpirun` kills its ranks one second after SIGTERM.
constexpr double grace_seconds = 0.3;

/// Rows that the leader receives and writes at a time: about 8 MB.
constexpr std::uint64_t rows_per_window = 1U << 18U;

/// Runs of rows with consecutive indices, as text; each record's position is its first index.
/// No run crosses from one window into the next.
std::vector<Record> format_runs(std::span<const Assignment> rows) {
  std::vector<std::size_t> starts;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (k == 0 || rows[k].index != rows[k - 1].index + 1 || rows[k].index % 4096 == 0) {
      starts.push_back(k);
    }
  }
  std::vector<Record> runs(starts.size());
  starts.push_back(rows.size());
  parallel_for(runs.size(), [&](std::size_t run) {
    runs[run].position = rows[starts[run]].index;
    for (std::size_t k = starts[run]; k < starts[run + 1]; ++k)
      append_row(rows[k], runs[run].bytes);
  });
  return runs;
}

class Build {
 public:
  Build(BuildRequest request, const Context& context)
      : request_(std::move(request)),
        settings_(request_.settings),
        context_(context),
        team_(context.team),
        is_cancellation_requested_(add_grace_period(context.stop_requested, grace_seconds)) {}

  Outcome run() {
    try {
      team_.run_cancellable(is_cancellation_requested_, [&] { read_input(); });
    } catch (const Cancelled&) {
      // A requeued job omits --restart, and must not resume the checkpoint that it discards.
      if (request_.restart && team_.sum_of(output_ ? 1 : 0) > 0) make_recovery({}).discard();
      return {.stopped = true};
    }
    seconds_.emplace_back("read", stopwatch_.lap());

    Recovery recovery = make_recovery(identity());
    if (request_.restart) recovery.discard();
    std::optional<Outcome> outcome = select_and_stage(recovery);
    if (!outcome) return {.stopped = true, .saved_checkpoint = recovery.save()};
    publish(*outcome);
    recovery.discard();
    return std::move(*outcome);
  }

 private:
  void read_input() {
    team_.agree([&] {
      metric_ = metric_for(settings_);
      sources_ = open_sources(request_.inputs, settings_.comparison.read);
      if (!team_.leads()) return;
      output_.emplace(request_.output, request_.force, request_.inputs, "coreset");
      output_->check_entry_name("coreset" + sources_.front()->format().extension());
    });
    partition_ = read_partition(sources_, settings_, *metric_, context_);
    team_.agree([&] { settle_goal(settings_, request_.percent, partition_.count); });
  }

  [[nodiscard]] Recovery make_recovery(NamedValues run_identity) const {
    return {request_, std::move(run_identity), *metric_, is_cancellation_requested_, context_};
  }

  /// @return nothing if it was stopped.
  std::optional<Outcome> select_and_stage(Recovery& recovery) {
    try {
      std::optional<Selection> selection =
          select_centres(partition_, settings_, *metric_, context_, &recovery);
      if (!selection) return std::nullopt;
      seconds_.emplace_back("select", stopwatch_.lap());

      partition_.items = {};  // writing reuses their memory
      Outcome outcome;
      recovery.run_cancellable([&] { outcome = stage_result(*selection); });
      return outcome;
    } catch (const Cancelled&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] NamedValues identity() const {
    NamedValues values{{"the input", fmt::format("{} instances with checksum {:016x}",
                                                 partition_.count, partition_.checksum)},
                       {"the number of ranks", std::to_string(team_.size())},
                       {"--fan-in", std::to_string(team_.fan_in())}};
    std::ranges::copy(named_values(settings_), std::back_inserter(values));
    // The same records in other files, or among other blank lines, are dealt to other ranks.
    std::uint64_t layout = 0;
    for (const ItemPtr& item : partition_.items) {
      layout +=
          checksum_term(item->index, checksum_term(item->origin.source, item->origin.position));
    }
    values.emplace_back("the input's layout", fmt::format("{:016x}", layout));
    return values;
  }

  Outcome stage_result(Selection& selection) {
    context_.progress.update("writing", -1, "");
    Balls balls(selection.centres);
    balls.add(selection.assignments);
    balls.combine(team_);
    Outcome outcome{.tree = {settings_, partition_.count, partition_.checksum},
                    .report = report_of(team_, selection.tally)};
    const Format& format = sources_.front()->format();
    team_.agree([&] {
      if (!output_) return;
      staging_directory_ = output_->stage();
      const auto records = fetch_records(sources_, partition_, selection.centres);
      describe_centres({selection.centres, records, selection.parents, balls}, format,
                       outcome.tree);
      write_centres(outcome.tree, records, format, staging_directory_);
    });
    write_assignments(selection.assignments, staging_directory_);
    return outcome;
  }

  void publish(Outcome& outcome) {
    seconds_.emplace_back("write", stopwatch_.lap());
    seconds_.emplace_back("total", total_.seconds());
    RunReport& report = outcome.report;
    report.inputs.assign(request_.inputs.begin(), request_.inputs.end());
    report.format = sources_.front()->format().name();
    report.distortion = partition_.distortion;
    report.seconds = seconds_;
    team_.agree([&] {
      if (output_) publish_result(*output_, staging_directory_, summary_text(outcome.tree, report));
    });
  }

  /// Ranks format their own rows; the leader only puts them in order, a window at a time.
  void write_assignments(std::vector<Assignment>& rows, const std::filesystem::path& folder) {
    std::ranges::sort(rows, {}, &Assignment::index);
    std::vector<Record> runs = format_runs(rows);
    std::optional<TextFile> file;
    auto next = runs.begin();
    for (std::uint64_t first = 0; first < partition_.count; first += rows_per_window) {
      const auto end = std::ranges::lower_bound(next, runs.end(), first + rows_per_window, {},
                                                &Record::position);
      auto window = team_.gather(std::vector(std::move_iterator(next), std::move_iterator(end)));
      next = end;
      team_.agree([&] {
        if (!team_.leads()) return;
        if (!file) file.emplace(folder / "assignments.csv").write(assignments_header);
        std::ranges::sort(window, {}, &Record::position);
        for (const Record& run : window) file->write(run.bytes);
        if (first + rows_per_window >= partition_.count) file->close();
      });
    }
  }

  BuildRequest request_;
  Settings& settings_;
  const Context& context_;
  Team& team_;
  std::function<bool()> is_cancellation_requested_;
  Stopwatch total_;
  Stopwatch stopwatch_;
  std::vector<std::pair<std::string, double>> seconds_;
  std::unique_ptr<MatchingMetric> metric_;
  Sources sources_;
  std::optional<OutputFolder> output_;       ///< on the leader
  std::filesystem::path staging_directory_;  ///< on the leader
  Partition partition_;
};

}  // namespace
}  // namespace jobs

Outcome build(BuildRequest request, const Context& context) {
  return jobs::Build(std::move(request), context).run();
}

}  // namespace wcoreset
