#pragma once

#include <cstddef>
#include <vector>

#include "embedding/adjacency.hpp"
#include "embedding/table.hpp"

// Each method returns one row for each axis, with a column for each node.
namespace wcoreset::embedding {

/// Some nodes, or all in their order, with a row of distances to all nodes for each.
struct Landmarks {
  std::vector<Node> nodes;
  Table distances;
};

/// Classical scaling of the landmarks; other nodes are placed by their distances to those
/// (de Silva and Tenenbaum).
[[nodiscard]] Table classical_scaling(const Landmarks& landmarks, std::size_t dimension);

/// Classical scaling of the geodesics of a neighbourhood graph. On edges of length 1 those would
/// be the distances again, so such an edge is made as long as its ends' distances differ.
[[nodiscard]] Table isomap(Adjacency neighbourhood, const Landmarks& landmarks,
                           std::size_t dimension);

/// The smoothest eigenvectors of the normalised Laplacian after the constant one. Unless every
/// node is a landmark, they are sought among combinations of the landmarks' distances.
[[nodiscard]] Table laplacian_eigenmap(const Adjacency& neighbourhood, const Landmarks& landmarks,
                                       std::size_t dimension);

}  // namespace wcoreset::embedding
