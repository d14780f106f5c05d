#include "jobs/share.hpp"

#include "wcoreset/core/random.hpp"

namespace wcoreset::jobs {
namespace {

/// Enough that a run of unusual instances is shared evenly; it does not grow with the input.
constexpr double blocks_per_rank = 256;

/// Each run of as many blocks as ranks goes round the ranks, from a random one.
std::size_t owner_of(std::size_t block, std::size_t ranks, std::uint64_t seed) {
  return (block + random_key(seed, block / ranks) % ranks) % ranks;
}

}  // namespace

Share::Share(const Sources& sources, std::uint64_t seed, const Team& team) : sources_(sources) {
  double total = 0;
  for (const auto& source : sources) total += static_cast<double>(source->extent());
  const auto length =
      1 + static_cast<std::uint64_t>(total / blocks_per_rank / static_cast<double>(team.size()));
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (std::uint64_t begin = 0, end = sources[source]->extent(); begin < end; begin += length) {
      const bool is_mine = owner_of(blocks_.size(), team.size(), seed) == team.rank();
      blocks_.push_back({blocks_.size(), source, begin, std::min(end, begin + length), is_mine});
    }
  }
}

void Share::scan(Progress& progress,
                 const std::function<void(const Block&, Record&&)>& visit) const {
  for (const Block& block : blocks_) {
    if (!block.is_mine) continue;
    sources_[block.source]->scan(block.begin, block.end,
                                 [&](Record&& record) { visit(block, std::move(record)); });
    progress.update("reading",
                    static_cast<double>(block.number) / static_cast<double>(blocks_.size()), "");
  }
}

}  // namespace wcoreset::jobs
