#include "io/random_instances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "io/failure.hpp"
#include "io/limits.hpp"
#include "wcoreset/core/point_set.hpp"
#include "wcoreset/core/random.hpp"

namespace wcoreset::io {
namespace {

constexpr std::uint32_t largest_demand = 9;

/// The standard library's distributions differ between its implementations; these do not.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t index) : key_(random_key(seed, index)) {}

  /// From [0, 1).
  double uniform() { return static_cast<double>(random_key(key_, drawn_++) >> 11U) * 0x1p-53; }
  std::size_t between(std::size_t least, std::size_t most) {
    return least + random_key(key_, drawn_++) % (most - least + 1);
  }
  std::array<double, 2> normal_pair() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    const double angle = 2 * std::numbers::pi * uniform();
    return {radius * std::cos(angle), radius * std::sin(angle)};
  }

 private:
  std::uint64_t key_;
  std::uint64_t drawn_ = 0;
};

void add_uniform(Draws& draws, std::size_t count, std::vector<double>& points) {
  for (std::size_t i = 0; i < 2 * count; ++i) points.push_back(draws.uniform());
}

void add_normal(Draws& draws, std::size_t count, bool folded, std::vector<double>& points) {
  for (std::size_t i = 0; i < count; ++i) {
    for (const double draw : draws.normal_pair()) {
      const double value = (folded ? std::abs(draw) : draw) / 10;
      points.push_back(value - std::floor(value));
    }
  }
}

void add_clustered(Draws& draws, std::size_t count, std::vector<double>& points) {
  constexpr double deviation = 0.05;
  std::vector<double> centres;
  add_uniform(draws, draws.between(3, 8), centres);
  for (std::size_t added = 0; added < count;) {
    const std::size_t cluster = draws.between(0, centres.size() / 2 - 1);
    const auto [dx, dy] = draws.normal_pair();
    const double x = centres[2 * cluster] + deviation * dx;
    const double y = centres[2 * cluster + 1] + deviation * dy;
    if (x < 0 || x >= 1 || y < 0 || y >= 1) continue;
    points.insert(points.end(), {x, y});
    ++added;
  }
}

std::vector<double> planar_points(const GenerateOptions& options, std::uint64_t index,
                                  std::size_t count, Draws& draws) {
  const std::uint64_t outliers = options.outliers.value_or(options.count * 3 / 128);
  std::vector<double> points;
  points.reserve(2 * count);
  if (options.distribution == "clustered") {
    add_clustered(draws, count, points);
  } else if (options.distribution == "uniform" || index < outliers) {
    add_uniform(draws, count, points);
  } else {
    add_normal(draws, count, options.distribution == "half-normal", points);
  }
  for (double& value : points) value *= options.scale;
  return points;
}

/// Turns the plane by the rotation of a random quaternion, which is uniform over all rotations.
std::vector<double> turned_in_space(const std::vector<double>& planar, Draws& draws) {
  const auto [w, x] = draws.normal_pair();
  const auto [y, z] = draws.normal_pair();
  const double s = 2 / (w * w + x * x + y * y + z * z);
  const std::array first{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)};
  const std::array second{s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)};
  std::vector<double> spatial;
  for (std::size_t i = 0; i < planar.size(); i += 2) {
    for (std::size_t k = 0; k < 3; ++k) {
      spatial.push_back(planar[i] * first[k] + planar[i + 1] * second[k]);
    }
  }
  return spatial;
}

/// The capacities of Kool et al. up to 100 customers, and of LEHD beyond.
std::uint32_t customary_capacity(std::size_t customers) {
  constexpr std::array<std::pair<std::size_t, std::uint32_t>, 6> capacities{
      {{10, 20}, {20, 30}, {50, 40}, {100, 50}, {200, 80}, {500, 100}}};
  for (const auto& [most_customers, capacity] : capacities) {
    if (customers <= most_customers) return capacity;
  }
  return 250;
}

/// Draws the gaps between edges, so that a sparse graph costs its edges and not its pairs.
void add_erdos_renyi(double probability, Draws& draws, RandomInstance& graph) {
  if (probability == 0) return;
  const double log_miss = std::log1p(-probability);
  std::uint64_t u = 0;
  std::uint64_t v = 0;
  while (true) {
    v += 1 + static_cast<std::uint64_t>(std::min(std::log(1 - draws.uniform()) / log_miss, 1e15));
    while (u + 1 < graph.size && v >= graph.size) v -= graph.size - ++u - 1;
    if (u + 1 >= graph.size) return;
    graph.edges.emplace_back(u, v);
  }
}

/// Starts from a star, as networkx does.
void add_barabasi_albert(std::size_t attachments, Draws& draws, RandomInstance& graph) {
  for (std::size_t leaf = 1; leaf <= attachments; ++leaf) graph.edges.emplace_back(0, leaf);
  std::vector<std::size_t> last_joined(graph.size);
  for (std::size_t node = attachments + 1; node < graph.size; ++node) {
    const std::size_t earlier = graph.edges.size();
    while (graph.edges.size() < earlier + attachments) {
      const std::size_t end = draws.between(0, 2 * earlier - 1);
      const auto [u, v] = graph.edges[end / 2];
      const std::uint32_t target = end % 2 == 0 ? u : v;
      if (std::exchange(last_joined[target], node) != node) graph.edges.emplace_back(target, node);
    }
  }
}

}  // namespace

double expected_values(const GenerateOptions& options) {
  const auto size = static_cast<double>(options.max_points);
  if (options.problem != "mis") return 3 * size;
  return size + (options.model == "erdos-renyi"
                     ? size * size * options.edge_probability
                     : 2 * size * static_cast<double>(options.attachments));
}

void check_options(const GenerateOptions& options) {
  require_one_of("problem", options.problem, {"tsp", "cvrp", "mis"});
  require_one_of("distribution", options.distribution,
                 {"uniform", "normal", "half-normal", "clustered"});
  require_one_of("graph model", options.model, {"erdos-renyi", "barabasi-albert"});
  if (options.count == 0) refuse("the number of instances must be at least 1");
  if (options.min_points == 0 || options.min_points > options.max_points ||
      options.max_points > max_points - (options.problem == "cvrp" ? 1 : 0)) {
    refuse("the number of points must be from 1 to {}, the smaller number first", max_points);
  }
  if (!(options.scale > 0) || options.scale > max_coordinate / 2) {
    refuse("the scale must be above 0 and at most {:g}", max_coordinate / 2);
  }
  if (options.dimension != 2 && (options.dimension != 3 || options.problem != "tsp")) {
    refuse("the dimension must be 2, or 3 for tsp");
  }
  if (options.capacity != 0 && options.capacity < largest_demand) {
    refuse("the capacity must be at least {}, the largest demand", largest_demand);
  }
  if (!(options.edge_probability >= 0) || options.edge_probability > 1) {
    refuse("the edge probability must be from 0 to 1");
  }
  if (options.model == "barabasi-albert" &&
      (options.attachments == 0 || options.attachments >= options.min_points)) {
    refuse("a new node must bring at least 1 edge, and fewer than there are nodes");
  }
  if (expected_values(options) > max_values / 2.0) {
    refuse("such a graph has more than {} edges, which is the limit", max_values / 4);
  }
}

RandomInstance random_instance(const GenerateOptions& options, std::uint64_t index) {
  Draws draws(options.seed, index);
  RandomInstance instance;
  instance.size = draws.between(options.min_points, options.max_points);
  if (options.problem == "tsp") {
    instance.coordinates = planar_points(options, index, instance.size, draws);
    if (options.dimension == 3) instance.coordinates = turned_in_space(instance.coordinates, draws);
  } else if (options.problem == "cvrp") {
    instance.coordinates = planar_points(options, index, instance.size + 1, draws);
    for (std::size_t i = 0; i < instance.size; ++i) {
      instance.demands.push_back(draws.between(1, largest_demand));
    }
    instance.capacity =
        options.capacity != 0 ? options.capacity : customary_capacity(options.max_points);
  } else if (options.model == "erdos-renyi") {
    add_erdos_renyi(options.edge_probability, draws, instance);
  } else {
    add_barabasi_albert(options.attachments, draws, instance);
  }
  return instance;
}

}  // namespace wcoreset::io
