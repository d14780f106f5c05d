#pragma once

#include <optional>

#include "wcoreset/core/stopwatch.hpp"
#include "wcoreset/io/results/checkpoint_file.hpp"
#include "wcoreset/jobs/job.hpp"

namespace wcoreset::jobs {

/// The numbered checkpoints of one output: a file for each rank, of which the last two whole sets
/// are kept. A set counts only if every rank's file is sound. All ranks must call each member.
class Checkpoints {
 public:
  Checkpoints(const std::filesystem::path& output, NamedValues identity, double interval,
              const Context& context);

  /// This rank's part of the newest whole set.
  /// @throws InputError, naming the difference, if it is of another input, setting or rank count,
  /// or from a newer release.
  [[nodiscard]] std::optional<Checkpoint> resume();

  /// Whether the interval, in seconds, has passed since the last one.
  [[nodiscard]] bool is_due() const {
    return context_.team.max_of(since_saved_.seconds()) >= interval_;
  }
  void save(SelectorState state, std::vector<ItemPtr> centres);
  void discard();

 private:
  [[nodiscard]] std::filesystem::path path_of(std::uint64_t number) const;
  [[nodiscard]] std::optional<Checkpoint> load(std::uint64_t number) const;
  /// Skips the numbers at which a save would overwrite a user's file.
  [[nodiscard]] std::uint64_t find_next_number() const;
  /// Removes every checkpoint file but those of these two sets.
  void prune(std::uint64_t keep, std::uint64_t keep_too);

  std::filesystem::path folder_;
  NamedValues identity_;
  double interval_;
  const Context& context_;
  Stopwatch since_saved_;
  std::uint64_t latest_ = 0;  ///< sets are numbered from 1
};

}  // namespace wcoreset::jobs
