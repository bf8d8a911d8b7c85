// Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on an integer grid.
//
// On the grid every test of a point against a plane is exact. So the surface is convex and closed
// after each step however degenerate the input is, and there is no tolerance to tune.
#include "shapes/hull.hpp"

#include <cmath>
#include <cstddef>
#include <utility>

#include "math/bounds.hpp"
#include "shapes/precise.hpp"

namespace keel::detail {
namespace {

// The most bits per axis for which a sum of three products of three differences fits 63 bits.
constexpr int kGridBits = 20;

using Index = std::uint32_t;
constexpr Index kNone = UINT32_MAX;

using Cell = Vector3<std::int64_t>;

// Stretching an axis does not change which points are corners, so each gets the whole grid. A step
// that is a power of two keeps round coordinates exactly coplanar.
std::vector<Cell> snapToGrid(std::span<const Vec3> points) {
  const Bounds bounds = boundsOf(points);

  const auto axis = [](double low, double high) {
    int exponent = 0;
    std::frexp(high - low, &exponent);
    return [low, stretch = std::ldexp(1.0, kGridBits - exponent)](double value) {
      return static_cast<std::int64_t>(std::llround((value - low) * stretch));
    };
  };
  const auto x = axis(bounds.low.x, bounds.high.x);
  const auto y = axis(bounds.low.y, bounds.high.y);
  const auto z = axis(bounds.low.z, bounds.high.z);

  std::vector<Cell> cells;
  cells.reserve(points.size());
  for (const Vec3 point : points) cells.push_back({x(point.x), y(point.y), z(point.z)});
  return cells;
}

struct Face {
  std::array<Index, 3> vertices{};
  std::array<Index, 3> neighbors{};  // Entry i lies across the edge that starts at vertices[i].
  Cell normal;
  Index outside{kNone};  // The head of a list of points above the face, which no other face lists.
  bool removed{};
};

class HullBuilder {
 public:
  explicit HullBuilder(std::span<const Vec3> points)
      : cells_(snapToGrid(points)), nextOutside_(points.size()), faceFrom_(points.size()) {}

  Hull build() {
    if (!startWithTetrahedron()) return {};

    // New faces go last, and only they are given points, so one pass reaches them all.
    for (Index face = 0; face < faces_.size(); ++face) {
      if (!faces_[face].removed && faces_[face].outside != kNone) expand(face);
    }
    return collect();
  }

 private:
  std::int64_t height(const Face& face, Index point) const {
    return face.normal.dot(cells_[point] - cells_[face.vertices[0]]);
  }

  // The point that scores highest, or none if all score 0.
  template <class Score>
  Index best(const Score& score) const {
    Index found = kNone;
    std::int64_t highest = 0;
    for (Index point = 0; point < cells_.size(); ++point) {
      const std::int64_t value = score(cells_[point]);
      if (value <= highest) continue;
      highest = value;
      found = point;
    }
    return found;
  }

  bool startWithTetrahedron() {
    const Index a = best([this](const Cell& cell) { return (cell - cells_[0]).manhattan(); });
    if (a == kNone) return false;
    const Cell origin = cells_[a];
    Index b = best([&](const Cell& cell) { return (cell - origin).manhattan(); });
    const Cell edge = cells_[b] - origin;
    Index c = best([&](const Cell& cell) { return edge.cross(cell - origin).manhattan(); });
    if (c == kNone) return false;
    const Cell normal = edge.cross(cells_[c] - origin);
    const Index d = best([&](const Cell& cell) { return std::abs(normal.dot(cell - origin)); });
    if (d == kNone) return false;
    if (normal.dot(cells_[d] - origin) > 0) std::swap(b, c);

    addFace({a, b, c}, {1, 2, 3});
    addFace({b, a, d}, {0, 3, 2});
    addFace({c, b, d}, {0, 1, 3});
    addFace({a, c, d}, {0, 2, 1});
    for (Index point = 0; point < cells_.size(); ++point) assign(point, 0);
    return true;
  }

  Index addFace(std::array<Index, 3> vertices, std::array<Index, 3> neighbors) {
    const Cell origin = cells_[vertices[0]];
    const Cell normal = (cells_[vertices[1]] - origin).cross(cells_[vertices[2]] - origin);
    faces_.push_back({vertices, neighbors, normal});
    return static_cast<Index>(faces_.size() - 1);
  }

  // Adds the point to the outside list of a face from `firstFace` on. A point that is above none of
  // them is inside for good.
  void assign(Index point, std::size_t firstFace) {
    for (Face& face : std::span(faces_).subspan(firstFace)) {
      if (height(face, point) <= 0) continue;
      nextOutside_[point] = std::exchange(face.outside, point);
      return;
    }
  }

  Index highestAbove(const Face& face) const {
    Index highest = face.outside;
    for (Index point = face.outside; point != kNone; point = nextOutside_[point]) {
      if (height(face, point) >= height(face, highest)) highest = point;
    }
    return highest;
  }

  // Replaces the faces visible from the highest point above `start` with a cone from their horizon
  // to that point.
  void expand(Index start) {
    const Index apex = highestAbove(faces_[start]);
    const auto firstNew = static_cast<Index>(faces_.size());

    faces_[start].removed = true;
    visible_.assign(1, start);
    for (std::size_t done = 0; done < visible_.size();) {
      const Index face = visible_[done++];
      for (std::size_t edge = 0; edge < 3; ++edge) crossEdge(face, edge, apex);
    }

    for (Index face = firstNew; face < faces_.size(); ++face) {
      const Index next = faceFrom_[faces_[face].vertices[1]];
      faces_[face].neighbors[1] = next;
      faces_[next].neighbors[2] = face;
    }

    for (const Index face : visible_) {
      for (Index point = faces_[face].outside; point != kNone;) {
        assign(std::exchange(point, nextOutside_[point]), firstNew);
      }
    }
  }

  // The face beyond an edge of a visible face is visible too, or else the edge is on the horizon.
  void crossEdge(Index face, std::size_t edge, Index apex) {
    const Index beyond = faces_[face].neighbors[edge];
    if (faces_[beyond].removed) return;
    if (height(faces_[beyond], apex) > 0) {
      faces_[beyond].removed = true;
      visible_.push_back(beyond);
      return;
    }
    const Index from = faces_[face].vertices[edge];
    const Index to = faces_[face].vertices[(edge + 1) % 3];
    faceFrom_[from] = addFace({from, to, apex}, {beyond, kNone, kNone});
    for (std::size_t side = 0; side < 3; ++side) {
      if (faces_[beyond].vertices[side] == to) faces_[beyond].neighbors[side] = faceFrom_[from];
    }
  }

  // A vertex inside a flat face has no creases around it, and one inside an edge has two.
  Hull collect() const {
    Hull hull;
    std::vector<Index> creases(cells_.size());
    for (const Face& face : faces_) {
      if (face.removed) continue;
      hull.triangles.push_back(face.vertices);
      for (std::size_t edge = 0; edge < 3; ++edge) {
        const Face& beyond = faces_[face.neighbors[edge]];
        if (height(beyond, face.vertices[(edge + 2) % 3]) != 0) ++creases[face.vertices[edge]];
      }
    }
    for (Index point = 0; point < creases.size(); ++point) {
      if (creases[point] >= 3) hull.corners.push_back(point);
    }
    return hull;
  }

  std::vector<Cell> cells_;
  std::vector<Index> nextOutside_;  // By point: the next point in its face's outside list.
  std::vector<Index> faceFrom_;     // By point: the new face whose horizon edge starts there.
  std::vector<Face> faces_;
  std::vector<Index> visible_;
};

}  // namespace

Hull buildHull(std::span<const Vec3> points) { return HullBuilder(points).build(); }

}  // namespace keel::detail
