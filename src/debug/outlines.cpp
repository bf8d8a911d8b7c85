// Draws each shape as a wireframe that lies on its surface.
#include "debug/marks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <vector>

#include "keel/solver/shape_cache.hpp"
#include "schema/tables/shapes.hpp"
#include "shapes/hull.hpp"
#include "shapes/tile_geometry.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

using Edge = std::array<std::uint32_t, 2>;
using Edges = std::vector<Edge>;

constexpr char kEdgesOwner{};

Edge edgeBetween(std::uint32_t a, std::uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

Edges edgesOf(const TriangleMesh& mesh) {
  Edges edges;
  for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
    edges.push_back(edgeBetween(mesh.indices[at], mesh.indices[at - at % 3 + (at + 1) % 3]));
  }
  sortUnique(edges);
  return edges;
}

// Returns only the edges where the surface bends, so that a flat face shows no diagonals.
Edges edgesOf(const ConvexHull& hull) {
  constexpr float kFlat = 0.9999F;
  std::map<Edge, Vec3> firstNormal;
  Edges edges;
  for (const auto& [a, b, c] : buildHull(hull.points).triangles) {
    const Vec3 normal =
        normalized(cross(hull.points[b] - hull.points[a], hull.points[c] - hull.points[a]));
    for (const Edge edge : {edgeBetween(a, b), edgeBetween(b, c), edgeBetween(c, a)}) {
      const auto [other, isFirst] = firstNormal.try_emplace(edge, normal);
      if (!isFirst && dot(other->second, normal) < kFlat) edges.push_back(edge);
    }
  }
  return edges;
}

struct Outliner {
  void operator()(std::monostate /*empty*/) const {}

  // A circle gets a spoke, which shows its rotation.
  void operator()(Circle circle) const {
    pen.circle({}, kAxisX * circle.radius, kAxisY * circle.radius);
    pen.line({}, kAxisX * circle.radius);
  }

  void operator()(Sphere sphere) const {
    const float radius = sphere.radius;
    pen.circle({}, kAxisX * radius, kAxisY * radius);
    pen.circle({}, kAxisZ * radius, kAxisY * radius);
    ring(0, radius);
  }

  void operator()(Rectangle rectangle) const { frameAt(rectangle.halfExtents, 0); }

  void operator()(Box box) const {
    const Vec3 half = box.halfExtents;
    frameAt(half, -half.z);
    frameAt(half, half.z);
    for (const float x : {-half.x, half.x}) {
      for (const float y : {-half.y, half.y}) pen.line({x, y, -half.z}, {x, y, half.z});
    }
  }

  void operator()(Capsule capsule) const {
    profile(capsule, kAxisX);
    if (pen.canvas.planar) return;
    profile(capsule, kAxisZ);
    for (const float y : {-capsule.halfHeight, capsule.halfHeight}) ring(y, capsule.radius);
  }

  void operator()(Cylinder cylinder) const {
    taper(cylinder.halfHeight, cylinder.radius, cylinder.radius);
  }
  void operator()(Cone cone) const { taper(cone.halfHeight, cone.radius, 0); }
  void operator()(const Polygon& polygon) const { path(polygon.points, true); }
  void operator()(const Chain& chain) const { path(chain.points, true); }
  void operator()(const Polyline& polyline) const { path(polyline.points, false); }
  void operator()(const ConvexHull& hull) const { wires(hull, hull.points); }
  void operator()(const TriangleMesh& mesh) const { wires(mesh, mesh.vertices); }

  void operator()(const ConvexParts& /*solid*/) const {
    for (const Shape& part : convexPartsOf(shape.geometry)) drawOutline(pen, {part});
  }

  void operator()(const TileMap& map) const {
    for (std::uint32_t tile = 0; tile < map.tiles.size(); ++tile) {
      for (unsigned bits = exposedEdgesOf(map, tile); bits != 0; bits &= bits - 1) {
        const auto edge = static_cast<std::uint32_t>(std::countr_zero(bits));
        path(tileSegment(map, tile * kPiecesPerTile + edge), false);
      }
    }
  }

  void operator()(const HeightField& field) const {
    const Vec3 span = times(field.scale, shape.scale);
    const auto join = [&](std::size_t from, std::size_t to) {
      if (field.heights[from] == kHole || field.heights[to] == kHole) return;
      const auto pointAt = [&](std::size_t sample) {
        const std::size_t row = sample / field.columns;
        return times(span, {static_cast<float>(sample % field.columns) /
                                    static_cast<float>(field.columns - 1) -
                                0.5F,
                            field.heights[sample],
                            static_cast<float>(row) / static_cast<float>(field.rows - 1) - 0.5F});
      };
      pen.line(pointAt(from), pointAt(to));
    };
    for (std::size_t sample = 0; sample < field.heights.size(); ++sample) {
      if ((sample + 1) % field.columns != 0) join(sample, sample + 1);
      if (sample >= field.columns) join(sample - field.columns, sample);
    }
  }

  void ring(float y, float radius) const { pen.circle({0, y}, kAxisX * radius, kAxisZ * radius); }

  void frameAt(Vec3 half, float z) const {
    path(std::array{Vec3{-half.x, -half.y, z}, Vec3{half.x, -half.y, z}, Vec3{half.x, half.y, z},
                    Vec3{-half.x, half.y, z}},
         true);
  }

  void profile(Capsule capsule, Vec3 side) const {
    const Vec3 top = kAxisY * capsule.halfHeight;
    for (const float sign : {-1.0F, 1.0F}) {
      const Vec3 out = side * (sign * capsule.radius);
      pen.arc(top * sign, out, kAxisY * (sign * capsule.radius), 0, kPi);
      pen.line(out - top, out + top);
    }
  }

  void taper(float halfHeight, float bottom, float top) const {
    ring(-halfHeight, bottom);
    ring(halfHeight, top);
    for (const Vec3 side : {kAxisX, kAxisZ, -kAxisX, -kAxisZ}) {
      pen.line(side * bottom - kAxisY * halfHeight, side * top + kAxisY * halfHeight);
    }
  }

  void path(std::span<const Vec3> points, bool closed) const {
    for (std::size_t at = 1; at < points.size(); ++at) pen.line(points[at - 1], points[at]);
    if (closed) pen.line(points.back(), points.front());
  }

  template <class Geometry>
  void wires(const Geometry& geometry, const std::vector<Vec3>& points) const {
    const auto edges = cooked<Edges>(shape.geometry, {&kEdgesOwner},
                                     [&] { return std::make_shared<Edges>(edgesOf(geometry)); });
    for (const auto& [from, to] : *edges)
      pen.line(times(points[from], shape.scale), times(points[to], shape.scale));
  }

  const Pen& pen;
  const SolverShape& shape;
};

}  // namespace

void drawOutline(const Pen& pen, const SolverShape& shape) {
  visitHeld(shape.geometry, Outliner{pen, shape});
}

}  // namespace keel::detail
