#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <vector>

#include "wcoreset/coreset/streamer.hpp"

namespace wcoreset {

/// The assignments of a stream, kept on disk so that memory does not grow with it.
class Ledger {
 public:
  /// The file has no name once it is open, so it goes with the process.
  explicit Ledger(const std::filesystem::path& folder);

  /// Takes verdicts that are final.
  void record(Verdicts verdicts);

  /// Visits all rows in order, in pieces, as they are with a snapshot's verdicts.
  using Visit = std::function<void(std::span<const Assignment>)>;
  void read(const Verdicts& snapshot, const Visit& visit);

 private:
  void write(std::vector<Assignment> rows);
  void check() const;

  std::filesystem::path folder_;
  std::fstream file_;
  std::uint64_t rows_ = 0;
  /// Final merges that the file does not reflect yet, oldest first. Applying one rewrites every
  /// row.
  std::vector<Assignment> pending_merges_;
};

}  // namespace wcoreset
