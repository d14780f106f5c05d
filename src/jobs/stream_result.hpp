#pragma once

#include "jobs/result_writer.hpp"
#include "jobs/stream_resume.hpp"
#include "jobs/stream_state.hpp"

namespace wcoreset::jobs {

/// Writes `directory / "assignments.csv"` as of the verdicts `provisional`, and adds each row to
/// `clusters`.
void write_assignments(Ledger& ledger, const Verdicts& provisional,
                       const std::filesystem::path& directory, Balls& clusters);

/// The leader's side of a stream's result: the assignments so far, and the folder of snapshots.
class StreamResult {
 public:
  explicit StreamResult(const StreamRequest& request);

  /// Takes over the assignments of `point`, and keeps its instances readable in `kept_folder`:
  /// snapshots replace the originals, but their sidecar files are read later.
  void adopt(const ResumePoint& point);

  /// @param assigned the verdicts of all ranks.
  void record(Verdicts verdicts) { ledger_.record(std::move(verdicts)); }

  /// Replaces the folder by a snapshot. `outcome` comes with all but the tree's centres.
  /// @param retained is saved for `--resume`, if given.
  void publish(const Streamer::Snapshot& snapshot, std::optional<RetainedRecords> retained,
               const Metric& metric, const Format& format, Outcome& outcome);

 private:
  std::filesystem::path path_;
  OutputFolder output_;
  Ledger ledger_;
};

}  // namespace wcoreset::jobs
