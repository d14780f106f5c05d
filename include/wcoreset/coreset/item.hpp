#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "wcoreset/core/record.hpp"
#include "wcoreset/metric/metric.hpp"

namespace wcoreset {

/// Where an instance's record can be read again.
struct Origin {
  std::uint64_t source = 0;
  std::uint64_t position = 0;
  std::uint64_t hash = 0;  ///< of the record's bytes
};

/// An instance of the input. Items do not change once made, so ranks' lists share them.
struct Item {
  std::uint64_t index = 0;
  Shape shape;
  Origin origin;
  std::shared_ptr<Record> record;  ///< kept only if it cannot be read again, as in a stream

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & index & shape & origin.source & origin.position & origin.hash & record;
  }
};

using ItemPtr = std::shared_ptr<Item>;

/// A neighbour that becomes a centre in place of a far instance, if there is an item.
struct StandIn {
  ItemPtr item;
  double distance = 0;  ///< from that instance
  float estimate = 0;
  std::optional<std::uint32_t> member;  ///< its number among the members of this rank
};

/// The certificate of one instance: it lies within `distance` of the instance `centre`.
struct Assignment {
  std::uint64_t index = 0;
  std::uint64_t centre = 0;
  double distance = 0;

  bool operator==(const Assignment&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & index & centre & distance;
  }
};

/// Counted work, which unlike time does not depend on the machine or its load.
struct Work {
  std::uint64_t solves = 0;
  std::uint64_t sketches = 0;
  std::uint64_t signatures = 0;

  Work& operator+=(const Work& other) {
    solves += other.solves;
    sketches += other.sketches;
    signatures += other.signatures;
    return *this;
  }

  /// All of it in solves, at the ratios that hold for instances of about 100 points.
  [[nodiscard]] double cost() const {
    return static_cast<double>(solves) + static_cast<double>(sketches) / 200 +
           static_cast<double>(signatures) / 10'000;
  }
};

}  // namespace wcoreset
