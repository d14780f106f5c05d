#pragma once

#include <unordered_map>

#include "wcoreset/io/results/output.hpp"
#include "wcoreset/jobs/job.hpp"

namespace wcoreset::jobs {

/// The size and radius of each centre's ball.
class Balls {
 public:
  explicit Balls(std::span<const ItemPtr> centres);
  explicit Balls(std::span<const std::uint64_t> center_indices);
  void add(std::span<const Assignment> assignments);
  void combine(Team& team);

  std::vector<std::uint64_t> weights;
  std::vector<double> radii;

 private:
  std::unordered_map<std::uint64_t, Slot> slots_;
};

/// The centres of a result; all lists are in the order of choosing.
struct Chosen {
  std::span<const ItemPtr> centres;
  std::span<const Record> records;
  const Parents& parents;
  const Balls& balls;
};

/// Renames nodes whose records have equal file names, as those of several runs of a stream can.
void make_file_names_distinct(std::span<const Record> records, CoresetTree& tree);

/// `tree` comes with its settings, count and checksum, and gets the rest.
void describe_centres(const Chosen& chosen, const Format& format, CoresetTree& tree);

/// Writes `folder / tree.file`. @param records in the order of the tree's nodes.
void write_instances(const CoresetTree& tree, std::span<const Record> records, const Format& format,
                     const std::filesystem::path& folder);

/// Writes the coreset, its table and its tree into `folder`.
void write_centres(const CoresetTree& tree, std::span<const Record> records, const Format& format,
                   const std::filesystem::path& folder);

/// Adds the summary to `staging_directory`, and replaces the output by that.
void publish_result(const OutputFolder& output, const std::filesystem::path& staging_directory,
                    std::string_view summary);

/// What all ranks together did. Every rank must call it.
[[nodiscard]] RunReport report_of(Team& team, Tally tally);

}  // namespace wcoreset::jobs
