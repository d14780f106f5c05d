#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "wcoreset/core/parallel.hpp"

namespace wcoreset::geometry {

/// What `work(begin, end)` gives for each piece of 0 .. count. The threads do not change the
/// pieces.
template <class Work>
[[nodiscard]] auto over_pieces(std::size_t count, const Work& work) {
  constexpr std::size_t piece = 1U << 15U;
  std::vector<std::invoke_result_t<Work, std::size_t, std::size_t>> results(count / piece + 1);
  if (results.size() == 1) {
    results[0] = work(0, count);
    return results;
  }
  parallel_for(results.size(), [&](std::size_t k) {
    results[k] = work(k * piece, std::min(count, (k + 1) * piece));
  });
  return results;
}

/// Calls `work` with a dimension from 2 to 5 as a constant.
template <class Work>
auto in_dimension(std::size_t dimension, const Work& work) {
  switch (dimension) {
    case 2:
      return work(std::integral_constant<std::size_t, 2>());
    case 3:
      return work(std::integral_constant<std::size_t, 3>());
    case 4:
      return work(std::integral_constant<std::size_t, 4>());
    default:
      return work(std::integral_constant<std::size_t, 5>());
  }
}

}  // namespace wcoreset::geometry
