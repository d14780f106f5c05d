// Selects under a metric of its own: the largest move of any point, with the points in their order.
#include <algorithm>
#include <iostream>
#include <random>
#include <wcoreset/coreset/selector.hpp>

class LargestMove final : public wcoreset::Metric {
 public:
  [[nodiscard]] double distance(const wcoreset::Shape& a, const wcoreset::Shape& b,
                                double /*cutoff*/) const override {
    double largest = 0;
    for (std::size_t i = 0; i < a.points.size(); ++i) {
      const auto from = a.points.point(i), to = b.points.point(i);
      largest = std::max(largest, std::hypot(from[0] - to[0], from[1] - to[1]));
    }
    return largest;
  }
};

int main() {
  const LargestMove metric;
  std::mt19937 random(0);
  std::vector<wcoreset::ItemPtr> items;
  for (std::uint64_t index = 0; index < 5000; ++index) {
    std::vector<double> triangle(6);
    for (double& coordinate : triangle) coordinate = std::uniform_real_distribution<>()(random);
    items.push_back(
        std::make_shared<wcoreset::Item>(wcoreset::Item{index, metric.prepare({triangle, 2})}));
  }

  wcoreset::Team alone;
  wcoreset::Centres centres;
  wcoreset::Selector selector(metric, alone, centres, wcoreset::members_of(items), {.size = 100},
                              0);
  selector.run();
  const auto farthest =
      std::ranges::max(selector.assignments(), {}, &wcoreset::Assignment::distance);
  std::cout << centres.size() << " centres, radius " << farthest.distance << '\n';
}
