#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "jobs/added_inputs.hpp"
#include "jobs/feed.hpp"
#include "jobs/items.hpp"
#include "jobs/stream_result.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/stopwatch.hpp"

namespace wcoreset {
namespace jobs {
namespace {

/// After a stop request, a stream of instances with more points has `grace_seconds` for its last
/// snapshot; other streams finish it. A pipe's limit is higher, since its records cannot be reread.
constexpr std::size_t max_uncancelled_file_point_count = 256;
constexpr std::size_t max_uncancelled_pipe_point_count = 2000;
constexpr double grace_seconds = 1;

/// Snapshots of a busy stream are at least this many times their own duration apart.
constexpr double snapshot_interval_factor = 10;

class Stream {
 public:
  Stream(StreamRequest request, const Context& context)
      : request_(std::move(request)), context_(context), team_(context.team) {}

  Outcome run() {
    const std::size_t max_uncancelled_point_count = Feed::is_pipe(request_.input, team_)
                                                        ? max_uncancelled_pipe_point_count
                                                        : max_uncancelled_file_point_count;
    const auto is_cancellation_requested = [&] {
      return max_point_count_ > max_uncancelled_point_count && context_.stop_requested();
    };
    try {
      team_.run_cancellable(add_grace_period(is_cancellation_requested, grace_seconds), [&] {
        start();
        read_until_end();
      });
    } catch (const Cancelled&) {
      context_.progress.note(
          published_count_ == 0
              ? "stopped by a signal before the first snapshot; nothing was written"
              : fmt::format(
                    "stopped by a signal without a last snapshot; {} covers the first {} instances",
                    request_.output.string(), published_count_));
      return {.stopped = true};
    }
    return outcome_;
  }

 private:
  bool anywhere(bool condition) { return team_.sum_of(condition ? 1 : 0) > 0; }

  void start() {
    Settings& settings = outcome_.tree.settings = request_.settings;
    team_.agree([&] {
      if (team_.leads()) result_ = std::make_unique<StreamResult>(request_);
    });
    std::optional<ResumePoint> resume_point;
    team_.agree([&] {
      // A first run with --resume starts afresh, so that a script can always give the option.
      if (request_.resume && exists(request_.output) && !is_empty(request_.output)) {
        const CoresetTree saved = load_tree(request_.output);
        settings = get_resumed_settings(saved, request_);
        saved_count_ = published_count_ = outcome_.tree.count = saved.count;
        outcome_.tree.checksum = saved.checksum;
        saved_size_ = saved.settings.size.value_or(saved.nodes.size());
        for (const TreeNode& node : saved.nodes) update_max_point_count(node.points);
        resume_point = find_resume_point(request_.output, saved, settings);
        if (result_) result_->adopt(*resume_point);
      }
      if (!settings.size && !settings.radius) throw InputError("give --size or --radius");
      metric_ = metric_for(settings);
    });
    streamer_ = std::make_unique<Streamer>(*metric_, team_, settings.goal(), settings.seed);
    // Opened first, so that a producer is found before it has had time to fail.
    feed_ = std::make_unique<Feed>(request_.input, settings.comparison.read, team_);
    team_.agree([&] {
      if (!resume_point) return;
      saved_ =
          restore_streamer(request_.output, *resume_point, settings, *metric_, team_, *streamer_);
      for (const TreeNode& node : resume_point->tree.nodes) saved_names_.insert(node.name);
    });
    repeats_ = std::make_unique<RepeatedInputDetector>(
        saved_.inputs, request_.input == "-" ? "stdin" : request_.input.string());
  }

  void read_until_end() {
    for (;;) {
      Arrivals block = feed_->read(request_.snapshot_seconds / 2, context_.stop_requested);
      bad_record_ = block.error;
      const bool idle = block.idle;
      const bool stop = anywhere(block.stopped || context_.stop_requested());
      const bool last = anywhere(block.ended) || stop;
      absorb(std::move(block.records));
      context_.progress.update("streaming", -1, fmt::format("{} instances", outcome_.tree.count));
      const bool failed = anywhere(!bad_record_.empty());
      // Ctrl-C and Slurm signal the producer too, so its failure then is part of the stop.
      if (failed && anywhere(context_.stop_requested())) bad_record_.clear();
      if (anywhere(!bad_record_.empty())) return finish("failed", stop);
      if (stop || failed) return finish("stopped", true);
      if (last) return finish("complete", false);
      if (anywhere(team_.leads() && is_snapshot_due(idle))) publish("running");
    }
  }

  [[nodiscard]] bool is_snapshot_due(bool idle) const {
    // The result must not change while the input may still be refused as a repeat.
    if (published_count_ == outcome_.tree.count || repeats_->may_be_repeat(feed_->is_file()))
      return false;
    const double min_interval = idle ? 0 : snapshot_interval_factor * snapshot_duration_;
    return since_snapshot_.seconds() >= std::max(request_.snapshot_seconds, min_interval);
  }

  void update_max_point_count(const PointSet& points) {
    if (points.size() > max_point_count_) max_point_count_ = points.size();
  }

  /// Adds the leader's records, up to the first bad one.
  void absorb(std::vector<Record> records) {
    if (team_.sum_of(records.size()) == 0) return;
    std::vector<std::uint64_t> hashes(records.size());
    std::ranges::transform(records, hashes.begin(), hash_of);
    const std::string repeated_name = find_repeated_name(records);
    std::vector<Record> mine = feed_->deal(std::move(records), team_);
    team_.agree([&] { check_layout(); });
    std::vector<ItemPtr> items = make_items(std::move(mine));
    const std::uint64_t added = team_.sum_of(items.size());
    if (added == 0) return;
    team_.agree([&] {
      if (!team_.leads()) return;
      hashes.resize(added);
      repeats_->add_hashes(hashes);
      if (repeated_name.empty()) return;
      throw InputError(fmt::format(
          "{}: the result already has an instance named {}; the names in a table must be unique",
          request_.input.string(), repeated_name));
    });
    std::uint64_t checksum = 0;
    for (std::size_t k = 0; k < hashes.size(); ++k)
      checksum += checksum_term(outcome_.tree.count + k, hashes[k]);
    outcome_.tree.count += added;
    outcome_.tree.checksum += checksum;
    Verdicts verdicts = streamer_->add(items);
    verdicts.assigned = team_.gather(std::move(verdicts.assigned));
    team_.agree([&] {
      if (result_) result_->record(std::move(verdicts));
    });
    snapshot_.reset();
  }

  /// In a CSV table, the rows of two instances with one name would be read back as one instance.
  [[nodiscard]] std::string find_repeated_name(std::span<const Record> records) const {
    if (!feed_->is_file() || feed_->format().name() != "csv") return {};
    const auto found = std::ranges::find_if(
        records, [&](const Record& record) { return saved_names_.contains(record.name); });
    return found == records.end() ? "" : found->name;
  }

  void check_layout() const {
    if (result_) result_->check_format(feed_->format());
    if (saved_.sources.empty()) return;
    const std::string saved = saved_.sources.front()->format().layout();
    if (saved == feed_->format().layout()) return;
    throw InputError(
        fmt::format("--resume cannot add {} to a coreset of {}", feed_->format().layout(), saved));
  }

  std::vector<ItemPtr> make_items(std::vector<Record> records) {
    const auto index_of = [&](std::size_t k) {
      return outcome_.tree.count + k * team_.size() + team_.rank();
    };
    const auto decode = [&](const Record& record) {
      Instance instance = feed_->decode(record);
      update_max_point_count(instance.points);
      return instance;
    };
    auto [items, distortions, error] =
        make_stream_items(std::move(records), decode, outcome_.tree.settings.comparison, *metric_);
    const double my_end = error.empty() ? infinity : static_cast<double>(index_of(items.size()));
    const double end = -team_.max_of(-my_end);
    if (std::isfinite(end)) bad_record_ = my_end == end ? error : "";
    while (!items.empty() && static_cast<double>(index_of(items.size() - 1)) >= end)
      items.pop_back();
    for (std::size_t k = 0; k < items.size(); ++k) {
      items[k]->index = index_of(k);
      distortion_.add(distortions[k]);
    }
    return std::move(items);
  }

  void publish(const std::string& state) {
    since_snapshot_.lap();
    if (!snapshot_) {
      snapshot_ = streamer_->snapshot();
      snapshot_->verdicts.assigned = team_.gather(std::move(snapshot_->verdicts.assigned));
    }
    std::optional<RetainedRecords> retained;
    if (outcome_.tree.settings.size) retained = gather_retained_records(*streamer_, team_);
    RunReport& report = outcome_.report = report_of(team_, streamer_->tally());
    const Format& format = feed_->has_format() ? feed_->format() : saved_.sources.front()->format();
    report.inputs = {request_.input};
    report.format = format.name();
    report.distortion = distortion_.over(team_);
    report.stream_state = state;
    report.added_inputs = repeats_->list_inputs();
    report.seconds = {{"total", total_.seconds()}};
    team_.agree([&] {
      if (result_) result_->publish(*snapshot_, std::move(retained), *metric_, format, outcome_);
      published_count_ = outcome_.tree.count;
    });
    snapshot_duration_ = since_snapshot_.lap();
  }

  /// Discarded instances cannot become centers, so more centers would not lower the radius.
  void check_growth() const {
    const std::uint64_t size = outcome_.tree.settings.size.value_or(0);
    if (saved_count_ == 0 || outcome_.tree.count > saved_count_ || size <= saved_size_) return;
    throw InputError(fmt::format(
        "--resume has no new records with which to grow {0} from {1} to {2} centers; to "
        "grow it, run 'wcoreset build INPUT --size {2} -o {0} --force' on the whole input",
        request_.output.string(), saved_size_, size));
  }

  void finish(const std::string& state, bool stopped) {
    const std::uint64_t count = outcome_.tree.count;
    if (state == "complete") team_.agree([&] { check_growth(); });
    if (count > 0) publish(state);
    team_.agree([&] {
      if (!bad_record_.empty()) {
        throw InputError(count == 0
                             ? bad_record_
                             : fmt::format("{}; {} holds the coreset of the {} instances before it",
                                           bad_record_, request_.output.string(), count));
      }
      if (count == 0 && !stopped) throw InputError("the stream ended without an instance");
    });
    outcome_.stopped = stopped;
  }

  StreamRequest request_;
  const Context& context_;
  Team& team_;
  std::unique_ptr<MatchingMetric> metric_;
  std::unique_ptr<Streamer> streamer_;
  std::unique_ptr<StreamResult> result_;  ///< on the leader
  std::unique_ptr<Feed> feed_;
  RestoredStream saved_;
  std::unordered_set<std::string> saved_names_;
  std::uint64_t saved_count_ = 0;
  std::uint64_t saved_size_ = 0;
  std::unique_ptr<RepeatedInputDetector> repeats_;  ///< only the leader's gets the records
  std::optional<Streamer::Snapshot> snapshot_;      ///< of the instances so far, once computed
  Outcome outcome_;                                 ///< only the leader's has the checksum
  DistortionMean distortion_;
  std::string bad_record_;  ///< the message, on the rank that met it
  std::uint64_t published_count_ = 0;
  std::atomic<std::size_t> max_point_count_ = 0;
  Stopwatch total_;
  Stopwatch since_snapshot_;
  double snapshot_duration_ = 0;
};

}  // namespace
}  // namespace jobs

Outcome stream(StreamRequest request, const Context& context) {
  return jobs::Stream(std::move(request), context).run();
}

}  // namespace wcoreset
