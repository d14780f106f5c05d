#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "wcoreset/coreset/selector.hpp"
#include "wcoreset/io/format.hpp"

namespace wcoreset {

/// How instances are read and compared.
struct Comparison {
  ReadOptions read;
  std::string metric = "rwd";
  bool normalize = false;    ///< scale every instance to a common size first
  std::uint64_t sketch = 0;  ///< replace larger instances by covers of this many points; 0: never
};

/// All that decides a result, beside the input and the ranks.
struct Settings {
  Comparison comparison;
  std::string method = "farthest";  ///< or "paper" or "uniform"
  std::optional<std::uint64_t> size;
  std::optional<double> radius;
  std::uint32_t ddim = 1;
  std::uint64_t seed = 0;

  [[nodiscard]] Goal goal() const { return {size, radius.value_or(0)}; }
};

using NamedValues = std::vector<std::pair<std::string, std::string>>;

/// The settings under the names of their options.
[[nodiscard]] NamedValues named_values(const Settings& settings);

}  // namespace wcoreset
