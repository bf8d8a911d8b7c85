// Triangles are made from the prepared shape, so they follow the rules that colliders do.
#include "keel/triangulate.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "keel/portable_math.hpp"
#include "shapes/hull.hpp"
#include "shapes/prepared_shape.hpp"

namespace keel {
namespace {

using Index = std::uint32_t;

// Returns the number of edges in a circle: a multiple of 4, so that a round shape keeps its bounds.
Index edgesFor(float radius, std::optional<float> tolerance) {
  if (!tolerance) return 32;
  const double halfAngle = 2 * portable::asin(std::sqrt(std::min(1.0F, *tolerance / radius) / 2));
  return 4 * static_cast<Index>(std::clamp(std::ceil(kPi / 4 / halfAngle), 2.0, 64.0));
}

struct Ring {
  float radius{}, y{};
};

// Revolves a profile about Y. The profile runs upwards, and starts and ends on the axis.
TriangleMesh revolve(const std::vector<Ring>& profile, Index edges) {
  TriangleMesh mesh;
  for (const Ring& ring : profile) {
    for (Index edge = 0; edge < edges; ++edge) {
      const float angle = 2 * kPi * static_cast<float>(edge) / static_cast<float>(edges);
      mesh.vertices.push_back(
          {ring.radius * portable::sin(angle), ring.y, ring.radius * portable::cos(angle)});
    }
  }
  for (Index ring = 0; ring + 1 < profile.size(); ++ring) {
    for (Index edge = 0; edge < edges; ++edge) {
      const Index here = ring * edges + edge;
      const Index next = ring * edges + (edge + 1) % edges;
      if (ring > 0) mesh.indices.insert(mesh.indices.end(), {here, next, next + edges});
      if (ring + 2 < profile.size()) {
        mesh.indices.insert(mesh.indices.end(), {here, next + edges, here + edges});
      }
    }
  }
  return mesh;
}

TriangleMesh meshOf(const Capsule& capsule, std::optional<float> tolerance) {
  const Index edges = edgesFor(capsule.radius, tolerance);
  std::vector<Ring> profile;
  for (Index ring = 0; ring <= edges / 4; ++ring) {
    const float angle = 2 * kPi * static_cast<float>(ring) / static_cast<float>(edges);
    profile.push_back({capsule.radius * portable::sin(angle),
                       -capsule.halfHeight - capsule.radius * portable::cos(angle)});
  }
  for (std::size_t ring = profile.size() - (capsule.halfHeight > 0 ? 0 : 1); ring-- > 0;) {
    profile.push_back({profile[ring].radius, -profile[ring].y});
  }
  return revolve(profile, edges);
}

TriangleMesh meshOf(const Box& box) {
  TriangleMesh mesh{.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}};
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [corner](int bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
    mesh.vertices.push_back(detail::times(box.halfExtents, {side(1), side(2), side(4)}));
  }
  return mesh;
}

TriangleMesh meshOf(const ConvexHull& hull) {
  TriangleMesh mesh{.vertices = hull.points};
  for (const auto& triangle : detail::buildHull(hull.points).triangles) {
    mesh.indices.insert(mesh.indices.end(), triangle.begin(), triangle.end());
  }
  return mesh;
}

TriangleMesh meshOf(const Polygon& polygon) {
  TriangleMesh mesh{.vertices = polygon.points};
  for (Index at = 2; at < polygon.points.size(); ++at)
    mesh.indices.insert(mesh.indices.end(), {0, at - 1, at});
  return mesh;
}

TriangleMesh meshOf(const HeightField& field) {
  const auto gridCoordinate = [](Index sample, Index samples) {
    return static_cast<float>(static_cast<double>(sample) / (samples - 1) - 0.5);
  };
  const auto solid = [&field](Index at) { return field.heights[at] != kHole; };
  TriangleMesh mesh;
  mesh.vertices.reserve(field.heights.size());
  mesh.indices.reserve(field.heights.size() * 6);
  for (Index row = 0; row < field.rows; ++row) {
    for (Index column = 0; column < field.columns; ++column) {
      const Index here = row * field.columns + column;
      const Index next = here + field.columns;
      mesh.vertices.push_back(detail::times(
          field.scale, {gridCoordinate(column, field.columns),
                        solid(here) ? field.heights[here] : 0, gridCoordinate(row, field.rows)}));
      const bool hasCell = row + 1 < field.rows && column + 1 < field.columns;
      if (!hasCell || !solid(here) || !solid(next + 1)) continue;
      if (solid(next)) mesh.indices.insert(mesh.indices.end(), {here, next, next + 1});
      if (solid(here + 1)) mesh.indices.insert(mesh.indices.end(), {here, next + 1, here + 1});
    }
  }
  return mesh;
}

TriangleMesh meshOf(const Shape& shape, std::optional<float> tolerance) {
  if (detail::isConcave(shape)) {
    TriangleMesh all;
    for (const Shape& part : convexPartsOf(shape)) {
      const TriangleMesh mesh = meshOf(part, tolerance);
      for (const Index index : mesh.indices)
        all.indices.push_back(index + static_cast<Index>(all.vertices.size()));
      all.vertices.insert(all.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
    }
    return all;
  }
  if (const auto* polygon = shape.as<Polygon>()) return meshOf(*polygon);
  if (const auto* box = shape.as<Box>()) return meshOf(*box);
  if (const auto* sphere = shape.as<Sphere>()) return meshOf(Capsule{sphere->radius}, tolerance);
  if (const auto* capsule = shape.as<Capsule>()) return meshOf(*capsule, tolerance);
  if (const auto* hull = shape.as<ConvexHull>()) return meshOf(*hull);
  if (const auto* field = shape.as<HeightField>()) return meshOf(*field);
  if (const auto* cylinder = shape.as<Cylinder>()) {
    const auto [radius, half] = *cylinder;
    return revolve({{0, -half}, {radius, -half}, {radius, half}, {0, half}},
                   edgesFor(radius, tolerance));
  }
  if (const auto* cone = shape.as<Cone>()) {
    const auto [radius, half] = *cone;
    return revolve({{0, -half}, {radius, -half}, {0, half}}, edgesFor(radius, tolerance));
  }
  return *shape.as<TriangleMesh>();
}

}  // namespace

Result<TriangleMesh> triangulate(const Shape& shape, const TriangulateOptions& options) {
  constexpr detail::Range kPositive = detail::positive(std::numeric_limits<float>::max());
  const float toSi = options.units.metersPerLength;
  detail::Checker check("triangulate",
                        shape.type() == ShapeType::Polygon ? Dimension::Two : Dimension::Three);
  if (!check.number("units.metersPerLength", toSi, kPositive) ||
      !check.number("tolerance", options.tolerance, kPositive, toSi)) {
    return check.error();
  }
  const auto prepared = detail::prepareShape(shape, options.scale, {toSi}, check);
  if (!prepared) return check.error();

  std::optional<float> tolerance = options.tolerance;
  if (tolerance) *tolerance *= toSi;
  TriangleMesh mesh = meshOf(prepared->solver.geometry, tolerance);
  const Vec3 scale = prepared->solver.scale / toSi;
  for (Vec3& vertex : mesh.vertices) vertex = prepared->turn * detail::times(vertex, scale);
  if (((scale.x < 0) != (scale.y < 0)) != (scale.z < 0)) {
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
      std::swap(mesh.indices[at + 1], mesh.indices[at + 2]);
    }
  }
  return mesh;
}

}  // namespace keel
