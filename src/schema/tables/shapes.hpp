// The tables of vectors and shapes. Shapes have no ranges here: their bounds depend on their scale
// and on the solver, so `prepareShape` checks them.
#pragma once

#include "keel/limits.hpp"
#include "keel/math.hpp"
#include "keel/shapes.hpp"
#include "table.hpp"

namespace keel::detail {

KEEL_CLOSED_TABLE(Vec3, KEEL_ROW(x), KEEL_ROW(y), KEEL_ROW(z));
KEEL_CLOSED_TABLE(Quat, KEEL_ROW(x), KEEL_ROW(y), KEEL_ROW(z), KEEL_ROW(w));
KEEL_TABLE(Pose, KEEL_ROW(position, .unit = Unit::Length), KEEL_ROW(rotation));

KEEL_TABLE(Circle, KEEL_ROW(radius, .required = true));
KEEL_TABLE(Rectangle, KEEL_ROW(halfExtents, .required = true));
KEEL_TABLE(Polygon, KEEL_ROW(points, .required = true));
KEEL_TABLE(Polyline, KEEL_ROW(points, .required = true), KEEL_ROW(materials, .since = 2));
KEEL_TABLE(Chain, KEEL_ROW(points, .required = true), KEEL_ROW(materials, .since = 2));
KEEL_TABLE(Capsule, KEEL_ROW(radius, .required = true), KEEL_ROW(halfHeight, .required = true));
KEEL_TABLE(Sphere, KEEL_ROW(radius, .required = true));
KEEL_TABLE(Box, KEEL_ROW(halfExtents, .required = true));
KEEL_TABLE(Cylinder, KEEL_ROW(radius, .required = true), KEEL_ROW(halfHeight, .required = true));
KEEL_TABLE(Cone, KEEL_ROW(radius, .required = true), KEEL_ROW(halfHeight, .required = true));
KEEL_TABLE(ConvexHull, KEEL_ROW(points, .required = true));
KEEL_TABLE(TriangleMesh, KEEL_ROW(vertices, .required = true), KEEL_ROW(indices, .required = true),
           KEEL_ROW(materials, .since = 2));
KEEL_TABLE(HeightField, KEEL_ROW(columns, .required = true), KEEL_ROW(rows, .required = true),
           KEEL_ROW(heights, .required = true, .holes = true), KEEL_ROW(scale),
           KEEL_ROW(materials, .since = 2));
KEEL_TABLE(ConvexParts, KEEL_ROW(parts, .required = true));

KEEL_ENUM(TileSide, "Bottom", "Top", "Left", "Right");
KEEL_TABLE(TileKind, KEEL_ROW(start), KEEL_ROW(end), KEEL_ROW(base), KEEL_ROW(oneWay),
           KEEL_ROW(material));
KEEL_TABLE(TileMap, KEEL_ROW(columns, .required = true), KEEL_ROW(rows, .required = true),
           KEEL_ROW(tiles, .required = true), KEEL_ROW(tileSize), KEEL_ROW(kinds));

template <>
struct Alternatives<Shape> {
  using Types =
      std::tuple<std::monostate, Circle, Rectangle, Polygon, Polyline, Chain, Capsule, Sphere, Box,
                 Cylinder, Cone, ConvexHull, TriangleMesh, HeightField, ConvexParts, TileMap>;
  static constexpr std::string_view kSuffix{};
};

/// Returns how many points or tiles are built for each collider that has the shape. A mesh and a
/// height field are built once however they are used, and so count nothing.
inline std::size_t pointsPerUse(const Shape& shape) {
  std::size_t count = 0;
  if (const auto* map = shape.as<TileMap>()) return map->tiles.size();
  if (const auto* solid = shape.as<ConvexParts>()) {
    for (const ConvexHull& part : solid->parts) count += part.points.size();
  }
  visitHeld(shape, [&count](const auto& geometry) {
    if constexpr (requires { geometry.points; }) count = geometry.points.size();
  });
  return count;
}

inline constexpr Range kCoordinate = within(limits::kMaxCoordinate);
inline constexpr Range kSpeed = within(limits::kMaxSpeed);
inline constexpr Range kOffset = within(limits::kMaxSize);
inline constexpr Range kDistance = nonNegative(limits::kMaxSize);
inline constexpr Range kFactor = nonNegative(limits::kMaxFactor);
inline constexpr Range kEffort = nonNegative(limits::kMaxEffort);

}  // namespace keel::detail
