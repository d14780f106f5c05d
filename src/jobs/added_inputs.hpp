#pragma once

#include <span>
#include <vector>

#include "wcoreset/io/results/summary.hpp"

namespace wcoreset::jobs {

/// Counts and hashes one more record of `input`.
void add_record_hash(AddedInput& input, std::uint64_t hash);

/// Detects an input that starts with all the records of one that a result already holds.
class RepeatedInputDetector {
 public:
  RepeatedInputDetector(std::vector<AddedInput> earlier, std::string name)
      : earlier_(std::move(earlier)), current_{.name = std::move(name)} {}

  /// Takes the hashes of the current input's next records. @throws InputError if it is a repeat.
  void add_hashes(std::span<const std::uint64_t> hashes);

  /// Whether it starts as an earlier input does, and is still too short to be compared with that.
  /// @param assume_same_start for earlier inputs whose first record is not known.
  [[nodiscard]] bool may_be_repeat(bool assume_same_start) const;

  /// The earlier inputs and, unless it has no record, the current one.
  [[nodiscard]] std::vector<AddedInput> list_inputs() const;

 private:
  std::vector<AddedInput> earlier_;
  AddedInput current_;
};

}  // namespace wcoreset::jobs
