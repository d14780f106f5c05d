#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "wcoreset/io/generate.hpp"

namespace wcoreset::io {

struct RandomInstance {
  std::size_t size = 0;             ///< cities, customers or nodes
  std::vector<double> coordinates;  ///< for cvrp, the depot first
  std::vector<std::uint32_t> demands;
  std::uint32_t capacity = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
};

/// @throws InputError for options that `random_instance` cannot follow.
void check_options(const GenerateOptions& options);

[[nodiscard]] RandomInstance random_instance(const GenerateOptions& options, std::uint64_t index);

/// About how many numbers the largest instance has.
[[nodiscard]] double expected_values(const GenerateOptions& options);

}  // namespace wcoreset::io
