#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace wcoreset {

struct GenerateOptions {
  std::string problem = "tsp";  ///< tsp, cvrp or mis
  std::uint64_t count = 1000;
  std::size_t min_points = 100;  ///< cities, customers or nodes; drawn evenly from this range
  std::size_t max_points = 100;
  std::uint64_t seed = 0;

  /// For tsp and cvrp: uniform, normal, half-normal or clustered. The two normal ones have the
  /// deviation scale / 10 and are taken modulo the scale, as in the paper.
  std::string distribution = "uniform";
  double scale = 10;  ///< the side of the square
  /// Leading uniform instances of normal and half-normal; by default 3,000 in 128,000.
  std::optional<std::uint64_t> outliers;
  std::size_t dimension = 2;  ///< for tsp; 3 turns the same planar instances at random in space

  /// For cvrp, whose demands are 1 to 9; 0 gives the customary one, 50 for 100 customers.
  std::uint32_t capacity = 0;

  std::string model = "erdos-renyi";  ///< for mis: erdos-renyi or barabasi-albert
  double edge_probability = 0.15;     ///< of erdos-renyi
  std::size_t attachments = 4;        ///< of barabasi-albert: the edges that a new node brings
};

/// Writes random instances without labels; each depends only on the options and its index.
/// The extension chooses the format: `.npy` for tsp, `.npz` for tsp and cvrp, and otherwise one
/// instance a line (LEHD's for cvrp, ML4CO-Kit's for mis). "-" is the standard output.
/// @throws InputError for options out of range, before anything is written.
void generate(const GenerateOptions& options, const std::filesystem::path& output);

}  // namespace wcoreset
