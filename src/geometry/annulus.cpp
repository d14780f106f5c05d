// Branch and bound on the linearisation. A centre is y / k for (y, k) on the surface of a box, so
// that centres at infinity are ordinary. F(p) = k |p|^2 - 2 p.y is linear in (y, k), and the range
// of F over the points is the annulus's width times k (outer + inner).
#include "geometry/annulus.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>

#include "geometry/frame.hpp"

#include "wcoreset/core/cancellation.hpp"

namespace wcoreset::geometry {
namespace {

constexpr std::size_t most_visits = 400'000'000;  ///< of a point from a cell
constexpr std::size_t most_cells = 4'000'000;
constexpr double no_width = 1e-8;

struct Cell {
  Row middle{};  ///< y, then k
  Row half{};
  double width = 0;  ///< about the middle
  double bound = 0;  ///< about any centre in the cell

  bool operator<(const Cell& other) const { return bound > other.bound; }
};

/// The coefficients of F for each point.
std::vector<Row> linearised(PointSpan points) {
  std::vector<Row> rows(points.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < points.dimension; ++k) {
      rows[i][k] = -2 * points[i][k];
      rows[i][points.dimension] += points[i][k] * points[i][k];
    }
  }
  return rows;
}

Cell measured(Cell cell, const std::vector<Row>& rows, std::size_t d) {
  const Row* nearest = rows.data();
  const Row* farthest = nearest;
  double low = std::numeric_limits<double>::infinity(), high = -low;
  for (const Row& row : rows) {
    double value = 0;
    for (std::size_t k = 0; k < row.size(); ++k) value += row[k] * cell.middle[k];
    if (value < low) low = value, nearest = &row;
    if (value > high) high = value, farthest = &row;
  }
  double radii = 0;  // their sum, times k
  for (const Row* row : {nearest, farthest}) {
    double squared = 0;
    for (std::size_t k = 0; k < d; ++k) {
      squared += std::pow(cell.middle[d] * (*row)[k] / 2 + cell.middle[k], 2);
    }
    radii += std::sqrt(squared);
  }
  // These two points alone bound the range of F, and neither radius changes faster than the centre.
  double range = high - low, reach = 0;
  for (std::size_t k = 0; k <= d; ++k) {
    range -= cell.half[k] * std::abs((*farthest)[k] - (*nearest)[k]);
    reach += k < d ? cell.half[k] * cell.half[k] : 0;
  }
  cell.width = radii > 0 ? (high - low) / radii : 0;
  cell.bound = std::max(cell.bound, range / (radii + 2 * (std::sqrt(reach) + cell.half[d])));
  return cell;
}

/// The face k = 1 holds the centres in the unit cube, and the other faces all that lie beyond.
std::vector<Cell> faces(std::size_t d) {
  Cell inside;
  std::fill_n(inside.half.begin(), d, 1);
  inside.middle[d] = 1;
  std::vector<Cell> cells(2 * d + 1, inside);
  for (std::size_t face = 0; face < 2 * d; ++face) {
    cells[face].middle[face / 2] = face % 2 == 0 ? 1 : -1;
    cells[face].half[face / 2] = 0;
    cells[face].middle[d] = cells[face].half[d] = 0.5;
  }
  return cells;
}

}  // namespace

AnnulusCentre thinnest_annulus(PointSpan points, double tolerance) {
  const std::size_t d = points.dimension;
  const std::vector<Row> rows = linearised(points);
  std::priority_queue<Cell> open;
  Cell best{.width = std::numeric_limits<double>::infinity()};
  const auto visit = [&](const Cell& cell) {
    const Cell known = measured(cell, rows, d);
    if (known.width < best.width) best = known;
    if (known.bound <= best.width) open.push(known);
  };
  for (const Cell& face : faces(d)) visit(face);
  const std::size_t budget = std::min(most_cells, most_visits / rows.size());
  for (std::size_t cells = 0; cells < budget && !open.empty(); cells += 2) {
    check_cancellation();
    Cell cell = open.top();
    if (best.width - cell.bound <= tolerance * best.width + no_width) break;
    open.pop();
    const auto axis = std::ranges::max_element(cell.half) - cell.half.begin();
    cell.half[axis] /= 2;
    cell.middle[axis] -= cell.half[axis];
    visit(cell);
    cell.middle[axis] += 2 * cell.half[axis];
    visit(cell);
  }
  AnnulusCentre result{{}, open.empty() ? best.width : std::min(best.width, open.top().bound)};
  for (std::size_t k = 0; k < d; ++k) result.centre.push_back(best.middle[k] / best.middle[d]);
  return result;
}

}  // namespace wcoreset::geometry
