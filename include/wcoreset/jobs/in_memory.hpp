#pragma once

#include <memory>

#include "wcoreset/jobs/job.hpp"

// The jobs of one process whose results stay in memory, for programs that go on to use them.
namespace wcoreset {

struct Result {
  CoresetTree tree;
  std::string summary;                  ///< the text of summary.json
  std::vector<Assignment> assignments;  ///< in input order
  std::vector<Record> records;          ///< of the tree's nodes
  std::shared_ptr<const Format> format;
};

/// The selection that `build` makes on one rank.
[[nodiscard]] Result select(const std::shared_ptr<Sources>& sources, Settings settings,
                            std::optional<double> percent, Progress& progress);

/// Writes the folder that `build` does.
void save(const Result& result, const std::filesystem::path& folder, bool force);

[[nodiscard]] Result load(const std::filesystem::path& folder);

/// The selection that `stream` makes of a file on one rank, of instances that come in any portions.
class StreamBuilder {
 public:
  /// @param scratch a folder of its own, for the assignments.
  StreamBuilder(Settings settings, const std::filesystem::path& scratch);
  ~StreamBuilder();

  /// @throws InputError for a bad instance; `count` then tells how many came before and were kept.
  void add(const std::shared_ptr<Sources>& sources, Progress& progress);
  [[nodiscard]] std::uint64_t count() const;

  /// The coreset of all instances so far. More may be added afterwards.
  [[nodiscard]] Result result();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace wcoreset
