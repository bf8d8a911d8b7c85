// The fields of the public value types, in declaration order.
#pragma once

#include <type_traits>
#include <variant>

#include "keel/body_desc.hpp"
#include "keel/material.hpp"
#include "shapes/shared_geometry.hpp"
#include "support/reflection.hpp"

namespace keel::detail {

KEEL_MEMBERS(Vec3, KEEL_MEMBER(x), KEEL_MEMBER(y), KEEL_MEMBER(z));
KEEL_MEMBERS(Quat, KEEL_MEMBER(x), KEEL_MEMBER(y), KEEL_MEMBER(z), KEEL_MEMBER(w));
KEEL_MEMBERS(Pose, KEEL_MEMBER(position), KEEL_MEMBER(rotation));
KEEL_MEMBERS(Mat3, KEEL_MEMBER(m));
KEEL_MEMBERS(Circle, KEEL_MEMBER(radius));
KEEL_MEMBERS(Rectangle, KEEL_MEMBER(halfExtents));
KEEL_MEMBERS(Polygon, KEEL_MEMBER(points));
KEEL_MEMBERS(Polyline, KEEL_MEMBER(points));
KEEL_MEMBERS(Chain, KEEL_MEMBER(points));
KEEL_MEMBERS(Capsule, KEEL_MEMBER(radius), KEEL_MEMBER(halfHeight));
KEEL_MEMBERS(Sphere, KEEL_MEMBER(radius));
KEEL_MEMBERS(Box, KEEL_MEMBER(halfExtents));
KEEL_MEMBERS(Cylinder, KEEL_MEMBER(radius), KEEL_MEMBER(halfHeight));
KEEL_MEMBERS(Cone, KEEL_MEMBER(radius), KEEL_MEMBER(halfHeight));
KEEL_MEMBERS(ConvexHull, KEEL_MEMBER(points));
KEEL_MEMBERS(TriangleMesh, KEEL_MEMBER(vertices), KEEL_MEMBER(indices));
KEEL_MEMBERS(HeightField, KEEL_MEMBER(columns), KEEL_MEMBER(rows), KEEL_MEMBER(heights),
             KEEL_MEMBER(scale));
KEEL_MEMBERS(MaterialDesc, KEEL_MEMBER(name), KEEL_MEMBER(friction), KEEL_MEMBER(restitution),
             KEEL_MEMBER(density), KEEL_MEMBER(frictionCombine), KEEL_MEMBER(restitutionCombine),
             KEEL_MEMBER(rollingFriction), KEEL_MEMBER(spinningFriction));
KEEL_MEMBERS(Filter, KEEL_MEMBER(groups), KEEL_MEMBER(mask));
KEEL_MEMBERS(ColliderDesc, KEEL_MEMBER(shape), KEEL_MEMBER(offset), KEEL_MEMBER(scale),
             KEEL_MEMBER(material), KEEL_MEMBER(friction), KEEL_MEMBER(restitution),
             KEEL_MEMBER(density), KEEL_MEMBER(sensor), KEEL_MEMBER(filter), KEEL_MEMBER(oneWay),
             KEEL_MEMBER(surfaceVelocity), KEEL_MEMBER(userData));
KEEL_MEMBERS(AxisLocks, KEEL_MEMBER(x), KEEL_MEMBER(y), KEEL_MEMBER(z));

template <>
struct Sameness<Shape> {
  static bool same(const Shape& a, const Shape& b) {
    if (a.type() != b.type()) return false;
    const SharedGeometry* shared = ShapeAccess::shared(a);
    if (shared != nullptr && shared == ShapeAccess::shared(b)) return true;
    return visitGeometry(a, [&b]<class Geometry>(const Geometry& geometry) {
      if constexpr (std::is_same_v<Geometry, std::monostate>) {
        return true;
      } else {
        return sameBits(geometry, *b.as<Geometry>());
      }
    });
  }
};

}  // namespace keel::detail
