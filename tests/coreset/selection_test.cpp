#include <gtest/gtest.h>

#include <map>
#include <set>

#include "random_sets.hpp"
#include "wcoreset/coreset/baselines.hpp"
#include "wcoreset/coreset/streamer.hpp"

namespace wcoreset::test {
namespace {

/// Numbers on a line, where the best covers are easy to know.
class Line final : public Metric {
 public:
  [[nodiscard]] double distance(const Shape& a, const Shape& b, double /*cutoff*/) const override {
    return std::abs(a.points.coordinates()[0] - b.points.coordinates()[0]);
  }
};

/// The fewest centres among `numbers` that cover them all, by the greedy sweep that is optimal.
std::size_t fewest_centres(std::vector<double> numbers, double radius) {
  std::ranges::sort(numbers);
  std::size_t count = 0;
  for (auto next = numbers.begin(); next != numbers.end(); ++count) {
    const double centre = *(std::ranges::upper_bound(numbers, *next + radius) - 1);
    next = std::ranges::upper_bound(numbers, centre + radius);
  }
  return count;
}

class Selecting : public testing::Test {
 protected:
  void use(std::vector<double> numbers) {
    numbers_ = std::move(numbers);
    items_.clear();
    for (const double number : numbers_) {
      items_.push_back(std::make_shared<Item>(Item{items_.size(), line_.prepare({{number}, 1})}));
    }
  }

  Selection select(Goal goal) {
    Centres centres;
    Selector selector(line_, team_, centres, members_of(items_), goal, 0);
    selector.run();
    return {centres.items(), {}, selector.assignments()};
  }

  Selection stream(Goal goal) {
    Streamer streamer(line_, team_, goal, 0);
    std::map<std::uint64_t, Assignment> rows;
    const auto apply = [&](const Verdicts& verdicts) {
      for (const Assignment& move : verdicts.merged) {
        for (auto& [index, row] : rows) {
          if (row.centre == move.index) row = {index, move.centre, row.distance + move.distance};
        }
      }
      for (const Assignment& row : verdicts.assigned) rows[row.index] = row;
    };
    for (auto next = items_.begin(); next != items_.end(); next += 2000)
      apply(streamer.add(std::span(next, 2000)));
    const auto snapshot = streamer.snapshot();
    apply(snapshot.verdicts);
    Selection selection{snapshot.centres};
    for (const auto& [index, row] : rows) selection.assignments.push_back(row);
    return selection;
  }

  /// Checks every certificate. @return the radius.
  double radius_of(const Selection& selection) {
    std::set<std::uint64_t> centres;
    std::set<std::uint64_t> assigned;
    for (const ItemPtr& centre : selection.centres)
      EXPECT_TRUE(centres.insert(centre->index).second);
    double radius = 0;
    for (const auto& [index, centre, distance] : selection.assignments) {
      EXPECT_TRUE(assigned.insert(index).second && centres.contains(centre));
      EXPECT_EQ(centres.contains(index), index == centre);
      EXPECT_LE(std::abs(numbers_[index] - numbers_[centre]), distance * (1 + 1e-12));
      radius = std::max(radius, distance);
    }
    EXPECT_EQ(assigned.size(), numbers_.size());
    return radius;
  }

  Random random_{3};
  Line line_;
  Team team_;
  std::vector<double> numbers_;
  std::vector<ItemPtr> items_;
};

TEST_F(Selecting, ASizeIsMetExactlyAtNearlyTheBestRadius) {
  use(uniform_values(random_, 3000));
  for (const std::size_t size : {1, 2, 7, 100, 1000, 2999, 3000}) {
    const Selection selection = select({size});
    EXPECT_EQ(selection.centres.size(), size);
    const double radius = radius_of(selection);
    if (size < numbers_.size()) {
      EXPECT_GT(fewest_centres(numbers_, radius / 2.5), size);
    }
  }
}

TEST_F(Selecting, ARadiusHoldsWithFewCentres) {
  use(uniform_values(random_, 4000));
  for (const double radius : {0.0, 1e-3, 0.02, 5.0}) {
    for (const Selection& selection : {select({{}, radius}), stream({{}, radius})}) {
      EXPECT_LE(radius_of(selection), radius);
      EXPECT_LE(selection.centres.size(), 2 * fewest_centres(numbers_, radius));
    }
  }
}

TEST_F(Selecting, EveryLoneOutlierGetsACentreWhenTheyJustFit) {
  auto numbers = uniform_values(random_, 5000);
  for (int k = 1; k < 300; ++k) numbers.push_back(100.0 * k);
  use(numbers);
  EXPECT_LE(radius_of(select({300})), 1);
}

TEST_F(Selecting, CopiesAreNeverChosenTwice) {
  std::vector<double> numbers(2000);
  for (double& number : numbers) number = static_cast<double>(random_() % 37);
  use(numbers);
  Progress silence;
  for (const Selection& selection :
       {select({500}), stream({500}),
        select_as_printed(line_, team_, items_, {500}, 4, 0, silence)}) {
    EXPECT_EQ(selection.centres.size(), 37);
    EXPECT_EQ(radius_of(selection), 0);
  }
}

TEST_F(Selecting, AStateResumesAtEveryStep) {
  use(uniform_values(random_, 1500));
  Centres centres;
  SelectorState state;
  for (bool more = true; more;) {
    Selector selector(line_, team_, centres, members_of(items_), {200}, 0, state);
    more = selector.step();
    state = selector.state();
    if (!more) {
      EXPECT_EQ(selector.assignments(), select({200}).assignments);
    }
  }
}

TEST_F(Selecting, WithdrawnCentresLeaveNoLinks) {
  use(uniform_values(random_, 500));
  Centres centres;
  Reducer reducer(line_, centres, members_of(items_), {});
  reducer.admit(items_.size());
  for (int round = 0; round < 10; ++round) {
    const Slot first = centres.size();
    reducer.grow(6);
    const auto& tentative = centres.items();
    reducer.commit(std::vector{tentative[first + 4], tentative[first], tentative[first + 2]});
  }
  reducer.settle();
  Selection selection{centres.items()};
  for (const Member& member : reducer.members())
    selection.assignments.push_back(assignment_of(member, centres));
  EXPECT_EQ(centres.size(), 30);
  EXPECT_EQ(radius_of(selection), reducer.farthest());
}

TEST_F(Selecting, AStreamThatDriftsMergesItsAnchors) {
  auto numbers = uniform_values(random_, 40'000);
  for (const bool sorted : {false, true}) {
    if (sorted) std::ranges::sort(numbers);
    use(numbers);
    const Selection selection = stream({20});
    EXPECT_LE(selection.centres.size(), 20);
    EXPECT_LE(radius_of(selection), (sorted ? 4 : 2.5) * 0.025);
  }
}

TEST_F(Selecting, TreesKeepTheirWidthAndLeadToCloseCentres) {
  use(uniform_values(random_, 2000));
  Progress silence;
  const Selection printed = select_as_printed(line_, team_, items_, {{}, 0.004}, 4, 0, silence);
  EXPECT_LE(radius_of(printed), 0.004);
  Selection ours = select({150});
  ours.parents = build_tree(line_, ours.centres, 4);
  for (const Selection& selection : {printed, ours}) {
    const auto children = children_of(selection.parents);
    for (const auto& siblings : children) EXPECT_LE(siblings.size(), 4);
    const Centres centres(selection.centres);
    for (const ItemPtr& centre : selection.centres) {
      EXPECT_EQ(descend_tree(line_, centres, children, centre->shape).distance, 0);
    }
  }
}

TEST_F(Selecting, ShortlistsHoldTheNearestSignatures) {
  Centres centres;
  const auto signature = [&] {
    Signature values{};
    for (float& value : values) value = std::uniform_real_distribution<float>()(random_);
    return values;
  };
  for (int k = 0; k < 500; ++k)
    centres.add(std::make_shared<Item>(Item{.shape = {.signature = signature()}}));
  const Signature query = signature();
  std::vector<Slot> expected(450);
  std::iota(expected.begin(), expected.end(), 21);
  std::ranges::sort(expected, {}, [&](Slot slot) {
    return std::inner_product(query.begin(), query.end(), centres[slot].shape.signature.begin(),
                              0.0, std::plus{},
                              [](double a, double b) { return (a - b) * (a - b); });
  });
  std::vector<Slot> found;
  centres.shortlist(query, 21, 471, 20, found);
  ASSERT_TRUE(found.size() >= 20 && found.size() <= 25);
  EXPECT_TRUE(std::is_permutation(found.begin(), found.end(), expected.begin()));
}

}  // namespace
}  // namespace wcoreset::test
