#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wcoreset/io/results/summary.hpp"

namespace wcoreset::report {

/// The same measurement of farthest-first centres and of as many drawn uniformly.
template <class Value>
struct Compared {
  Value coreset;
  Value uniform;
};

struct CurvePoint {
  std::size_t size = 0;
  Compared<double> radius;
};

/// Both curves grow from the same random instances; so many.
[[nodiscard]] inline std::size_t starting_size(const std::vector<CurvePoint>& curve) {
  return (curve.front().size + 1) / 2;
}

/// Distances from instances to the nearest centre that a search finds. Both lists rise.
struct Coverage {
  std::vector<double> sampled;  ///< of a random sample of the instances
  std::vector<double> beyond;   ///< of all the instances, those above the limit
};

struct Trial {
  std::uint64_t count = 0;
  Compared<Coverage> coverage;
};

struct Dot {
  double x;
  double y;
  double weight;  ///< its mass, over the mean mass
};

/// An instance in the plane of a centre, whose centroid is the origin.
struct Portrait {
  std::string name;
  double distance = 0;  ///< to that centre
  std::vector<Dot> dots;
};

struct BallPortrait {
  Slot slot = 0;
  Portrait centre;
  std::vector<Portrait> members;
};

struct Gallery {
  std::vector<BallPortrait> typical;
  std::vector<BallPortrait> rare;
  std::vector<BallPortrait> outliers;
};

/// All that the page shows.
struct Findings {
  std::string result_name;
  std::vector<std::string> input_names;
  std::vector<std::string> held_out_names;
  CoresetTree tree;
  RunReport run;
  std::vector<CurvePoint> curve;
  /// Where the tail starts: the result's radius, unless the curve shows that it is a loose one.
  double limit = 0;
  std::uint64_t uniform_seed = 0;
  std::size_t outliers_in_uniform = 0;
  Trial input;
  std::optional<Trial> held_out;
  Gallery gallery;
};

[[nodiscard]] inline bool is_outlier(const TreeNode& node) { return node.weight == 1; }

}  // namespace wcoreset::report
