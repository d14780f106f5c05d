#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "geometry/determinant.hpp"

namespace wcoreset::geometry {

/// A growing convex hull in D dimensions, as simplices that are seen from a centre inside it.
/// Coordinates are whole numbers, so a sign that doubles leave in doubt is decided exactly, and
/// grids, faces and spheres need no special care.
template <std::size_t D>
class Hull {
 public:
  using Point = std::array<double, D>;
  using Id = std::uint32_t;

  /// Determinants of points within twice this of the centre, in every axis, fit 128 bits.
  static constexpr double unit = 1ULL << std::min<std::size_t>(44, 111 / D);
  /// Bounds the relative error of `gauge`.
  static constexpr double blur = 1e-8;

  /// `corners` become the vertices 0 to D. The origin must be strictly inside them.
  explicit Hull(const std::array<Point, D + 1>& corners)
      : vertices_(corners.begin(), corners.end()) {
    for (Id left_out = 0; left_out <= D; ++left_out) {
      Facet& facet = facets_.emplace_back();
      for (Id k = 0; k < D; ++k) facet.vertices[k] = k < left_out ? k : k + 1;
      if (determinant(rows_of<Exact>(facet)) < 0) std::swap(facet.vertices[0], facet.vertices[1]);
      facet.neighbours = facet.vertices;
      describe(facet);
    }
  }

  /// The facet that the ray from the centre to `point` passes through. Any `start` will do.
  [[nodiscard]] Id locate(const Point& point, Id start) const {
    Id at = start;
    while (!facets_[at].alive) at = facets_[at].neighbours[0];
    for (std::size_t wall = 0; (wall = wall_between(facets_[at], point)) < D;) {
      at = facets_[at].neighbours[wall];
    }
    return at;
  }

  /// The linear function that is 0 at the centre and 1 on a facet. For the facet that `locate`
  /// gives, it is the factor by which the hull must grow to reach the point.
  [[nodiscard]] double gauge(Id facet, const Point& point) const {
    return dot(facets_[facet].normal, point);
  }

  /// Makes `point` the next vertex. It must be beyond the facet `seen`.
  void insert(const Point& point, Id seen) {
    const auto apex = static_cast<Id>(vertices_.size());
    vertices_.push_back(point);
    visible_ = {seen};
    facets_[seen].alive = false;
    ridges_.clear();
    Id made = 0;
    for (std::size_t next = 0; next < visible_.size(); ++next) {
      for (std::size_t wall = 0; wall < D; ++wall) {
        const Id other = facets_[visible_[next]].neighbours[wall];
        if (!facets_[other].alive) continue;
        if (is_beyond(facets_[other], point)) {
          facets_[other].alive = false;
          visible_.push_back(other);
        } else {
          made = add_facet(visible_[next], wall, apex);
        }
      }
    }
    std::ranges::sort(ridges_, {}, &Ridge::shared);
    for (std::size_t k = 0; k < ridges_.size(); k += 2) {
      facets_[ridges_[k].facet].neighbours[ridges_[k].wall] = ridges_[k + 1].facet;
      facets_[ridges_[k + 1].facet].neighbours[ridges_[k + 1].wall] = ridges_[k].facet;
    }
    for (const Id gone : visible_) facets_[gone].neighbours[0] = made;
    free_.insert(free_.end(), visible_.begin(), visible_.end());
  }

  /// Moves the origin to the mean of the points inserted. @return where that was.
  Point recentre() {
    Point mean{};
    for (std::size_t k = 0; k < D; ++k) {
      for (const Point& vertex : vertices_) mean[k] += vertex[k];
      mean[k] = std::round(mean[k] / static_cast<double>(vertices_.size()));
      for (Point& vertex : vertices_) vertex[k] -= mean[k];
    }
    for (Facet& facet : facets_) {
      if (facet.alive) describe(facet);
    }
    return mean;
  }

  /// The radius of the largest ball about the centre that the hull holds.
  [[nodiscard]] double inradius() const {
    double steepest = 0;
    for (const Facet& facet : facets_) {
      if (facet.alive) steepest = std::max(steepest, dot(facet.normal, facet.normal));
    }
    return 1 / std::sqrt(steepest);
  }

  /// For each point inserted, whether later ones have left it a vertex.
  [[nodiscard]] std::vector<bool> survivors() const {
    std::vector<bool> survives(vertices_.size());
    for (const Facet& facet : facets_) {
      for (const Id vertex : facet.vertices) survives[vertex] = survives[vertex] || facet.alive;
    }
    return survives;
  }

  [[nodiscard]] std::size_t facet_count() const { return facets_.size() - free_.size(); }

  [[nodiscard]] static double dot(const Point& a, const Point& b) {
    double sum = a[0] * b[0];
    for (std::size_t k = 1; k < D; ++k) sum += a[k] * b[k];
    return sum;
  }

 private:
  /// Wall k is the side of the facet's cone that lacks vertex k, and neighbour k lies behind it.
  /// The first neighbour of a dead facet is one that came after it.
  struct Facet {
    std::array<Point, D> walls;  ///< inward normals, of length 1 at most
    Point normal;
    std::array<Id, D> neighbours;
    std::array<Id, D> vertices;  ///< in positive orientation
    bool alive = true;
  };

  /// A wall of a new facet that another new one shares.
  struct Ridge {
    std::array<Id, D> shared;
    Id facet;
    Id wall;
  };

  template <class Number>
  [[nodiscard]] static std::array<Number, D> converted(const Point& point) {
    std::array<Number, D> result;
    for (std::size_t k = 0; k < D; ++k) {
      result[k] = static_cast<Number>(static_cast<std::int64_t>(point[k]));
    }
    return result;
  }

  template <class Number>
  [[nodiscard]] Rows<Number, D> rows_of(const Facet& facet) const {
    Rows<Number, D> rows;
    for (std::size_t k = 0; k < D; ++k) rows[k] = converted<Number>(vertices_[facet.vertices[k]]);
    return rows;
  }

  /// @return false if the facet's cone is too thin for `Number` to give the normal within `blur`.
  template <class Number>
  bool describe_in(Facet& facet) const {
    const Rows<Number, D> rows = rows_of<Number>(facet), minors = cofactors(rows);
    Point lengths;
    double most = 1;
    for (std::size_t k = 0; k < D; ++k) {
      const Point& vertex = vertices_[facet.vertices[k]];
      most *= lengths[k] = std::sqrt(dot(vertex, vertex));
    }
    const auto volume = static_cast<double>(
        std::inner_product(rows[0].begin(), rows[0].end(), minors[0].begin(), Number{0}));
    for (std::size_t k = 0; k < D; ++k) {
      Number sum = 0;
      for (std::size_t wall = 0; wall < D; ++wall) {
        sum += minors[wall][k];
        facet.walls[wall][k] = static_cast<double>(minors[wall][k]) * (lengths[wall] / most);
      }
      facet.normal[k] = static_cast<double>(sum) / volume;
    }
    return volume > 1e-5 * most;
  }

  void describe(Facet& facet) const {
    if (!describe_in<double>(facet)) describe_in<Exact>(facet);
  }

  /// The volume of the facet's cone, with `point` in place of one vertex.
  [[nodiscard]] Exact volume_with(const Facet& facet, std::size_t wall, const Point& point) const {
    Rows<Exact, D> rows = rows_of<Exact>(facet);
    rows[wall] = converted<Exact>(point);
    return determinant(rows);
  }

  /// A wall of the facet's cone that `point` is behind; D if there is none.
  [[nodiscard]] std::size_t wall_between(const Facet& facet, const Point& point) const {
    constexpr double doubt = 1e-12 * unit;
    Point heights;
    for (std::size_t wall = 0; wall < D; ++wall) heights[wall] = dot(facet.walls[wall], point);
    const auto lowest = std::ranges::min_element(heights);
    if (std::abs(*lowest) > doubt) return *lowest > 0 ? D : lowest - heights.begin();
    for (std::size_t wall = 0; wall < D; ++wall) {
      if (heights[wall] <= doubt && volume_with(facet, wall, point) < 0) return wall;
    }
    return D;
  }

  [[nodiscard]] bool is_beyond(const Facet& facet, const Point& point) const {
    const double excess = dot(facet.normal, point) - 1;
    if (std::abs(excess) > 100 * blur) return excess > 0;
    Rows<Exact, D> rows = rows_of<Exact>(facet);
    const auto apex = converted<Exact>(point);
    for (auto& row : rows) std::ranges::transform(row, apex, row.begin(), std::minus{});
    return determinant(rows) < 0;
  }

  /// Joins the apex to one wall of a facet that it hides.
  Id add_facet(Id hidden, std::size_t wall, Id apex) {
    Facet facet = facets_[hidden];
    facet.vertices[wall] = apex;
    facet.alive = true;
    describe(facet);
    if (free_.empty()) {
      free_.push_back(static_cast<Id>(facets_.size()));
      facets_.emplace_back();
    }
    const Id id = free_.back();
    free_.pop_back();
    facets_[id] = facet;
    *std::ranges::find(facets_[facet.neighbours[wall]].neighbours, hidden) = id;
    for (Id other = 0; other < D; ++other) {
      if (other == wall) continue;
      Ridge ridge{facet.vertices, id, other};
      ridge.shared[other] = apex;
      std::ranges::sort(ridge.shared);
      ridges_.push_back(ridge);
    }
    return id;
  }

  std::vector<Point> vertices_;
  std::vector<Facet> facets_;
  std::vector<Id> free_;
  std::vector<Id> visible_;
  std::vector<Ridge> ridges_;
};

}  // namespace wcoreset::geometry
