#pragma once

#include "wcoreset/io/results/ledger.hpp"
#include "wcoreset/jobs/job.hpp"

// What a stream needs beyond its result to continue as if it had never ended.
namespace wcoreset::jobs {

inline constexpr const char* stream_state_name = "stream_state";

/// The anchors and the pool of a `Streamer`, as records whose positions are their input indices.
struct RetainedRecords {
  std::vector<Record> anchors;
  std::vector<Record> pool;
};

/// The root rank gets the records of all ranks. Every rank must call it.
[[nodiscard]] RetainedRecords gather_retained_records(const Streamer& streamer, Team& team);

/// Writes `directory / stream_state_name`: a finer coreset, whose centers are the anchors and the
/// pool. @param tree gives the settings, the count and the checksum.
void write_stream_state(const std::filesystem::path& directory, const CoresetTree& tree,
                        RetainedRecords retained, const Format& format, Ledger& ledger);

/// The state of the result `saved`, as a tree without points; nothing if `directory` has none.
[[nodiscard]] std::optional<CoresetTree> load_stream_state(const std::filesystem::path& directory,
                                                           const CoresetTree& saved);

}  // namespace wcoreset::jobs
