#include "wcoreset/transport/solver.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "random_sets.hpp"

namespace wcoreset::test {
namespace {

Cloud cloud_of(const PointSet& points) {
  Cloud cloud;
  cloud.assign(points, points.centroid(), points.dimension());
  return cloud;
}

/// Points on a coarse lattice, so that costs tie and points repeat.
PointSet lattice_set(Random& random, std::size_t count, std::size_t dimension, double scale) {
  std::vector<double> values(count * dimension);
  for (double& value : values) value = scale * static_cast<double>(random() % 3);
  return {values, dimension};
}

double brute_force(const Cloud& a, const Cloud& b) {
  return least_over_orders(a.size, [&](const std::vector<std::size_t>& order) {
    double cost = 0;
    for (std::size_t i = 0; i < a.size; ++i) cost += squared_distance(a, i, b, order[i]);
    return cost / static_cast<double>(a.size);
  });
}

/// Checks the marginals, and optimality by a dual bound computed with plain loops.
void expect_optimal(const Cloud& a, const Cloud& b, const Plan& plan) {
  std::vector<double> sent(a.size);
  std::vector<double> received(b.size);
  for (const Flow& flow : plan.flows) {
    EXPECT_GT(flow.mass, 0);
    sent[flow.source] += flow.mass;
    received[flow.target] += flow.mass;
  }
  double bound = 0;
  for (std::size_t i = 0; i < a.size; ++i) {
    EXPECT_NEAR(sent[i], a.mass(i), 1e-12);
    double offer = std::numeric_limits<double>::infinity();
    for (std::size_t j = 0; j < b.size; ++j)
      offer = std::min(offer, squared_distance(a, i, b, j) + plan.prices[j]);
    bound += a.mass(i) * offer;
  }
  for (std::size_t j = 0; j < b.size; ++j) {
    EXPECT_NEAR(received[j], b.mass(j), 1e-12);
    bound -= b.mass(j) * plan.prices[j];
  }
  EXPECT_NEAR(bound, plan.cost, 2e-5 * plan.cost);
  EXPECT_NEAR(dual_bound(a, b, plan.prices), bound, 1e-9 * plan.cost);
}

class Solver : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Random random_{1};
  Plan plan_;
};

INSTANTIATE_TEST_SUITE_P(EveryTarget, Solver,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

TEST_P(Solver, MatchesBruteForceOnTiesAndAtEveryScale) {
  for (const double scale : {1e-9, 1.0, 1e9}) {
    for (std::size_t round = 0; round < 96; ++round) {
      const std::size_t count = 1 + round % 8, d = 1 + round % 3;
      const auto make = [&] {
        return round % 5 < 2 ? lattice_set(random_, count, d, scale)
                             : PointSet(uniform_values(random_, count * d, scale), d);
      };
      const Cloud a = cloud_of(make()), b = cloud_of(make());
      ASSERT_TRUE(solve_transport(a, b, plan_));
      EXPECT_NEAR(std::sqrt(plan_.cost), std::sqrt(brute_force(a, b)), 1e-7 * scale);
    }
  }
}

TEST_P(Solver, ProvesItsPlansForAnySizesAndMasses) {
  const std::vector<std::pair<std::size_t, std::size_t>> sizes{
      {100, 100}, {257, 257}, {93, 100}, {5, 960}, {960, 5}, {1, 40}, {40, 1}, {60, 20}};
  for (const auto& [n, m] : sizes) {
    for (const std::size_t d : {2, 3, 5}) {
      const PointSet plain = uniform_set(random_, m, d);
      const PointSet tied = lattice_set(random_, n, d, 0.5);
      const PointSet weighted(uniform_values(random_, n * d), d, uniform_values(random_, n));
      for (const PointSet& source : {uniform_set(random_, n, d), tied, weighted}) {
        const Cloud a = cloud_of(source), b = cloud_of(plain);
        ASSERT_TRUE(solve_transport(a, b, plan_));
        expect_optimal(a, b, plan_);
      }
    }
  }
}

TEST_P(Solver, ResolvesPointsFarCloserThanTheSetIsWide) {
  auto first = uniform_values(random_, 14), second = uniform_values(random_, 14);
  first[0] = second[0] = 1e6;
  const Cloud a = cloud_of({first, 2}), b = cloud_of({second, 2});
  ASSERT_TRUE(solve_transport(a, b, plan_));
  EXPECT_NEAR(plan_.cost, brute_force(a, b), 1e-9);
}

TEST_P(Solver, GivesUpOnlyBeyondTheCutoff) {
  for (const std::size_t n : {100, 120}) {
    const Cloud a = cloud_of(uniform_set(random_, n)), b = cloud_of(uniform_set(random_, 100));
    ASSERT_TRUE(solve_transport(a, b, plan_));
    const double cost = plan_.cost;
    ASSERT_TRUE(solve_transport(a, b, plan_, {.cutoff = cost * 1.0001, .warm = true}));
    EXPECT_NEAR(plan_.cost, cost, 1e-6 * cost);
    EXPECT_TRUE(solve_transport(a, b, plan_, {.cutoff = cost * 1.0001}));
    EXPECT_FALSE(solve_transport(a, b, plan_, {.cutoff = cost / 4}));
  }
}

}  // namespace
}  // namespace wcoreset::test
