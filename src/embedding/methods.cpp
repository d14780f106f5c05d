#include "embedding/methods.hpp"

#include <algorithm>
#include <cmath>

#include "embedding/linear_algebra.hpp"
#include "embedding/shortest_paths.hpp"

namespace wcoreset::embedding {
namespace {

/// The inner products of centred points at the landmarks' distances, and in `means` the mean
/// squared distance of each landmark from the others.
Table inner_products(const Landmarks& landmarks, std::vector<double>& means) {
  const std::size_t count = landmarks.nodes.size();
  const double share = 1 / static_cast<double>(count);
  Table products(count, count);
  means.assign(count, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const std::span<const double> distances = landmarks.distances[i];
    std::ranges::transform(landmarks.nodes, products[i].begin(),
                           [&](Node node) { return distances[node] * distances[node]; });
    add_multiple(means, share, products[i]);
  }
  double grand_mean = 0;
  for (const double mean : means) grand_mean += share * mean;
  for (std::size_t i = 0; i < count; ++i) {
    const double offset = means[i] - grand_mean;
    std::ranges::transform(
        products[i], means, products[i].begin(),
        [&](double square, double mean) { return (offset + mean - square) / 2; });
  }
  return products;
}

/// Orthonormal rows, or zero ones. The first is `trivial`, scaled.
Table search_space(std::span<const double> trivial, const Landmarks& landmarks) {
  constexpr std::size_t most_landmarks = 96;
  const std::size_t size = trivial.size();
  const std::size_t available = landmarks.nodes.size();
  const std::size_t count = available == size ? size - 1 : std::min(available, most_landmarks);
  Table basis(count + 1, size);
  std::ranges::copy(trivial, basis[0].begin());
  orthonormalize(basis, 0);
  for (std::size_t i = 0; i < count; ++i) {
    if (available == size) {
      basis[i + 1][i] = 1;
    } else {
      std::ranges::transform(landmarks.distances[i * available / count], trivial,
                             basis[i + 1].begin(), std::multiplies{});
    }
    orthonormalize(basis, i + 1);
  }
  return basis;
}

/// Twice the identity plus the normalised adjacency matrix, on the basis without its first row.
/// Its eigenvalues are 3 less those of the Laplacian, so 1 at least, and 0 for zero rows.
Table projected_walk(const Adjacency& graph, std::span<const double> root_degrees,
                     const Table& basis) {
  Table projected(basis.rows() - 1, basis.rows() - 1);
  std::vector<double> scaled(graph.size());
  std::vector<double> image(graph.size());
  for (std::size_t i = 0; i < projected.rows(); ++i) {
    std::ranges::transform(basis[i + 1], root_degrees, scaled.begin(), std::divides{});
    for (std::size_t node = 0; node < graph.size(); ++node) {
      double sum = graph.neighbours(node).empty() ? scaled[node] : 0;
      for (const Node other : graph.neighbours(node)) sum += scaled[other];
      image[node] = 2 * basis[i + 1][node] + sum / root_degrees[node];
    }
    for (std::size_t j = 0; j <= i; ++j)
      projected[i][j] = projected[j][i] = dot(image, basis[j + 1]);
  }
  return projected;
}

}  // namespace

Table classical_scaling(const Landmarks& landmarks, std::size_t dimension) {
  std::vector<double> means;
  const Eigenpairs pairs = top_eigenpairs(inner_products(landmarks, means), dimension);
  // Directions without extent, or with a negative one, keep the coordinate 0.
  const auto used = static_cast<std::size_t>(std::ranges::count_if(
      pairs.values, [&](double value) { return value > 1e-9 * pairs.values[0] + 1e-290; }));

  Table axes(dimension, landmarks.distances.columns());
  std::vector<double> nearness(axes.columns());
  for (std::size_t i = 0; i < means.size(); ++i) {
    std::ranges::transform(landmarks.distances[i], nearness.begin(),
                           [&](double distance) { return (means[i] - distance * distance) / 2; });
    for (std::size_t k = 0; k < used; ++k) {
      add_multiple(axes[k], pairs.vectors[k][i] / std::sqrt(pairs.values[k]), nearness);
    }
  }
  return axes;
}

Table isomap(Adjacency neighbourhood, const Landmarks& landmarks, std::size_t dimension) {
  if (neighbourhood.lengths.empty()) {
    const std::size_t count = landmarks.nodes.size();
    std::vector<double>& lengths = neighbourhood.lengths;
    lengths.resize(neighbourhood.heads.size());
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<const double> row = landmarks.distances[i];
      for (std::size_t node = 0, arc = 0; node < row.size(); ++node) {
        for (const Node other : neighbourhood.neighbours(node)) {
          lengths[arc++] += (row[node] - row[other]) * (row[node] - row[other]);
        }
      }
    }
    for (double& length : lengths) length = std::sqrt(length / static_cast<double>(count));
  }
  return classical_scaling({landmarks.nodes, shortest_paths(neighbourhood, landmarks.nodes)},
                           dimension);
}

Table laplacian_eigenmap(const Adjacency& neighbourhood, const Landmarks& landmarks,
                         std::size_t dimension) {
  const std::size_t size = neighbourhood.size();
  Table axes(dimension, size);
  if (size == 1) return axes;
  // An isolated node gets a loop, which makes it a component like any other.
  std::vector<double> root_degrees(size);
  for (std::size_t node = 0; node < size; ++node) {
    root_degrees[node] = std::sqrt(std::max<std::size_t>(neighbourhood.neighbours(node).size(), 1));
  }
  const Table basis = search_space(root_degrees, landmarks);
  const Eigenpairs pairs =
      top_eigenpairs(projected_walk(neighbourhood, root_degrees, basis), dimension);
  for (std::size_t k = 0; k < pairs.values.size() && pairs.values[k] > 0.5; ++k) {
    for (std::size_t i = 1; i < basis.rows(); ++i) {
      add_multiple(axes[k], pairs.vectors[k][i - 1], basis[i]);
    }
    std::ranges::transform(axes[k], root_degrees, axes[k].begin(), std::divides{});
  }
  return axes;
}

}  // namespace wcoreset::embedding
