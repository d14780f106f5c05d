#pragma once

#include "wcoreset/jobs/job.hpp"

namespace wcoreset {

struct ReportRequest {
  std::filesystem::path result;
  Paths inputs;        ///< that the result was made from
  Paths held_out;      ///< optional; their format is told by their content
  std::string format;  ///< overrides the inputs' format, if not empty
};

/// Measures a result against a uniform sample of its input, and describes both in an HTML page
/// that needs no other file. The page does not depend on the threads.
/// @throws InputError if the result is damaged or the input is not its own.
[[nodiscard]] std::string report_page(const ReportRequest& request, Progress& progress);

}  // namespace wcoreset
