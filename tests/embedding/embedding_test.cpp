#include "wcoreset/embedding/embedding.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cmath>
#include <numbers>

#include "embedding/graphs.hpp"
#include "embedding/linear_algebra.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::test {
namespace {

constexpr std::array methods{EmbeddingMethod::mds, EmbeddingMethod::isomap,
                             EmbeddingMethod::laplacian};

double separation(const Embedding& embedding, std::uint32_t u, std::uint32_t v) {
  const auto point = [&](std::uint32_t node) {
    return embedding.points.point(std::ranges::find(embedding.nodes, node) -
                                  embedding.nodes.begin());
  };
  double sum = 0;
  for (std::size_t k = 0; k < embedding.points.dimension(); ++k)
    sum += std::pow(point(u)[k] - point(v)[k], 2);
  return std::sqrt(sum);
}

DistanceMatrix matrix_of(const std::vector<std::pair<double, double>>& points) {
  DistanceMatrix matrix{points.size(), {}, {}};
  for (const auto& [x, y] : points) {
    for (const auto& [u, v] : points) matrix.entries.push_back(std::hypot(x - u, y - v));
  }
  return matrix;
}

std::vector<std::pair<const char*, Graph>> awkward_graphs() {
  const Graph rook =
      graph_where(16, [](unsigned u, unsigned v) { return u / 4 == v / 4 || u % 4 == v % 4; });
  const Graph shrikhande = graph_where(16, [](unsigned u, unsigned v) {
    const unsigned x = (v / 4 - u / 4) % 4;
    const unsigned y = (v - u) % 4;
    return (x % 2 == 1 && (y == 0 || y == x)) || (x == 0 && y % 2 == 1);
  });
  Graph weighted = hypercube(4);
  weighted.masses = {1, 2, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 3, 1, 1, 0};
  return {{"one node", Graph{1, {}, {}}},
          {"no edges", Graph{300, {}, {}}},
          {"complete", random_graph(70, 1, 0)},
          {"random", random_graph(95, 0.15, 1)},
          {"scattered", random_graph(400, 0.003, 2)},
          {"star", with_hub(Graph{500, {}, {}})},
          {"hypercube", hypercube(6)},
          {"large hypercube", hypercube(9)},
          {"weighted hypercube", weighted},
          {"grid", grid(20, 20)},
          {"cycle", cycle(300)},
          {"tree", random_tree(700)},
          {"cubic", random_cubic(600)},
          {"cycles", side_by_side({cycle(3), cycle(6), cycle(3), cycle(4), cycle(12), grid(1, 1)})},
          {"cycles on a hub",
           with_hub(side_by_side({cycle(3), cycle(6), cycle(3), cycle(4), cycle(5)}))},
          {"strongly regular", latin_square_graph(4)},
          {"strongly regular pair", with_hub(side_by_side({rook, shrikhande}))}};
}

TEST(Embedding, RenumberingChangesNothing) {
  for (const auto& [name, graph] : awkward_graphs()) {
    for (const EmbeddingMethod method : methods) {
      const Embedding original = embed(graph, {method, 3});
      for (unsigned seed = 0; seed < (method == EmbeddingMethod::mds ? 5 : 1); ++seed) {
        EXPECT_TRUE(embed(renumbered(graph, seed), {method, 3}).points == original.points) << name;
      }
    }
  }
}

TEST(Embedding, RenumberingChangesNoSmallGraph) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const Graph half = random_graph(2 + seed % 7, 0.1 * (seed % 10), seed);
    const Graph graph =
        seed % 3 == 0 ? with_hub(side_by_side({half, cycle(3 + seed % 5), half})) : half;
    ASSERT_TRUE(embed(renumbered(graph, seed), {}).points == embed(graph, {}).points) << seed;
  }
}

TEST(Embedding, LargeGraphsTakeLinearMemoryAndIgnoreNumbering) {
  for (const Graph& graph : {random_cubic(13'000), random_tree(13'000), grid(130, 100)}) {
    EXPECT_TRUE(embed(renumbered(graph, 1), {}).points == embed(graph, {}).points);
  }
#ifndef __SANITIZE_ADDRESS__
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  EXPECT_LT(usage.ru_maxrss, 200'000) << "KiB; all pairs of nodes would take 1,300,000";
#endif
}

TEST(Embedding, LoopsRepeatsAndDirectionChangeNothing) {
  EXPECT_EQ(embed(Graph{4, {0, 1, 1, 0, 1, 2, 2, 2, 3, 2, 0, 1}, {}}, {}).points,
            embed(grid(1, 4), {}).points);
}

TEST(Embedding, TheUnitOfTheMassesChangesNothing) {
  const Graph plain = side_by_side({cycle(5), hypercube(4), grid(2, 3)});
  Graph light = plain;
  light.masses.assign(plain.node_count, 1);
  EXPECT_EQ(embed(light, {}).points, embed(plain, {}).points);
  Graph heavy = plain;
  heavy.masses.assign(plain.node_count, 7);
  light.masses[9] *= 3;
  heavy.masses[9] *= 3;
  EXPECT_EQ(embed(light, {}).points, embed(heavy, {}).points);
}

TEST(Embedding, PathBecomesALineWithOrWithoutLandmarks) {
  for (const unsigned nodes : {2, 50, 2000}) {
    const Embedding line = embed(grid(1, nodes), {});
    EXPECT_NEAR(separation(line, 0, nodes - 1), nodes - 1, 1e-6);
    EXPECT_NEAR(separation(line, nodes / 2 - 1, nodes / 2), 1, 1e-6);
    EXPECT_LT(line.distortion, 1e-6);
  }
}

TEST(Embedding, CycleKeepsBothTiedAxes) {
  for (const EmbeddingMethod method : methods) {
    const Embedding circle = embed(cycle(40), {method, 2});
    for (unsigned node = 0; node < 20; ++node) {
      EXPECT_NEAR(separation(circle, node, node + 20), 2 * circle.points.spread(), 1e-8);
    }
  }
}

TEST(Embedding, LaplacianOfALargeGridFindsItsLongAxis) {
  const Embedding line = embed(grid(20, 60), {EmbeddingMethod::laplacian, 1});
  EXPECT_LT(separation(line, 0, 19 * 60), 0.05 * separation(line, 0, 59));
}

TEST(Embedding, DistortionIsTheRelativeErrorOfTheDistances) {
  // The corners of a square with diagonals 2 have sides of root 2 instead of 1.
  EXPECT_NEAR(embed(cycle(4), {}).distortion, (std::numbers::sqrt2 - 1) / std::numbers::sqrt3,
              1e-9);
  EXPECT_LT(embed(random_graph(20, 1, 0), {EmbeddingMethod::mds, 19}).distortion, 1e-6);
}

TEST(Embedding, ComponentsLieOneStepBeyondTheDiameter) {
  EXPECT_NEAR(separation(embed(Graph{2, {}, {}}, {}), 0, 1), 2, 1e-9);
  EXPECT_NEAR(separation(embed(side_by_side({grid(1, 3), grid(1, 1)}), {}), 0, 3), 3, 0.05);
}

TEST(Embedding, MatrixOfPlanarPointsGivesThemBack) {
  for (const unsigned count : {30, 400}) {
    std::vector<std::pair<double, double>> points;
    for (const std::uint32_t i : permutation(count, 0)) points.emplace_back(i % 10, i / 10);
    DistanceMatrix matrix = matrix_of(points);
    const Embedding embedding = embed(matrix, {});
    for (unsigned v = 0; v < count; ++v)
      EXPECT_NEAR(separation(embedding, 0, v), matrix.entries[v], 1e-6);
    std::shuffle(points.begin(), points.end(), std::mt19937(count));
    for (const EmbeddingMethod method : methods) {
      EXPECT_TRUE(embed(matrix_of(points), {method, 3}).points ==
                  embed(matrix, {method, 3}).points);
    }
  }
}

TEST(Embedding, IsomapUnrollsAnArc) {
  std::vector<std::pair<double, double>> arc(100);
  for (int i = 0; i < 100; ++i) arc[i] = {std::cos(0.05 * i), std::sin(0.05 * i)};
  const Embedding line = embed(matrix_of(arc), {EmbeddingMethod::isomap, 1});
  EXPECT_NEAR(separation(line, 0, 99) / separation(line, 0, 33), 3, 0.01);
}

TEST(Embedding, RefusesWhatItCannotPlace) {
  for (const Graph& graph : {Graph{}, Graph{2, {0, 2}, {}}, Graph{2, {0}, {}}, Graph{2, {}, {1}},
                             Graph{2, {}, {1, NAN}}, Graph{max_points + 1, {}, {}}}) {
    EXPECT_THROW(static_cast<void>(embed(graph, {})), InputError);
  }
  for (const std::vector<double>& entries :
       {std::vector<double>{0, 1, 2, 0}, {0, -1, -1, 0}, {0, NAN, NAN, 0}, {0}}) {
    EXPECT_THROW(static_cast<void>(embed(DistanceMatrix{2, entries, {}}, {})), InputError);
  }
  EXPECT_THROW(static_cast<void>(embedding_options("tsne", 3)), InputError);
  EXPECT_THROW(static_cast<void>(embedding_options("mds", 0)), InputError);
}

TEST(Eigenpairs, FindsRepeatedEigenvaluesWithOrthonormalVectors) {
  const Graph cube = hypercube(5);
  embedding::Table matrix(32, 32);
  for (std::size_t i = 0; i < cube.edge_ends.size(); ++i)
    matrix[cube.edge_ends[i]][cube.edge_ends[i ^ 1U]] = 1;
  const embedding::Eigenpairs pairs = embedding::top_eigenpairs(matrix, 8);
  const std::array expected{5, 3, 3, 3, 3, 3, 1, 1};
  for (std::size_t k = 0; k < expected.size(); ++k) {
    EXPECT_NEAR(pairs.values[k], expected[k], 1e-10);
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      EXPECT_NEAR(embedding::dot(matrix[i], pairs.vectors[k]), expected[k] * pairs.vectors[k][i],
                  1e-10);
    }
    for (std::size_t j = 0; j <= k; ++j) {
      EXPECT_NEAR(embedding::dot(pairs.vectors[j], pairs.vectors[k]), j == k ? 1 : 0, 1e-10);
    }
  }
}

}  // namespace
}  // namespace wcoreset::test
