#pragma once

#include "wcoreset/jobs/job.hpp"

namespace wcoreset::jobs {

struct Block {
  std::size_t number;
  std::size_t source;
  std::uint64_t begin;
  std::uint64_t end;
  bool is_mine;
};

/// Cuts the input into blocks, and deals them to the ranks by a seeded shuffle.
class Share {
 public:
  Share(const Sources& sources, std::uint64_t seed, const Team& team);

  /// Of all ranks, in input order.
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }

  /// Visits the records of this rank's blocks in order, and reads no others.
  void scan(Progress& progress, const std::function<void(const Block&, Record&&)>& visit) const;

 private:
  const Sources& sources_;
  std::vector<Block> blocks_;
};

}  // namespace wcoreset::jobs
