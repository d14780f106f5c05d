#pragma once

#include <deque>

#include "jobs/batches.hpp"
#include "wcoreset/io/line_stream.hpp"
#include "wcoreset/jobs/job.hpp"

namespace wcoreset::jobs {

/// What the leader has read in one go, and why it read no more.
struct Arrivals {
  std::vector<Record> records;
  bool idle = false;  ///< the input had nothing more for now
  bool ended = false;
  bool stopped = false;
  std::string error;  ///< what is wrong with the input after these records
};

/// The input of a stream. The leader reads it, and every rank can decode its records.
/// Every rank must call the members that take the team.
class Feed {
 public:
  Feed(std::filesystem::path input, ReadOptions options, Team& team);

  [[nodiscard]] static bool is_pipe(const std::filesystem::path& input, Team& team);

  /// On the leader: a block of named records, or what a pipe gives in `seconds`. Else nothing.
  [[nodiscard]] Arrivals read(double seconds, const std::function<bool()>& stop_requested);

  /// Gives the leader's records to the ranks in turn. @return this rank's.
  /// @throws InputError if the first is of no known format.
  [[nodiscard]] std::vector<Record> deal(std::vector<Record> records, Team& team);

  [[nodiscard]] bool is_file() const { return !sources_.empty(); }
  [[nodiscard]] bool has_format() const { return !sources_.empty() || line_format_; }
  [[nodiscard]] const Format& format() const;
  /// @throws InputError that starts with the record's place.
  [[nodiscard]] Instance decode(const Record& record) const;
  [[nodiscard]] std::string locate(const Record& record) const;

 private:
  [[nodiscard]] std::optional<Record> next();
  void learn_format(Record first, Team& team);

  std::filesystem::path input_;
  ReadOptions options_;
  bool leads_;
  bool ended_ = false;
  std::uint64_t count_ = 0;

  // A file or folder.
  Sources sources_;
  BatchReader reader_{sources_};
  std::deque<Record> waiting_;

  // A pipe.
  std::optional<LineStream> lines_;
  std::unique_ptr<Format> line_format_;
};

}  // namespace wcoreset::jobs
