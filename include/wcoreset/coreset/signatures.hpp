#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wcoreset/metric/metric.hpp"

namespace wcoreset {

/// A centre's place in the order of choosing.
using Slot = std::uint32_t;

/// Signatures packed for scanning.
class SignatureTable {
 public:
  static constexpr std::size_t block = 16;

  void set(std::size_t row, const Signature& signature);
  [[nodiscard]] Signature operator[](std::size_t row) const;

  /// Appends the squared distances of the rows [begin, end), in whole blocks; infinity pads them.
  /// @return the row that the first of them is for.
  std::size_t measure(const Signature& query, std::size_t begin, std::size_t end,
                      std::vector<float>& distances) const;

 private:
  std::vector<float> values_;  ///< block after block, and in each entry after entry
};

/// Appends the places of about `count` of the least finite distances, which come in whole blocks.
void add_nearest(std::span<const float> distances, std::size_t count, std::vector<Slot>& places);

/// Signatures in cells of near neighbours, so that a search reads only the cells around it.
/// The cells depend on nothing but the order of adding.
class SignatureIndex {
 public:
  void add(const Signature& signature);
  [[nodiscard]] Slot size() const { return static_cast<Slot>(cell_of_.size()); }

  /// Appends the squared distances and the slots of about `count` signatures near the query, in
  /// whole blocks. Those outside [begin, end), and the padding, are at infinity.
  void measure(const Signature& query, Slot begin, Slot end, std::size_t count,
               std::vector<float>& distances, std::vector<Slot>& slots) const;

 private:
  struct Cell {
    SignatureTable table;
    std::vector<Slot> slots;  ///< rising
  };

  [[nodiscard]] std::vector<Slot> cells_around(const Signature& query, std::size_t count) const;
  void split(std::size_t number);
  void set_mean(Slot number, const Signature& mean);

  std::vector<Cell> cells_;
  SignatureTable means_;  ///< of each cell when it was made
  std::vector<Slot> cell_of_;
  std::vector<SignatureIndex> of_means_;  ///< one, once there are too many means to scan
};

}  // namespace wcoreset
