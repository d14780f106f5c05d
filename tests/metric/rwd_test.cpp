#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <complex>
#include <numbers>

#include "random_sets.hpp"
#include "wcoreset/geometry/cover.hpp"
#include "wcoreset/metric/match.hpp"

namespace wcoreset::test {
namespace {

PointSet grid(std::size_t side, std::size_t dimension) {
  std::vector<double> values;
  for (std::size_t i = 0; i < static_cast<std::size_t>(std::pow(side, dimension)); ++i) {
    for (std::size_t k = 0, rest = i; k < dimension; ++k, rest /= side)
      values.push_back(static_cast<double>(rest % side));
  }
  return {values, dimension};
}

PointSet circle(std::size_t count) {
  std::vector<double> values;
  for (std::size_t i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(count);
    values.insert(values.end(), {std::cos(angle), std::sin(angle)});
  }
  return {values, 2};
}

PointSet jittered(Random& random, const PointSet& points, double amount) {
  auto values = uniform_values(random, points.coordinates().size(), amount);
  std::ranges::transform(values, points.coordinates(), values.begin(), std::plus{});
  return {values, points.dimension()};
}

PointSet padded(const PointSet& points, std::size_t dimension) {
  std::vector<double> values(points.size() * dimension);
  for (std::size_t i = 0; i < points.size(); ++i)
    std::ranges::copy(points.point(i), &values[i * dimension]);
  return {values, dimension};
}

/// Over all matchings, each with its best turn or reflection in closed form.
double brute_force_rwd(const PointSet& a, const PointSet& b) {
  const auto centred = [](const PointSet& points, std::size_t i) {
    const auto centre = points.centroid();
    return std::complex(points.point(i)[0] - centre[0], points.point(i)[1] - centre[1]);
  };
  return std::sqrt(least_over_orders(a.size(), [&](const std::vector<std::size_t>& order) {
    std::complex<double> turn;
    std::complex<double> mirror;
    for (std::size_t i = 0; i < a.size(); ++i) {
      turn += centred(a, i) * std::conj(centred(b, order[i]));
      mirror += centred(a, i) * centred(b, order[i]);
    }
    return std::pow(a.spread(), 2) + std::pow(b.spread(), 2) -
           2 * std::max(std::abs(turn), std::abs(mirror)) * a.mass(0);
  }));
}

class Rwd : public testing::Test {
 protected:
  double fast(const PointSet& a, const PointSet& b) {
    return rwd_->certify(rwd_->prepare(a), rwd_->prepare(b));
  }
  Match thorough(const PointSet& a, const PointSet& b) {
    return rwd_->match(rwd_->prepare(a), rwd_->prepare(b), Effort::thorough);
  }
  double unmoved(const PointSet& a, const PointSet& b) {
    return plain_->certify(plain_->prepare(a), plain_->prepare(b));
  }

  Random random_{2};
  std::unique_ptr<MatchingMetric> rwd_ = rwd_metric();
  std::unique_ptr<MatchingMetric> plain_ = wasserstein_metric();
};

TEST_F(Rwd, MovedCopiesAreAtZeroWhateverTheirSymmetry) {
  const PointSet square = grid(6, 2), cube = grid(3, 3);
  const std::vector<PointSet> shapes{
      uniform_set(random_, 100),
      uniform_set(random_, 2),
      uniform_set(random_, 60, 3),
      uniform_set(random_, 40, 6),
      uniform_set(random_, 20, 1),
      square,
      cube,
      grid(2, 3),
      grid(2, 6),
      circle(7),
      circle(200),
      padded(circle(30), 3),
      padded(uniform_set(random_, 50, 1), 2),
      padded(grid(30, 1), 3),
      jittered(random_, square, 1e-4),
      jittered(random_, circle(64), 1e-5),
      jittered(random_, cube, 1e-4),
      PointSet({square.coordinates().begin(), square.coordinates().end()}, 2,
               uniform_values(random_, 36))};
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    for (const double shift : {0.0, 3.0, -40.0, 1e7}) {
      const PointSet copy = moved_copy(random_, shapes[k], shift);
      EXPECT_LT(fast(shapes[k], copy), 1e-6 * shapes[k].spread())
          << "shape " << k << ", shift " << shift;
    }
  }
  EXPECT_EQ(fast({{1, 2}, 2}, {{5, 5, 5, 5}, 2}), 0);
}

TEST_F(Rwd, ThePlanarSearchFindsAndProvesTheOptimum) {
  for (std::size_t round = 0; round < 60; ++round) {
    const std::size_t count = 2 + round % 5;
    const PointSet a = uniform_set(random_, count), b = uniform_set(random_, count);
    const double expected = brute_force_rwd(a, b);
    const Match flat = thorough(a, b);
    const Match in_space =
        thorough(moved_copy(random_, padded(a, 3)), moved_copy(random_, padded(b, 3)));
    for (const Match& match : {flat, in_space}) {
      EXPECT_TRUE(match.exact);
      EXPECT_NEAR(match.distance, expected, 1e-9);
      EXPECT_NEAR(match.lower_bound, expected, 1e-7);
      EXPECT_LE(match.lower_bound, match.distance);
    }
  }
}

TEST_F(Rwd, TheMotionAchievesTheDistance) {
  for (const std::size_t d : {2, 3}) {
    const PointSet a = uniform_set(random_, 23, d),
                   b = moved_copy(random_, uniform_set(random_, 31, d));
    const Match match = thorough(a, b);
    EXPECT_EQ(match.exact, d == 2);
    EXPECT_NEAR(unmoved({match.motion.apply(a.coordinates()), d}, b), match.distance, 1e-6);
    EXPECT_LE(match.distance, fast(a, b));
    EXPECT_GT(match.lower_bound, 0);
  }
}

TEST_F(Rwd, ManyStartsFindANoisyCopyInSpace) {
  for (int round = 0; round < 5; ++round) {
    const PointSet a = uniform_set(random_, 40, 3), noisy = jittered(random_, a, 0.05);
    const Match match = thorough(a, moved_copy(random_, noisy));
    EXPECT_LE(match.distance, unmoved(a, noisy));
    EXPECT_LE(match.lower_bound, match.distance);
  }
}

TEST_F(Rwd, TheFastBoundIsSymmetricAndUnmovedByMotionOnEveryTarget) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    double excess = 0;
    for (std::size_t round = 0; round < 20; ++round) {
      const std::size_t d = round < 16 ? 2 : 3;
      const PointSet a = uniform_set(random_, 40, d), b = uniform_set(random_, 40 + round % 2, d);
      const double distance = fast(a, b);
      EXPECT_EQ(fast(b, a), distance);
      EXPECT_NEAR(fast(moved_copy(random_, a), moved_copy(random_, b)), distance, 1e-6);
      if (d == 2) excess += (distance / thorough(a, b).distance - 1) / 16;
    }
    EXPECT_LT(excess, 0.03) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_F(Rwd, SignaturesIgnoreMotionAndHardlyNoticeNoise) {
  for (const PointSet& points : {uniform_set(random_, 50), grid(6, 2), circle(40)}) {
    const Shape shape = rwd_->prepare(jittered(random_, points, 1e-3));
    const Shape moved = rwd_->prepare(moved_copy(random_, shape.points));
    EXPECT_LT(apart(shape.signature, moved.signature), 1e-4);
    const Shape noisy = rwd_->prepare(jittered(random_, shape.points, 1e-5));
    EXPECT_LT(apart(shape.signature, noisy.signature), 1e-4);
  }
}

TEST_F(Rwd, SignaturesShortlistANearlyNearestSet) {
  std::vector<Shape> shapes(3000);
  for (Shape& shape : shapes) shape = rwd_->prepare(uniform_set(random_, 20));
  double excess = 0;
  for (int k = 0; k < 40; ++k) {
    const Shape query = rwd_->prepare(uniform_set(random_, 20));
    const auto least_of = [&](std::span<const Shape> some) {
      double least = infinity;
      for (const Shape& shape : some) least = std::min(least, rwd_->distance(query, shape, least));
      return least;
    };
    std::ranges::nth_element(shapes, shapes.begin() + 16, {}, [&](const Shape& shape) {
      return apart(query.signature, shape.signature);
    });
    excess += (least_of({shapes.data(), 16}) / least_of(shapes) - 1) / 40;
  }
  EXPECT_LT(excess, 0.06);
}

TEST_F(Rwd, LargeSetsGoThroughTheirCovers) {
  const PointSet a = uniform_set(random_, 2100), noisy = jittered(random_, a, 0.002);
  EXPECT_LE(fast(a, moved_copy(random_, noisy)), unmoved(a, noisy));
}

TEST_F(Rwd, ACoverIsWithinItsStatedError) {
  const PointSet points(uniform_values(random_, 900), 3, uniform_values(random_, 300));
  const Cover cover = epsilon_cover(points, 25);
  EXPECT_EQ(cover.points.size(), 25);
  EXPECT_LE(unmoved(points, cover.points), cover.error * (1 + 1e-9));
  EXPECT_GT(unmoved(points, cover.points), 0.9 * cover.error);
  EXPECT_NEAR(epsilon_cover(moved_copy(random_, points), 25).error, cover.error, 1e-9);
  EXPECT_EQ(epsilon_cover({{1, 1, 1, 1, 2, 2}, 1}, 5).points.size(), 2);
}

TEST_F(Rwd, ThePapersAlternationMissesTurnedCopies) {
  const auto paper = paper_rwd_metric();
  int missed = 0;
  for (int round = 0; round < 20; ++round) {
    const PointSet a = uniform_set(random_, 50);
    const Shape shape = paper->prepare(a);
    EXPECT_LT(paper->certify(shape, paper->prepare(jittered(random_, a, 1e-3))), 1e-3);
    missed += paper->certify(shape, paper->prepare(moved_copy(random_, a))) > 0.01 ? 1 : 0;
  }
  EXPECT_GT(missed, 10);
}

}  // namespace
}  // namespace wcoreset::test
