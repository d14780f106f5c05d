#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "wcoreset/core/point_set.hpp"

namespace wcoreset {

/// An undirected graph whose edges have length 1.
struct Graph {
  std::size_t node_count = 0;
  /// Two nodes, numbered from 0, for each edge. Loops, repeats and direction make no difference.
  std::vector<std::uint32_t> edge_ends;
  std::vector<double> masses;  ///< one per node; empty for equal masses
};

inline constexpr std::size_t max_matrix_nodes = 4096;

struct DistanceMatrix {
  std::size_t node_count = 0;
  std::vector<double> entries;  ///< symmetric, row after row; the diagonal is ignored
  std::vector<double> masses;
};

enum class EmbeddingMethod { mds, isomap, laplacian };

struct EmbeddingOptions {
  EmbeddingMethod method = EmbeddingMethod::mds;
  std::size_t dimension = 3;
};

/// @throws InputError for an unknown method or a dimension out of range.
[[nodiscard]] EmbeddingOptions embedding_options(std::string_view method, std::size_t dimension);

struct Embedding {
  PointSet points;                   ///< in the units of the distances
  std::vector<std::uint32_t> nodes;  ///< the node that each point stands for
  /// Root mean square error of the distances from landmarks, relative to those distances.
  double distortion = 0;
};

/// Places the nodes so that their distances resemble those of shortest paths. Nodes of different
/// components count as one step farther apart than any others.
///
/// The nodes are first put in a canonical order, so a renumbered graph gives the very same points,
/// whatever eigenvalues tie.
/// Above 256 nodes, landmarks keep time and memory linear in the size of the graph.
/// @throws InputError for no nodes, too many, an edge to a missing node or a bad mass, and
/// if the search for the canonical order exceeds its budget.
[[nodiscard]] Embedding embed(const Graph& graph, const EmbeddingOptions& options);

/// The same for given distances.
/// @throws InputError also for an entry that is negative, not finite or unlike its mirror image.
[[nodiscard]] Embedding embed(const DistanceMatrix& matrix, const EmbeddingOptions& options);

}  // namespace wcoreset
