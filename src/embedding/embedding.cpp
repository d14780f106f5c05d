#include "wcoreset/embedding/embedding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "embedding/canonical_order.hpp"
#include "embedding/linear_algebra.hpp"
#include "embedding/methods.hpp"
#include "embedding/shortest_paths.hpp"
#include "wcoreset/core/errors.hpp"
#include "wcoreset/core/random.hpp"

namespace wcoreset {
namespace embedding {
namespace {

constexpr std::size_t most_landmarks = 256;
constexpr std::size_t fewest_landmarks = 16;
constexpr std::size_t most_distances = std::size_t{1} << 23U;
constexpr std::size_t neighbours_in_matrix = 8;

/// A graph with lengths is a whole distance matrix; one without has shortest paths.
Landmarks choose_landmarks(const Adjacency& graph) {
  const std::size_t size = graph.size();
  const std::size_t count =
      std::min(size, std::clamp(most_distances / size, fewest_landmarks, most_landmarks));
  std::vector<Node> nodes(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = i * size / count;
    nodes[i] = first + random_key(0, i) % ((i + 1) * size / count - first);
  }
  if (graph.lengths.empty()) return {nodes, shortest_paths(graph, nodes)};
  Table distances(count, size);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t arc = graph.starts[nodes[i]]; arc < graph.starts[nodes[i] + 1]; ++arc) {
      distances[i][graph.heads[arc]] = graph.lengths[arc];
    }
  }
  return {std::move(nodes), std::move(distances)};
}

Table place(const Adjacency& graph, const Landmarks& landmarks, const EmbeddingOptions& options) {
  if (options.method == EmbeddingMethod::mds)
    return classical_scaling(landmarks, options.dimension);
  Adjacency near = graph.lengths.empty() ? graph : nearest_neighbours(graph, neighbours_in_matrix);
  return options.method == EmbeddingMethod::isomap
             ? isomap(std::move(near), landmarks, options.dimension)
             : laplacian_eigenmap(near, landmarks, options.dimension);
}

/// Sums of products of the true and the embedded distances from the landmarks.
struct Agreement {
  double true_squares = 0;
  double products = 0;
  double embedded_squares = 0;

  Agreement(const Landmarks& landmarks, const Table& axes) {
    std::vector<double> embedded(axes.columns());
    for (std::size_t i = 0; i < landmarks.nodes.size(); ++i) {
      std::ranges::fill(embedded, 0);
      for (std::size_t k = 0; k < axes.rows(); ++k) {
        const double origin = axes[k][landmarks.nodes[i]];
        std::ranges::transform(axes[k], embedded, embedded.begin(), [=](double x, double sum) {
          return sum + (x - origin) * (x - origin);
        });
      }
      for (double& distance : embedded) distance = std::sqrt(distance);
      true_squares += dot(landmarks.distances[i], landmarks.distances[i]);
      products += dot(landmarks.distances[i], embedded);
      embedded_squares += dot(embedded, embedded);
    }
  }

  [[nodiscard]] double best_scale() const {
    return embedded_squares > 0 ? products / embedded_squares : 1;
  }
  [[nodiscard]] double distortion(double scale) const {
    const double error = true_squares - 2 * scale * products + scale * scale * embedded_squares;
    return true_squares > 0 ? std::sqrt(std::max(error, 0.0) / true_squares) : 0;
  }
};

/// Masses without their unit, and none if all are equal, so that neither changes the order.
std::vector<double> relative_masses(std::vector<double> masses) {
  if (std::ranges::adjacent_find(masses, std::not_equal_to{}) == masses.end()) return {};
  const double greatest = std::ranges::max(masses);
  for (double& mass : masses) mass /= greatest;
  return masses;
}

Embedding embed_canonically(Adjacency graph, const std::vector<double>& given_masses,
                            const EmbeddingOptions& options) {
  const std::vector<double> masses = relative_masses(given_masses);
  std::vector<Node> order = canonical_order(graph, masses);
  std::vector<Node> scratch(graph.size());
  graph = renumbered(graph, order, scratch);

  const Landmarks landmarks = choose_landmarks(graph);
  const Table axes = place(graph, landmarks, options);
  const Agreement agreement(landmarks, axes);
  // Only classical scaling works in the units of the distances.
  const double scale = options.method == EmbeddingMethod::mds ? 1 : agreement.best_scale();
  std::vector<double> coordinates(axes.values().size());
  for (std::size_t k = 0; k < axes.rows(); ++k) {
    for (std::size_t node = 0; node < axes.columns(); ++node) {
      coordinates[node * axes.rows() + k] = scale * axes[k][node];
    }
  }
  PointSet points(std::move(coordinates), options.dimension, masses_of(order, masses));
  return {std::move(points), std::move(order), agreement.distortion(scale)};
}

void check_dimension(std::size_t dimension) {
  if (dimension == 0 || dimension > max_dimension) {
    throw InputError(
        fmt::format("an embedding has 1 to {} dimensions, not {}", max_dimension, dimension));
  }
}

void check_nodes(std::size_t count, std::size_t limit, const std::vector<double>& masses) {
  if (count == 0 || count > limit) {
    throw InputError(fmt::format("the instance has {} nodes; 1 to {} are supported", count, limit));
  }
  // A point set checks masses, and here still names them by the caller's numbers.
  if (!masses.empty()) static_cast<void>(PointSet(std::vector<double>(count), 1, masses));
}

void check_entries(const DistanceMatrix& matrix) {
  const std::size_t size = matrix.node_count;
  if (matrix.entries.size() != size * size) {
    throw InputError(fmt::format("{} distances do not fit {} nodes", matrix.entries.size(), size));
  }
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double there = matrix.entries[i * size + j];
      const double back = matrix.entries[j * size + i];
      if (!(there >= 0) || there > max_coordinate) {
        throw InputError(
            fmt::format("the distance of nodes {} and {} is {}; it must be from 0 to {:g}", j + 1,
                        i + 1, there, max_coordinate));
      }
      if (there != back) {
        throw InputError(
            fmt::format("node {} is {} from node {}, but {} the other way; asymmetric "
                        "distances, as in ATSP, are not supported",
                        j + 1, there, i + 1, back));
      }
    }
  }
}

}  // namespace
}  // namespace embedding

EmbeddingOptions embedding_options(std::string_view method, std::size_t dimension) {
  embedding::check_dimension(dimension);
  if (method == "mds") return {EmbeddingMethod::mds, dimension};
  if (method == "isomap") return {EmbeddingMethod::isomap, dimension};
  if (method == "laplacian") return {EmbeddingMethod::laplacian, dimension};
  throw InputError(fmt::format("the embedding '{}' is not one of mds, isomap, laplacian", method));
}

Embedding embed(const Graph& graph, const EmbeddingOptions& options) {
  embedding::check_dimension(options.dimension);
  embedding::check_nodes(graph.node_count, max_points, graph.masses);
  if (graph.edge_ends.size() % 2 != 0) throw InputError("the last edge has only one end");
  for (const std::uint32_t node : graph.edge_ends) {
    if (node < graph.node_count) continue;
    throw InputError(fmt::format("an edge ends at node {}, but the nodes are 0 to {}", node,
                                 graph.node_count - 1));
  }
  return embedding::embed_canonically(
      embedding::adjacency_of_edges(graph.node_count, graph.edge_ends), graph.masses, options);
}

Embedding embed(const DistanceMatrix& matrix, const EmbeddingOptions& options) {
  embedding::check_dimension(options.dimension);
  embedding::check_nodes(matrix.node_count, max_matrix_nodes, matrix.masses);
  embedding::check_entries(matrix);
  return embedding::embed_canonically(
      embedding::adjacency_of_matrix(matrix.node_count, matrix.entries), matrix.masses, options);
}

}  // namespace wcoreset
