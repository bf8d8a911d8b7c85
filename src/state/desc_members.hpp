// The fields of the public value types, in declaration order.
#pragma once

#include <type_traits>
#include <variant>

#include "fields/laws.hpp"
#include "joints/kinds.hpp"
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
             KEEL_MEMBER(surfaceVelocity), KEEL_MEMBER(userData), KEEL_MEMBER(contactHook));
KEEL_MEMBERS(AxisLocks, KEEL_MEMBER(x), KEEL_MEMBER(y), KEEL_MEMBER(z));

KEEL_MEMBERS(Limits, KEEL_MEMBER(min), KEEL_MEMBER(max));
KEEL_MEMBERS(Motor, KEEL_MEMBER(targetVelocity), KEEL_MEMBER(targetPosition),
             KEEL_MEMBER(maxEffort));
KEEL_MEMBERS(FixedJoint, );
KEEL_MEMBERS(HingeJoint, KEEL_MEMBER(axis), KEEL_MEMBER(limits), KEEL_MEMBER(motor));
KEEL_MEMBERS(SliderJoint, KEEL_MEMBER(axis), KEEL_MEMBER(limits), KEEL_MEMBER(motor));
KEEL_MEMBERS(RopeJoint, KEEL_MEMBER(maxLength));
KEEL_MEMBERS(SpringJoint, KEEL_MEMBER(restLength), KEEL_MEMBER(stiffness), KEEL_MEMBER(damping));
KEEL_MEMBERS(SphericalJoint, KEEL_MEMBER(axis), KEEL_MEMBER(coneHalfAngle), KEEL_MEMBER(twist));
KEEL_MEMBERS(JointFrames, KEEL_MEMBER(onA), KEEL_MEMBER(onB));
KEEL_MEMBERS(JointDesc, KEEL_MEMBER(name), KEEL_MEMBER(bodyA), KEEL_MEMBER(bodyB),
             KEEL_MEMBER(kind), KEEL_MEMBER(anchor), KEEL_MEMBER(anchorA), KEEL_MEMBER(anchorB),
             KEEL_MEMBER(frames), KEEL_MEMBER(collide), KEEL_MEMBER(breakForce),
             KEEL_MEMBER(breakTorque), KEEL_MEMBER(userData));
KEEL_MEMBERS(UniformField, KEEL_MEMBER(value));
KEEL_MEMBERS(DragField, KEEL_MEMBER(coefficient));
KEEL_MEMBERS(WindField, KEEL_MEMBER(velocity), KEEL_MEMBER(coefficient));
KEEL_MEMBERS(RadialField, KEEL_MEMBER(center), KEEL_MEMBER(strength), KEEL_MEMBER(minDistance));
KEEL_MEMBERS(VortexField, KEEL_MEMBER(center), KEEL_MEMBER(axis), KEEL_MEMBER(strength),
             KEEL_MEMBER(minDistance));
KEEL_MEMBERS(TurbulenceField, KEEL_MEMBER(amplitude), KEEL_MEMBER(wavelength),
             KEEL_MEMBER(frequency), KEEL_MEMBER(seed));
KEEL_MEMBERS(CustomField, KEEL_MEMBER(name));
KEEL_MEMBERS(FieldVolume, KEEL_MEMBER(shape), KEEL_MEMBER(pose), KEEL_MEMBER(falloff));
KEEL_MEMBERS(FieldDesc, KEEL_MEMBER(name), KEEL_MEMBER(law), KEEL_MEMBER(effect),
             KEEL_MEMBER(volume), KEEL_MEMBER(mask), KEEL_MEMBER(wakesSleepers),
             KEEL_MEMBER(enabled), KEEL_MEMBER(userData));

template <>
struct Sameness<JointKind> {
  static bool same(const JointKind& a, const JointKind& b) {
    return a.type() == b.type() && visitKind(a, [&b]<class Kind>(const Kind& kind) {
             return sameBits(kind, *b.as<Kind>());
           });
  }
};

template <>
struct Sameness<FieldLaw> {
  static bool same(const FieldLaw& a, const FieldLaw& b) {
    return a.type() == b.type() &&
           visitLaw(a, [&b]<class Law>(const Law& law) { return sameBits(law, *b.as<Law>()); });
  }
};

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
