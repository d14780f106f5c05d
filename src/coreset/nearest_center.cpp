#include "wcoreset/coreset/nearest_center.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "wcoreset/coreset/search.hpp"

namespace wcoreset {
namespace {

/// A number of solves that falls with their cost: the product of the two point counts.
struct SolveBudget {
  double total_cost;
  double min_count;
  double max_count;

  [[nodiscard]] std::size_t count_solves(double cost) const {
    return static_cast<std::size_t>(std::clamp(total_cost / cost, min_count, max_count));
  }
};

constexpr std::size_t shortlist_size = 2000;
constexpr SolveBudget direct_budget{.total_cost = 1.6e5, .min_count = 8, .max_count = 256};

// Where an estimate samples too few motions, as beyond the plane, the best centers are estimated
// again in further orientations of the query. Their first estimates are less reliable, hence the
// wider margin.
constexpr std::size_t reoriented_center_count = 1000;
constexpr double reorientation_margin_factor = 2;
constexpr SolveBudget reoriented_budget{.total_cost = 4e6, .min_count = 32, .max_count = 400};
constexpr std::size_t reoriented_refinement_count = 4;

// The uncertainty of a squared estimate, as a fraction of it or of the squared distance, is the
// larger of `min_margin` and `margin_points` / point count: sketches represent few points poorly.
constexpr double min_margin = 0.25;
constexpr double margin_points = 12;

// Sketches hardly distinguish centers that are all within this fraction of the query's spread, so
// each of those is solved.
constexpr double near_duplicate_fraction = 0.05;
constexpr double near_duplicate_margin = 2;
constexpr SolveBudget near_duplicate_budget{
    .total_cost = 2e7, .min_count = 8, .max_count = shortlist_size};

/// Refinement seldom shortens a fast distance by more than this factor.
constexpr double cutoff_factor = 1.03;

/// A query in one orientation, and a center.
struct Candidate {
  float estimate;
  Slot center;
  std::size_t query;
  const Shape* shape;
  bool is_solved = false;
  double distance = infinity;
};

/// The number of equal masses that would be as concentrated as the shape's masses are.
double count_effective_points(const Shape& shape) {
  const auto masses = shape.points.masses();
  return masses.empty() ? static_cast<double>(shape.points.size())
                        : 1 / std::inner_product(masses.begin(), masses.end(), masses.begin(), 0.0);
}

class NearestCenterSearch {
 public:
  NearestCenterSearch(const MatchingMetric& metric, const Centres& centers)
      : metric_(metric), centers_(centers) {}

  NearestCenter run(std::span<const Shape> queries) && {
    std::vector<Candidate> candidates = find_candidates(queries);
    const Candidate first = *std::ranges::min_element(candidates, {}, &Candidate::estimate);
    const Shape& center = get_center(first);
    margin_ = std::max(min_margin, margin_points / std::min(count_effective_points(*first.shape),
                                                            count_effective_points(center)));
    const auto cost = static_cast<double>(first.shape->points.size() * center.points.size());
    solve_best(candidates, direct_budget.count_solves(cost));
    if (solved_.front().distance < near_duplicate_fraction * first.shape->fingerprint.spread) {
      margin_ = std::max(margin_, near_duplicate_margin);
      solve_best(candidates, near_duplicate_budget.count_solves(cost));
    }

    const Candidate best = solved_.front();
    const std::vector<Shape> orientations =
        metric_.make_orientations(*best.shape, get_center(best));
    if (orientations.empty()) return refine_best(1);
    std::vector<Candidate> reoriented;
    for (const Candidate& candidate : sort_best(candidates, reoriented_center_count)) {
      if (is_excluded(candidate, reorientation_margin_factor * margin_)) break;
      for (const Shape& shape : orientations) {
        reoriented.push_back(
            {metric_.estimate(shape, get_center(candidate)), candidate.center, best.query, &shape});
      }
    }
    solve_best(reoriented, reoriented_budget.count_solves(cost));
    return refine_best(reoriented_refinement_count);
  }

 private:
  [[nodiscard]] const Shape& get_center(const Candidate& candidate) const {
    return centers_[candidate.center].shape;
  }

  [[nodiscard]] std::vector<Candidate> find_candidates(std::span<const Shape> queries) const {
    std::vector<Candidate> candidates;
    std::vector<Slot> slots;
    for (std::size_t query = 0; query < queries.size(); ++query) {
      const Shape& shape = queries[query];
      centers_.shortlist(shape.signature, 0, centers_.size(), shortlist_size, slots);
      centers_.add_possible_copies(shape.fingerprint, 0, centers_.size(), shortlist_size, slots);
      for (const Slot slot : slots) {
        candidates.push_back({metric_.estimate(shape, centers_[slot].shape), slot, query, &shape});
      }
    }
    return candidates;
  }

  /// Moves the `count` smallest estimates to the front, ascending, and returns those candidates.
  static std::span<Candidate> sort_best(std::span<Candidate> candidates, std::size_t count) {
    const auto best = candidates.first(std::min(count, candidates.size()));
    std::ranges::partial_sort(candidates, best.end(), {}, &Candidate::estimate);
    return best;
  }

  /// Whether the candidate's estimate exceeds that of the best solved pair by more than `margin`.
  [[nodiscard]] bool is_excluded(const Candidate& candidate, double margin) const {
    if (solved_.empty()) return false;
    const Candidate& best = solved_.front();
    return candidate.estimate >
           std::hypot(best.estimate,
                      std::sqrt(margin) * std::max<double>(best.distance, best.estimate));
  }

  void solve_best(std::span<Candidate> candidates, std::size_t count) {
    for (Candidate& unsolved : sort_best(candidates, count)) {
      if (is_excluded(unsolved, margin_)) break;
      if (std::exchange(unsolved.is_solved, true)) continue;
      Candidate candidate = unsolved;
      const Shape& center = get_center(candidate);
      const double cutoff = solved_.empty() ? infinity : cutoff_factor * solved_.front().distance;
      candidate.distance = metric_.certify(*candidate.shape, center, cutoff);
      candidate.estimate =
          get_baseline_estimate(*candidate.shape, center, candidate.estimate, candidate.distance);
      solved_.insert(
          std::ranges::upper_bound(solved_, candidate.distance, {}, &Candidate::distance),
          candidate);
    }
  }

  /// Takes up to `count` of the solved pairs to their local optima, and returns the closest.
  [[nodiscard]] NearestCenter refine_best(std::size_t count) const {
    NearestCenter nearest;
    double smallest = infinity;
    for (const Candidate& candidate : std::span(solved_).first(std::min(count, solved_.size()))) {
      if (std::isinf(candidate.distance)) break;
      const Shape& center = get_center(candidate);
      Match match = metric_.match(*candidate.shape, center, Effort::polished);
      if (const double distance = match.distance + center.error; distance < smallest) {
        smallest = distance;
        nearest = {candidate.query, candidate.center, std::move(match)};
      }
    }
    return nearest;
  }

  const MatchingMetric& metric_;
  const Centres& centers_;
  double margin_ = 0;
  std::vector<Candidate> solved_;  ///< by ascending distance
};

}  // namespace

NearestCenter find_nearest_center(const MatchingMetric& metric, const Centres& centers,
                                  std::span<const Shape> queries) {
  return NearestCenterSearch(metric, centers).run(queries);
}

}  // namespace wcoreset
