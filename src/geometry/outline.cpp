#include "geometry/outline.hpp"

#include <fmt/core.h>

#include <queue>

#include "geometry/frame.hpp"
#include "geometry/hull.hpp"
#include "geometry/pieces.hpp"
#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset::geometry {
namespace {

constexpr std::size_t max_facets = 8'000'000;
constexpr std::size_t no_index = -1;

/// A facet near each direction, so that most walks over the hull take no step at all. Directions
/// are told apart by the cell of a cube's surface that they pass through.
template <std::size_t D>
class Signposts {
  using Point = Hull<D>::Point;

 public:
  Signposts(const Hull<D>& hull, std::size_t cells)
      : side_(static_cast<std::size_t>(
            std::pow(static_cast<double>(cells) / (2 * D) + 1, 1.0 / (D - 1)))) {
    facets_.resize(2 * D * static_cast<std::size_t>(std::round(std::pow(side_, D - 1))));
    for (std::size_t cell = 0, last = 0; cell < facets_.size(); last = cell++) {
      check_cancellation();
      Point middle;
      std::size_t rest = cell / (2 * D);
      const std::size_t axis = cell % (2 * D) / 2;
      for (std::size_t k = D - 1; k > 0; --k, rest /= side_) {
        const auto place = static_cast<double>(2 * (rest % side_) + 1);
        middle[(axis + k) % D] = std::round((place / static_cast<double>(side_) - 1) * hull.unit);
      }
      middle[axis] = cell % 2 == 0 ? hull.unit : -hull.unit;
      facets_[cell] = hull.locate(middle, facets_[cell < 2 * D ? last : cell - 2 * D]);
    }
  }

  [[nodiscard]] Hull<D>::Id toward(const Point& point) const {
    std::size_t axis = 0;
    double longest = 1;
    for (std::size_t k = 0; k < D; ++k) {
      axis = std::abs(point[k]) > longest ? k : axis;
      longest = std::max(longest, std::abs(point[k]));
    }
    const double half = 0.4999 * static_cast<double>(side_), scale = half / longest;
    std::size_t cell = 0;
    for (std::size_t k = 1; k < D; ++k) {
      cell = cell * side_ + static_cast<int>(point[(axis + k) % D] * scale + half);
    }
    return facets_[cell * 2 * D + 2 * axis + (point[axis] < 0 ? 1 : 0)];
  }

 private:
  std::size_t side_;
  std::vector<typename Hull<D>::Id> facets_;
};

template <std::size_t D>
class Outliner {
  using Point = Hull<D>::Point;
  using Id = Hull<D>::Id;
  static constexpr double least_gauge = 1 + 2 * Hull<D>::blur;  ///< that is surely outside

 public:
  Outliner(PointSpan points, const Frame& frame, const OutlineOptions& options, Progress& progress)
      : points_(points),
        frame_(frame),
        options_(options),
        progress_(progress),
        sources_(frame.corners),
        hull_(centred_corners()) {}

  /// Ever denser samples go first, so that most points meet a hull that already holds them.
  Outline run() {
    const std::size_t count = points_.size();
    absorb(count, count / 2048 + 1, std::max(1.25, options_.stretch));
    const Point moved = hull_.recentre();
    for (std::size_t k = 0; k < D; ++k) centre_[k] += moved[k];
    absorb(options_.settled, 1, limit_for(1));
    const double limit = limit_for(options_.stretch);
    for (std::size_t stride = count / 4096; stride > 1; stride /= 8) absorb(count, stride, limit);
    absorb(count, 1, limit);

    // So near 1, rounding decides what the hull holds, and the points in doubt are kept.
    Outline outline;
    const bool tight = limit < least_gauge;
    for (const Outsider& doubtful :
         outsiders(tight ? count : options_.settled, 1, std::min(limit, limit_for(1)))) {
      outline.indices.push_back(doubtful.index);
    }
    const std::vector<bool> survives = hull_.survivors();
    for (std::size_t vertex = 0, mean = 0; vertex < sources_.size(); ++vertex) {
      if (survives[vertex] && sources_[vertex] != no_index) {
        outline.indices.push_back(sources_[vertex]);
      } else if (survives[vertex]) {
        outline.means.insert(outline.means.end(), means_[mean].begin(), means_[mean].end());
      }
      mean += sources_[vertex] == no_index ? 1 : 0;
    }
    std::ranges::sort(outline.indices);
    outline.indices.erase(std::ranges::unique(outline.indices).begin(), outline.indices.end());
    return outline;
  }

 private:
  struct Outsider {
    double gauge;
    std::size_t index;
    Id facet;
    bool operator<(const Outsider& other) const {
      return gauge != other.gauge ? gauge < other.gauge : index > other.index;
    }
  };

  [[nodiscard]] Point local(std::span<const double> point) const {
    constexpr double rounder = 0x1.8p52;  // adding it leaves no fraction
    Point result;
    for (std::size_t k = 0; k < D; ++k) {
      result[k] = frame_.local(point, k) * Hull<D>::unit + rounder - rounder - centre_[k];
    }
    return result;
  }

  std::array<Point, D + 1> centred_corners() {
    Point sum{};
    for (const std::size_t corner : frame_.corners) {
      std::ranges::transform(sum, local(points_[corner]), sum.begin(), std::plus{});
    }
    for (std::size_t k = 0; k < D; ++k) centre_[k] = std::round(sum[k] / (D + 1));
    std::array<Point, D + 1> corners;
    for (std::size_t k = 0; k <= D; ++k) corners[k] = local(points_[frame_.corners[k]]);
    return corners;
  }

  /// The gauge of the rounded points below which the true ones are within `stretch`.
  [[nodiscard]] double limit_for(double stretch) const {
    const double error = std::sqrt(D) * (0.5 + frame_.noise * Hull<D>::unit);
    const double share = error / hull_.inradius() + Hull<D>::blur;
    return stretch * (1 - share) - share;
  }

  /// The points among every `stride`th up to `end` whose gauge exceeds `limit`.
  [[nodiscard]] std::vector<Outsider> outsiders(std::size_t end, std::size_t stride,
                                                double limit) const {
    const std::size_t count = (end + stride - 1) / stride;
    const double inside = limit * hull_.inradius();
    const Signposts<D> signposts(hull_, std::min(count / 8, 16 * hull_.facet_count()));
    std::vector<Outsider> all;
    for (const auto& found : over_pieces(count, [&](std::size_t begin, std::size_t stop) {
           std::vector<Outsider> piece;
           for (std::size_t index = begin * stride; index < stop * stride; index += stride) {
             const Point point = local(points_[index]);
             if (Hull<D>::dot(point, point) <= inside * inside) continue;
             const Id facet = hull_.locate(point, signposts.toward(point));
             const double gauge = hull_.gauge(facet, point);
             if (gauge > limit) piece.push_back({gauge, index, facet});
           }
           return piece;
         })) {
      all.insert(all.end(), found.begin(), found.end());
    }
    return all;
  }

  /// Grows the hull until those points are within `limit`, or on it.
  void absorb(std::size_t end, std::size_t stride, double limit) {
    limit = std::max(limit, least_gauge);
    std::priority_queue<Outsider> queue({}, outsiders(end, stride, limit));
    for (std::size_t step = 0; !queue.empty(); ++step) {
      check_cancellation();
      if (step % 4096 == 4095) progress_.update("growing the kernel", -1, "");
      Outsider top = queue.top();
      queue.pop();
      const Point point = local(points_[top.index]);
      top.facet = hull_.locate(point, top.facet);
      top.gauge = hull_.gauge(top.facet, point);
      if (top.gauge <= limit) continue;
      // Gauges only fall, so one that is about as large as the next is about the largest.
      if (queue.empty() || top.gauge - 1 >= 0.9 * (queue.top().gauge - 1)) insert(top, limit);
      if (sources_.back() != top.index) queue.push(top);
    }
  }

  void insert(const Outsider& outsider, double limit) {
    if (hull_.facet_count() > max_facets) {
      throw InputError(fmt::format(
          "the kernel's hull has more than {} facets; give a larger epsilon", max_facets));
    }
    // A mean is rounded to the input's precision, which may be too coarse to leave it outside.
    const double band = (std::min(limit, options_.stretch) - 1) / 2;
    auto mean = options_.relaxed ? mean_of_highest(outsider.facet, band) : std::vector<double>();
    if (options_.relaxed && hull_.gauge(outsider.facet, local(mean)) > least_gauge + band / 2) {
      means_.push_back(std::move(mean));
      sources_.push_back(no_index);
      hull_.insert(local(means_.back()), outsider.facet);
    } else {
      sources_.push_back(outsider.index);
      hull_.insert(local(points_[outsider.index]), outsider.facet);
    }
  }

  /// Weighs each point by how far it is above a level that is `band` below the highest.
  [[nodiscard]] std::vector<double> mean_of_highest(Id facet, double band) const {
    std::vector<double> heights(points_.size());
    for (std::size_t i = 0; i < heights.size(); ++i) {
      heights[i] = hull_.gauge(facet, local(points_[i]));
    }
    const auto highest = std::ranges::max_element(heights);
    const auto base = points_[highest - heights.begin()];
    std::vector<double> mean(base.size());
    double total = 0;
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const double weight = heights[i] - (*highest - band);
      if (weight <= 0) continue;
      total += weight;
      for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += weight * (points_[i][k] - base[k]);
    }
    for (std::size_t k = 0; k < mean.size(); ++k) mean[k] = base[k] + mean[k] / total;
    return mean;
  }

  PointSpan points_;
  const Frame& frame_;
  OutlineOptions options_;
  Progress& progress_;
  Point centre_{};
  std::vector<std::size_t> sources_;  ///< of the hull's vertices; `no_index` for a mean
  std::vector<std::vector<double>> means_;
  Hull<D> hull_;
};

}  // namespace

Outline outline_of(PointSpan points, const OutlineOptions& options, Progress& progress) {
  Frame frame = frame_of(points);
  if (frame.rank() >= 2) {
    return in_dimension(frame.rank(), [&](auto d) {
      return Outliner<d()>(points, frame, options, progress).run();
    });
  }
  std::ranges::sort(frame.corners);
  return {frame.corners};
}

}  // namespace wcoreset::geometry
