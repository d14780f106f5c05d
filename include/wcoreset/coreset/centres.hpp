#pragma once

#include <map>
#include <span>
#include <vector>

#include "wcoreset/coreset/item.hpp"
#include "wcoreset/coreset/signatures.hpp"

namespace wcoreset {

/// The centres chosen so far, ready to be searched. The last ones may be tentative.
class Centres {
 public:
  Centres() = default;
  explicit Centres(std::span<const ItemPtr> items) {
    for (const ItemPtr& item : items) add(item);
  }

  /// There must be no tentative centre.
  void add(ItemPtr item);
  void add_tentatively(ItemPtr item);
  /// Drops all but the first `count`. Only tentative centres can be dropped.
  void truncate(Slot count);

  [[nodiscard]] Slot size() const { return static_cast<Slot>(items_.size()); }
  [[nodiscard]] const Item& operator[](Slot slot) const { return *items_[slot]; }
  [[nodiscard]] const std::vector<ItemPtr>& items() const { return items_; }

  /// Sets `found` to about `count` slots in [begin, end) that are near by signature: the nearest,
  /// unless the range is so long that only part of it is read. @return the signatures compared.
  std::size_t shortlist(const Signature& query, Slot begin, Slot end, std::size_t count,
                        std::vector<Slot>& found) const;

  /// Adds the slots in [begin, end) that may hold a moved copy, `count` at most.
  void add_possible_copies(const Fingerprint& query, Slot begin, Slot end, std::size_t count,
                           std::vector<Slot>& found) const;
  [[nodiscard]] bool may_hold_copy(const Fingerprint& query) const;

 private:
  std::vector<ItemPtr> items_;
  SignatureTable signatures_;
  std::vector<Fingerprint> fingerprints_;
  // Of the centres that are not tentative.
  SignatureIndex index_;
  std::multimap<double, Slot> by_tail_;  ///< not by spread, which normalization makes constant
  float largest_tolerance_ = 0;
};

}  // namespace wcoreset
