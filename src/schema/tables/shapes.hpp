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
KEEL_TABLE(Polyline, KEEL_ROW(points, .required = true));
KEEL_TABLE(Chain, KEEL_ROW(points, .required = true));
KEEL_TABLE(Capsule, KEEL_ROW(radius, .required = true), KEEL_ROW(halfHeight, .required = true));
KEEL_TABLE(Sphere, KEEL_ROW(radius, .required = true));
KEEL_TABLE(Box, KEEL_ROW(halfExtents, .required = true));
KEEL_TABLE(Cylinder, KEEL_ROW(radius, .required = true), KEEL_ROW(halfHeight, .required = true));
KEEL_TABLE(Cone, KEEL_ROW(radius, .required = true), KEEL_ROW(halfHeight, .required = true));
KEEL_TABLE(ConvexHull, KEEL_ROW(points, .required = true));
KEEL_TABLE(TriangleMesh, KEEL_ROW(vertices, .required = true), KEEL_ROW(indices, .required = true));
KEEL_TABLE(HeightField, KEEL_ROW(columns, .required = true), KEEL_ROW(rows, .required = true),
           KEEL_ROW(heights, .required = true, .holes = true), KEEL_ROW(scale));

template <>
struct Alternatives<Shape> {
  using Types = std::tuple<std::monostate, Circle, Rectangle, Polygon, Polyline, Chain, Capsule,
                           Sphere, Box, Cylinder, Cone, ConvexHull, TriangleMesh, HeightField>;
  static constexpr std::string_view kSuffix{};
};

inline constexpr Range kCoordinate = within(limits::kMaxCoordinate);
inline constexpr Range kSpeed = within(limits::kMaxSpeed);
inline constexpr Range kOffset = within(limits::kMaxSize);
inline constexpr Range kDistance = nonNegative(limits::kMaxSize);
inline constexpr Range kFactor = nonNegative(limits::kMaxFactor);
inline constexpr Range kEffort = nonNegative(limits::kMaxEffort);

}  // namespace keel::detail
