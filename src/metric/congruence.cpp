#include "metric/congruence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "wcoreset/core/cancellation.hpp"

namespace wcoreset::metric {
namespace {

/// Points that span the cloud, each the farthest from the span of those before.
std::vector<std::size_t> spanning_points(Cloud residual, double negligible) {
  std::vector<std::size_t> anchors;
  std::vector<double> direction(residual.dimension);
  while (anchors.size() < residual.dimension) {
    std::size_t farthest = 0;
    for (std::size_t i = 1; i < residual.size; ++i) {
      if (residual.squared_norm(i) > residual.squared_norm(farthest)) farthest = i;
    }
    const double length = std::sqrt(residual.squared_norm(farthest));
    if (length <= negligible) break;
    anchors.push_back(farthest);
    for (std::size_t k = 0; k < direction.size(); ++k)
      direction[k] = residual.at(farthest, k) / length;
    for (std::size_t i = 0; i < residual.size; ++i) {
      double along = 0;
      for (std::size_t k = 0; k < direction.size(); ++k) along += direction[k] * residual.at(i, k);
      for (std::size_t k = 0; k < direction.size(); ++k) {
        residual.values[k * residual.size + i] -= along * direction[k];
      }
    }
  }
  return anchors;
}

std::vector<double> norms(const Cloud& cloud) {
  std::vector<double> result(cloud.size);
  for (std::size_t i = 0; i < cloud.size; ++i) result[i] = std::sqrt(cloud.squared_norm(i));
  return result;
}

/// Tries every way to send the source's spanning points to targets at the same mutual distances.
class Search {
 public:
  Search(const Cloud& source, const Cloud& target, double rounding_error)
      : source_(source),
        target_(target),
        source_norms_(norms(source)),
        target_norms_(norms(target)),
        by_norm_(target.size),
        tolerance_(std::max(2e-5 * std::ranges::max(source_norms_), 2 * rounding_error)),
        negligible_(std::max(tolerance_ / 100, 0.75 * rounding_error)),
        anchors_(spanning_points(source, negligible_)),
        best_misfit_(tolerance_ * tolerance_),
        budget_(4'000'000 + 16 * source.size * source.size) {
    std::iota(by_norm_.begin(), by_norm_.end(), 0);
    std::ranges::sort(by_norm_, {}, [&](std::size_t j) { return target_norms_[j]; });
  }

  std::optional<Matrix> run() && {
    extend();
    return std::move(best_);
  }

 private:
  /// The targets as far from the centroid as the source point is.
  std::span<const std::size_t> candidates(std::size_t i) {
    const auto norm = [&](std::size_t j) { return target_norms_[j]; };
    const std::span<const std::size_t> found(
        std::ranges::lower_bound(by_norm_, source_norms_[i] - tolerance_, {}, norm),
        std::ranges::upper_bound(by_norm_, source_norms_[i] + tolerance_, {}, norm));
    spent_ += found.size();
    cancellation_.add_work(1 + found.size());
    return found;
  }

  [[nodiscard]] bool same_mass(std::size_t i, std::size_t j) const {
    return std::abs(source_.mass(i) - target_.mass(j)) <= 1e-6 * source_.mass(i);
  }

  [[nodiscard]] bool finished() const {
    return spent_ > budget_ || (best_ && best_misfit_ <= negligible_ * negligible_);
  }

  void extend() {
    if (images_.size() == anchors_.size()) return evaluate();
    const std::size_t anchor = anchors_[images_.size()];
    for (const std::size_t j : candidates(anchor)) {
      if (finished()) return;
      bool fits = same_mass(anchor, j);
      for (std::size_t k = 0; fits && k < images_.size(); ++k) {
        fits = std::abs(std::sqrt(squared_distance(source_, anchor, source_, anchors_[k])) -
                        std::sqrt(squared_distance(target_, j, target_, images_[k]))) <= tolerance_;
      }
      if (!fits) continue;
      images_.push_back(j);
      extend();
      images_.pop_back();
    }
  }

  void evaluate() {
    const std::size_t d = source_.dimension;
    Matrix rotation(d * d);
    for (std::size_t k = 0; k < anchors_.size(); ++k) {
      for (std::size_t at = 0; at < d * d; ++at) {
        rotation[at] += target_.at(images_[k], at / d) * source_.at(anchors_[k], at % d);
      }
    }
    rotation = nearest_orthogonal(rotation, d);
    turned_.assign_turned(source_, rotation);
    spent_ += d * (source_.size + d * d);
    if (const double found = misfit(); found <= best_misfit_) {
      best_misfit_ = found;
      best_ = std::move(rotation);
    }
  }

  /// The cost of pairing each turned point with the nearest target left, until it passes the best.
  double misfit() {
    std::vector<bool> taken(target_.size);
    double sum = 0;
    for (std::size_t i = 0; i < source_.size && sum <= best_misfit_; ++i) {
      double nearest = std::numeric_limits<double>::infinity();
      std::size_t partner = 0;
      for (const std::size_t j : candidates(i)) {
        const double cost = squared_distance(turned_, i, target_, j);
        if (cost >= nearest || taken[j] || !same_mass(i, j)) continue;
        nearest = cost;
        partner = j;
      }
      taken[partner] = true;
      sum += source_.mass(i) * nearest;
    }
    return sum;
  }

  const Cloud& source_;
  const Cloud& target_;
  std::vector<double> source_norms_;
  std::vector<double> target_norms_;
  std::vector<std::size_t> by_norm_;
  double tolerance_;
  double negligible_;  ///< an RMS error that is only rounding; a near-symmetry may exceed it
  std::vector<std::size_t> anchors_;
  std::vector<std::size_t> images_;
  Cloud turned_;
  std::optional<Matrix> best_;
  double best_misfit_;
  std::size_t budget_;
  std::size_t spent_ = 0;
  CancellationCounter cancellation_;
};

}  // namespace

std::optional<Matrix> find_congruence(const Cloud& source, const Cloud& target,
                                      double rounding_error) {
  if (source.size != target.size) return std::nullopt;
  return Search(source, target, rounding_error).run();
}

}  // namespace wcoreset::metric
