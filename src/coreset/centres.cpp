#include "wcoreset/coreset/centres.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace wcoreset {
namespace {

constexpr std::size_t max_scanned_fingerprints = 128;  ///< on each side of the query

/// How many signatures a search for `count` reads from the index. Twice as many lowered the radius
/// by under 0.1%.
std::size_t reading_for(std::size_t count) { return 512 + 8 * count; }

}  // namespace

void Centres::add(ItemPtr item) {
  assert(index_.size() == size());
  index_.add(item->shape.signature);
  const Fingerprint& fingerprint = item->shape.fingerprint;
  by_tail_.emplace(fingerprint.tail, size());
  largest_tolerance_ = std::max(largest_tolerance_, fingerprint.tolerance);
  add_tentatively(std::move(item));
}

void Centres::add_tentatively(ItemPtr item) {
  signatures_.set(size(), item->shape.signature);
  fingerprints_.push_back(item->shape.fingerprint);
  items_.push_back(std::move(item));
}

void Centres::truncate(Slot count) {
  assert(count >= index_.size());
  items_.resize(count);
  fingerprints_.resize(count);
}

std::size_t Centres::shortlist(const Signature& query, Slot begin, Slot end, std::size_t count,
                               std::vector<Slot>& found) const {
  found.clear();
  if (end - begin <= count) {
    found.resize(end - begin);
    std::iota(found.begin(), found.end(), begin);
    return 0;
  }
  thread_local std::vector<float> distances;
  thread_local std::vector<Slot> indexed;
  distances.clear();
  indexed.clear();
  // The cells hold old and new centres alike, so those of a part of the slots are read in part.
  if (const Slot last = std::min(end, index_.size()); last > begin + 3 * reading_for(count) / 2) {
    const std::size_t wanted = reading_for(count) * index_.size() / (last - begin);
    index_.measure(query, begin, last, std::min(wanted, 4 * reading_for(count)), distances,
                   indexed);
    begin = last;
  }
  const std::size_t base = signatures_.measure(query, begin, end, distances);
  add_nearest(distances, count, found);
  for (Slot& place : found) {
    place = place < indexed.size() ? indexed[place] : base + (place - indexed.size());
  }
  return distances.size();
}

void Centres::add_possible_copies(const Fingerprint& query, Slot begin, Slot end, std::size_t count,
                                  std::vector<Slot>& found) const {
  const auto consider = [&](Slot slot) {
    if (slot < begin || slot >= end || !query.matches(fingerprints_[slot]) ||
        std::ranges::find(found, slot) != found.end()) {
      return;
    }
    found.push_back(slot);
    --count;
  };
  // Outwards from the query, so that a wide tolerance does not scan a fraction of all centers.
  const double tolerance = double{query.tolerance} + largest_tolerance_;
  const auto scan = [&](auto entry, const auto& last) {
    for (std::size_t scanned = 0; scanned < max_scanned_fingerprints && count > 0 &&
                                  entry != last && std::abs(entry->first - query.tail) <= tolerance;
         ++scanned, ++entry) {
      consider(entry->second);
    }
  };
  const auto middle = by_tail_.lower_bound(query.tail);
  scan(middle, by_tail_.end());
  scan(std::reverse_iterator(middle), by_tail_.rend());
  for (Slot slot = std::max(begin, index_.size()); slot < end && count > 0; ++slot) consider(slot);
}

bool Centres::may_hold_copy(const Fingerprint& query) const {
  std::vector<Slot> found;
  add_possible_copies(query, 0, size(), 1, found);
  return !found.empty();
}

}  // namespace wcoreset
