// Vectors in 32 dimensions, whose distances concentrate as those of instances do.
#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "random_sets.hpp"
#include "wcoreset/coreset/selector.hpp"

namespace wcoreset::test {
namespace {

class Vectors final : public Metric {
 public:
  [[nodiscard]] double distance(const Shape& a, const Shape& b, double /*cutoff*/) const override {
    return apart(a.signature, b.signature);
  }
  [[nodiscard]] bool has_signatures() const override { return true; }
};

class Concentrated : public testing::Test {
 protected:
  /// The axes fall off in length, as the entries of a signature do.
  void draw(std::size_t count) {
    items_.clear();
    while (items_.size() < count) {
      Shape shape;
      for (std::size_t k = 0; k < shape.signature.size(); ++k) {
        shape.signature[k] = std::normal_distribution<float>()(random_) / static_cast<float>(k + 8);
      }
      shape.fingerprint = {apart(shape.signature, Signature{}), shape.signature[0]};
      items_.push_back(std::make_shared<Item>(Item{items_.size(), shape}));
    }
  }

  Selector selected(Centres& centres, Goal goal) {
    Selector selector(metric_, team_, centres, members_of(items_), goal, 0);
    selector.run();
    return selector;
  }

  [[nodiscard]] double radius_of_farthest_first(std::size_t size) const {
    std::vector<double> nearest(items_.size(), infinity);
    for (; size > 0; --size) {
      const Item& centre = *items_[std::ranges::max_element(nearest) - nearest.begin()];
      for (const ItemPtr& item : items_) {
        nearest[item->index] =
            std::min(nearest[item->index], apart(item->shape.signature, centre.shape.signature));
      }
    }
    return std::ranges::max(nearest);
  }

  Random random_{5};
  Vectors metric_;
  Team team_;
  std::vector<ItemPtr> items_;
};

TEST_F(Concentrated, StandInsBeatExactFarthestFirst) {
  draw(6000);
  Centres centres;
  double radius = 0;
  for (const auto& [index, centre, distance] : selected(centres, {200}).assignments()) {
    EXPECT_EQ(distance, apart(items_[index]->shape.signature, items_[centre]->shape.signature));
    radius = std::max(radius, distance);
  }
  EXPECT_EQ(centres.size(), 200);
  EXPECT_LT(radius, 0.93 * radius_of_farthest_first(200));
}

TEST_F(Concentrated, NoStandInIsACopyOfACentre) {
  draw(300);
  for (std::size_t k = 0; k < 2700; ++k) {
    items_.push_back(std::make_shared<Item>(Item{items_.size(), items_[k % 300]->shape}));
  }
  Centres centres;
  selected(centres, {400});
  std::set<Signature> distinct;
  for (const ItemPtr& centre : centres.items()) distinct.insert(centre->shape.signature);
  EXPECT_EQ(centres.size(), 300);
  EXPECT_EQ(distinct.size(), 300);
}

TEST_F(Concentrated, AMergeMayTakeAMemberInPlaceOfItsStandIn) {
  draw(500);
  Centres centres;
  Reducer reducer(metric_, centres, members_of(items_), {});
  reducer.admit(items_.size());
  StandIns(metric_, centres).grow(reducer, 1, 100);
  const auto [member, link, stand_in] = reducer.tentative().at(0);
  ASSERT_TRUE(stand_in.item);
  reducer.commit({&items_[member], 1});
  EXPECT_TRUE(reducer.members()[member].is_centre);
  EXPECT_FALSE(reducer.members()[stand_in.item->index].is_centre);
}

TEST_F(Concentrated, AStateResumesWithTheSameStandIns) {
  draw(6000);
  Centres whole, centres;
  const auto expected = selected(whole, {1500}).assignments();
  SelectorState state;
  for (bool more = true; more;) {
    centres = Centres(centres.items());
    Selector selector(metric_, team_, centres, members_of(items_), {1500}, 0, state);
    more = selector.step() && selector.step() && selector.step();
    state = selector.state();
    EXPECT_TRUE(more || selector.assignments() == expected);
  }
}

TEST_F(Concentrated, TheIndexReadsLittleAndFindsMostNearestCentres) {
  draw(40'200);
  const Centres centres({items_.data(), 40'000});
  const auto last = std::span(items_).last(200);
  int hits = 0;
  std::vector<Slot> found;
  for (const ItemPtr& query : last) {
    const Signature& signature = query->shape.signature;
    EXPECT_LT(centres.shortlist(signature, 1000, 39'000, 400, found), 6000);
    EXPECT_TRUE(std::ranges::min(found) >= 1000 && std::ranges::max(found) < 39'000);
    const ItemPtr nearest = std::ranges::min(
        std::span(items_).subspan(1000, 38'000), {},
        [&](const ItemPtr& item) { return apart(item->shape.signature, signature); });
    hits += static_cast<int>(std::ranges::count(found, nearest->index));
  }
  EXPECT_GT(hits, 160);
}

TEST_F(Concentrated, AnIndexOfManyCellsStillFindsItsSignatures) {
  SignatureIndex index;
  std::vector<Signature> some;
  for (int part = 0; part < 200; ++part) {
    draw(1200);
    some.push_back(items_[0]->shape.signature);
    for (const ItemPtr& item : items_) index.add(item->shape.signature);
  }
  int hits = 0;
  for (Slot k = 0; k < some.size(); ++k) {
    std::vector<float> distances;
    std::vector<Slot> slots;
    index.measure(some[k], 0, index.size(), 3000, distances, slots);
    EXPECT_LT(distances.size(), 6000);
    hits += slots[std::ranges::min_element(distances) - distances.begin()] == 1200 * k ? 1 : 0;
  }
  EXPECT_GT(hits, 170);
}

}  // namespace
}  // namespace wcoreset::test
