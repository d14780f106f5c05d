#pragma once

#include <boost/align/aligned_allocator.hpp>

#include <cstdint>
#include <vector>

#include "transport/basis.hpp"

namespace wcoreset::transport {

inline constexpr std::int32_t none = -1;

template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

/// The buffers of a solve. Each thread keeps one, so that small solves allocate nothing.
template <class T>
struct Workspace {
  std::int32_t sources = 0;
  std::int32_t targets = 0;
  std::size_t dimension = 0;
  std::size_t stride = 0;  ///< targets, rounded up to whole vectors

  std::vector<T> source_points;  ///< point after point
  AlignedVector<T> target_axes;  ///< axis after axis, `stride` apart
  AlignedVector<T> prices;       ///< infinite for padding and for targets that a search has closed
  std::vector<T> offers;         ///< per source, at most its least cost plus price

  // Assignment.
  struct Closed {
    std::int32_t target;
    T length;
    T price;
  };
  std::vector<std::int32_t> owners;    ///< per target
  std::vector<std::int32_t> partners;  ///< per source
  std::vector<std::int32_t> bidders;
  AlignedVector<T> lengths;
  AlignedVector<T> predecessors;  ///< source numbers, in the lanes' type so that one mask serves
  std::vector<Closed> closed;
};

/// More buffers for unequal sizes or masses, indexed by the nodes of the basis.
struct GeneralWorkspace {
  Basis basis;
  std::vector<std::int64_t> amounts;
  std::vector<double> potentials;
};

}  // namespace wcoreset::transport
