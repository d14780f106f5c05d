#pragma once

#include <span>

#include "wcoreset/embedding/embedding.hpp"
#include "wcoreset/io/format.hpp"

// Instances that a program holds in memory. Messages call instance 7 `instances[7]`.
namespace wcoreset {

/// A C-ordered array, whose records are those of the `.npy` file of it. It is not copied, and must
/// live as long as it is scanned. @param type as NumPy spells it, such as "<f4".
[[nodiscard]] std::unique_ptr<Source> array_in_memory(std::string_view data, std::string_view type,
                                                      std::span<const std::uint64_t> shape,
                                                      const ReadOptions& options);

struct PointsView {
  std::span<const double> coordinates;
  std::span<const double> masses;  ///< empty if equal
};

/// Likewise not copied. The coreset is written as CSV.
[[nodiscard]] std::unique_ptr<Source> point_sets_in_memory(std::vector<PointsView> sets,
                                                           std::size_t dimension);

/// The coreset is written as MIS lines.
[[nodiscard]] std::unique_ptr<Source> graphs_in_memory(std::vector<Graph> graphs,
                                                       ReadOptions options);

}  // namespace wcoreset
