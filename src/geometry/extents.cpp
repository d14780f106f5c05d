#include "wcoreset/geometry/extents.hpp"

#include <Eigen/Cholesky>
#include <Eigen/SVD>
#include <cmath>
#include <limits>
#include <string>

#include "geometry/annulus.hpp"
#include "geometry/frame.hpp"
#include "geometry/pieces.hpp"
#include "wcoreset/core/cancellation.hpp"
#include "wcoreset/core/errors.hpp"

namespace wcoreset {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double rounding = 1 + 1e-12;

std::vector<double> listed(const MatrixXd& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

Eigen::Map<const MatrixXd> columns_of(PointSpan points) {
  return {points.coordinates.data(), static_cast<Eigen::Index>(points.dimension),
          static_cast<Eigen::Index>(points.size())};
}

/// How much wider than its kernel a set can be, relative to the kernel.
double excess_of(const Kernel& kernel) { return kernel.epsilon / (1 - kernel.epsilon); }

/// The least and the greatest |map (x - origin)| over the points.
std::pair<double, double> range_of(PointSpan points, const MatrixXd& map, const VectorXd& origin) {
  std::pair range{std::numeric_limits<double>::infinity(), 0.0};
  const auto of_piece = [&](Eigen::Index begin, Eigen::Index end) {
    if (begin == end) return range;
    const MatrixXd offsets = columns_of(points).middleCols(begin, end - begin).colwise() - origin;
    const VectorXd lengths = map.lazyProduct(offsets).colwise().squaredNorm();
    return std::pair(lengths.minCoeff(), lengths.maxCoeff());
  };
  for (const auto& [low, high] : geometry::over_pieces(points.size(), of_piece)) {
    range = {std::min(range.first, low), std::max(range.second, high)};
  }
  return {std::sqrt(range.first), std::sqrt(range.second)};
}

std::pair<double, double> distances_from(PointSpan points, const std::vector<double>& centre) {
  const auto d = static_cast<Eigen::Index>(centre.size());
  return range_of(points, MatrixXd::Identity(d, d), columns_of({centre, centre.size()}));
}

/// Weights on the points, which solve the dual of both the ball and the ellipsoid.
struct Weighing {
  VectorXd mean;
  MatrixXd root;       ///< the covariance is root * root^T; for a ball it is taken as the identity
  double typical = 0;  ///< the weighted mean of the squared distances, in that metric
};

/// Frank and Wolfe's method with away steps: weight goes to the farthest point, or leaves the
/// nearest, until the farthest is about typical. The best step is known for both figures.
Weighing weigh(const MatrixXd& points, Figure figure, double tolerance) {
  const Eigen::Index d = points.rows();
  const double divisor = figure == Figure::ball ? 2 : static_cast<double>(d + 1);
  VectorXd weights = VectorXd::Constant(points.cols(), 1.0 / static_cast<double>(points.cols()));
  Weighing state{.root = MatrixXd::Identity(d, d)};
  MatrixXd offsets;
  VectorXd squared;
  for (Eigen::Index steps_left = 100'000'000 / points.cols();; --steps_left) {
    check_cancellation();
    state.mean = points.lazyProduct(weights);
    offsets = points.colwise() - state.mean;
    if (figure == Figure::ellipsoid) {
      const MatrixXd covariance = (offsets * weights.asDiagonal()).lazyProduct(offsets.transpose());
      state.root = covariance.llt().matrixL();
      state.root.triangularView<Eigen::Lower>().solveInPlace(offsets);
    }
    squared = offsets.colwise().squaredNorm();
    state.typical = weights.dot(squared);
    Eigen::Index farthest = 0, nearest = 0;
    const double above = squared.maxCoeff(&farthest) - state.typical;
    if (above <= tolerance * state.typical || steps_left == 0) return state;
    const double below =
        state.typical - (weights.array() > 0).select(squared, state.typical).minCoeff(&nearest);
    const Eigen::Index point = above > below ? farthest : nearest;
    const double emptying = -weights[point] / (1 - weights[point]);
    const double step =
        std::max((squared[point] - state.typical) / (divisor * squared[point]), emptying);
    weights *= 1 - step;
    weights[point] = step == emptying ? 0 : weights[point] + step;
  }
}

Extent ball(const Kernel& kernel, PointSpan whole) {
  const auto points = columns_of(kernel.points());
  const Weighing weighing =
      weigh(points.colwise() - points.col(0), Figure::ball, kernel.epsilon / 4);
  Extent extent{listed(points.col(0) + weighing.mean)};
  extent.size = whole.size() > 0 ? distances_from(whole, extent.centre).second
                                 : distances_from(kernel.points(), extent.centre).second *
                                       (1 + 2 * excess_of(kernel));
  extent.radii = {extent.size *= rounding};
  extent.lower_bound = std::sqrt(weighing.typical) / rounding;
  return extent;
}

/// It is fitted in the kernel's frame, where a thin or flat set is like any other.
Extent ellipsoid(const Kernel& kernel, PointSpan whole) {
  const geometry::Frame frame = geometry::frame_of(kernel.points());
  const auto d = static_cast<Eigen::Index>(kernel.dimension);
  const auto rank = static_cast<Eigen::Index>(frame.rank());
  const VectorXd origin = Eigen::Map<const VectorXd>(frame.origin.data(), d);
  if (rank == 0) {
    return {listed(origin), std::vector<double>(d), listed(MatrixXd::Identity(d, d))};
  }
  MatrixXd to_local(rank, d), to_world(d, rank);
  for (Eigen::Index axis = 0; axis < rank; ++axis) {
    to_local.row(axis) = Eigen::Map<const VectorXd>(frame.to_local[axis].data(), d);
    to_world.col(axis) = Eigen::Map<const VectorXd>(frame.to_world[axis].data(), d);
  }
  const Weighing weighing =
      weigh(to_local.lazyProduct(columns_of(kernel.points()).colwise() - origin), Figure::ellipsoid,
            kernel.epsilon / 4);
  MatrixXd whiten = MatrixXd::Identity(rank, rank);
  weighing.root.triangularView<Eigen::Lower>().solveInPlace(whiten);
  const VectorXd centre = origin + to_world.lazyProduct(weighing.mean);
  const double reach =
      range_of(whole.size() > 0 ? whole : kernel.points(), whiten.lazyProduct(to_local), centre)
          .second *
      (whole.size() > 0 ? 1 : 1 + 2 * excess_of(kernel)) * (rounding + 100 * frame.noise);

  MatrixXd shape = MatrixXd::Zero(d, d);
  shape.leftCols(rank) = to_world.lazyProduct(weighing.root) * reach;
  const Eigen::JacobiSVD<MatrixXd, Eigen::NoQRPreconditioner> svd(shape, Eigen::ComputeFullU);
  VectorXd radii = svd.singularValues();
  radii.tail(d - rank).setZero();
  const double size = std::exp(radii.head(rank).array().log().mean());
  return {listed(centre), listed(radii), listed(svd.matrixU()), size,
          size * std::sqrt(weighing.typical) / reach / (rounding + 100 * frame.noise)};
}

Extent annulus(const Kernel& kernel, PointSpan whole) {
  const auto points = columns_of(kernel.points());
  const VectorXd middle = (points.rowwise().minCoeff() + points.rowwise().maxCoeff()) / 2;
  const double unit = std::max(distances_from(kernel.points(), listed(middle)).second, 1e-150);
  const auto scaled = listed((points.colwise() - middle) / unit);
  const auto [centre, lower_bound] =
      geometry::thinnest_annulus({scaled, kernel.dimension}, kernel.epsilon / 4);

  Extent extent{listed(middle + unit * columns_of({centre, centre.size()}))};
  auto [inner, outer] = distances_from(whole.size() > 0 ? whole : kernel.points(), extent.centre);
  if (whole.size() == 0) {
    const double spill = excess_of(kernel) * (outer - inner) * (outer + inner);
    inner = std::sqrt(std::max(0.0, inner * inner - spill));
    outer = std::sqrt(outer * outer + spill);
  }
  constexpr double last_digits = 1 + 1e-15;  // the radii may be far larger than the width
  extent.radii = {inner / last_digits, outer * last_digits};
  extent.size = extent.radii[1] - extent.radii[0];
  extent.lower_bound = std::min(extent.size, unit * lower_bound / rounding);
  return extent;
}

}  // namespace

Figure figure_named(std::string_view name) {
  if (name == "ball") return Figure::ball;
  if (name == "ellipsoid") return Figure::ellipsoid;
  if (name == "annulus") return Figure::annulus;
  throw InputError("there is no figure '" + std::string(name) +
                   "'; use ball, ellipsoid or annulus");
}

Extent enclose(Figure figure, const Kernel& kernel, PointSpan whole) {
  return (figure == Figure::ball        ? ball
          : figure == Figure::ellipsoid ? ellipsoid
                                        : annulus)(kernel, whole);
}

}  // namespace wcoreset
