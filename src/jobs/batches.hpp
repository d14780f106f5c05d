#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "jobs/input_watch.hpp"
#include "wcoreset/jobs/job.hpp"

namespace wcoreset::jobs {

using wcoreset::Sources;

/// Records of one source that are decoded together: enough for all threads, in bounded memory.
struct Batch {
  std::size_t source = 0;
  std::uint64_t first_index = 0;
  std::vector<Record> records;
  std::size_t bytes = 0;

  void add(Record&& record) {
    bytes += record.bytes.size();
    records.push_back(std::move(record));
  }
  [[nodiscard]] bool is_full() const { return records.size() >= 1024 || bytes >= (16U << 20U); }
};

/// @throws InputError if `count` is 0.
void require_instances(const Sources& sources, std::uint64_t count);

/// Reads all the records of some sources in order.
class BatchReader {
 public:
  explicit BatchReader(const Sources& sources) : sources_(sources) {}

  /// @throws InputError at the end if there was no record at all.
  [[nodiscard]] std::optional<Batch> next();

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// The share of the input that has been read.
  [[nodiscard]] double done() const;

 private:
  const Sources& sources_;
  std::size_t source_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t stride_ = 1;
  std::uint64_t count_ = 0;
  std::vector<InputWatch> watches_;  ///< of the sources up to the current one
};

/// Opens the coreset of the result in `directory`, without the user files among its instances.
[[nodiscard]] Sources open_coreset(const std::filesystem::path& directory, const CoresetTree& tree);

/// The records of a result's coreset, in the order of its tree's nodes.
/// @throws InputError if there are more or fewer.
[[nodiscard]] std::vector<Record> read_coreset(const Sources& coreset, const CoresetTree& tree);

}  // namespace wcoreset::jobs
