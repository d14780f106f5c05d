#pragma once

#include "wcoreset/coreset/streamer.hpp"
#include "wcoreset/jobs/job.hpp"

namespace wcoreset::jobs {

/// Returns the saved settings, with the request's size or radius if it has one.
/// @throws InputError if the request gives another value for any other setting, or a radius below
/// the saved result's.
[[nodiscard]] Settings get_resumed_settings(const CoresetTree& saved, const StreamRequest& request);

/// The clustering from which a stream resumes: the saved state, or else the result itself.
struct ResumePoint {
  CoresetTree tree;
  std::filesystem::path subdirectory;  ///< of the result; empty for the result itself
};

[[nodiscard]] ResumePoint find_resume_point(const std::filesystem::path& result,
                                            const CoresetTree& saved, const Settings& settings);

struct RestoredStream {
  Sources sources;  ///< of the saved instances; they give the format
  std::vector<AddedInput> inputs;
};

/// Gives `streamer` its anchors and this rank's part of its pool. It makes no team calls.
/// `StreamResult::adopt` must have been called on the root rank.
[[nodiscard]] RestoredStream restore_streamer(const std::filesystem::path& result,
                                              const ResumePoint& point, const Settings& settings,
                                              const Metric& metric, const Team& team,
                                              Streamer& streamer);

}  // namespace wcoreset::jobs
