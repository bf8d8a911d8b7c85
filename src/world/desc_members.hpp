// The fields of the public value types, in declaration order. Snapshots and replays store them in
// this order, so a change here is a new version of both formats.
#pragma once

#include <tuple>
#include <type_traits>
#include <variant>

#include "keel/body.hpp"
#include "keel/body_desc.hpp"
#include "keel/character.hpp"
#include "keel/material.hpp"
#include "kinds/fields/laws.hpp"
#include "kinds/joints/free_axis.hpp"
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
KEEL_MEMBERS(MaterialDesc, KEEL_LABEL(name), KEEL_MEMBER(friction), KEEL_MEMBER(restitution),
             KEEL_MEMBER(density), KEEL_MEMBER(frictionCombine), KEEL_MEMBER(restitutionCombine),
             KEEL_MEMBER(rollingFriction), KEEL_MEMBER(spinningFriction));
KEEL_MEMBERS(Filter, KEEL_MEMBER(groups), KEEL_MEMBER(mask));
KEEL_MEMBERS(ColliderDesc, KEEL_MEMBER(shape), KEEL_MEMBER(offset), KEEL_MEMBER(scale),
             KEEL_MEMBER(material), KEEL_MEMBER(friction), KEEL_MEMBER(restitution),
             KEEL_MEMBER(density), KEEL_MEMBER(sensor), KEEL_MEMBER(filter), KEEL_MEMBER(oneWay),
             KEEL_MEMBER(surfaceVelocity), KEEL_LABEL(userData), KEEL_MEMBER(contactHook));
KEEL_MEMBERS(AxisLocks, KEEL_MEMBER(x), KEEL_MEMBER(y), KEEL_MEMBER(z));
KEEL_MEMBERS(BodyDesc, KEEL_LABEL(name), KEEL_MEMBER(type), KEEL_MEMBER(position),
             KEEL_MEMBER(rotation), KEEL_MEMBER(linearVelocity), KEEL_MEMBER(angularVelocity),
             KEEL_MEMBER(mass), KEEL_MEMBER(centerOfMass), KEEL_MEMBER(inertia),
             KEEL_MEMBER(linearDamping), KEEL_MEMBER(angularDamping), KEEL_MEMBER(gravityScale),
             KEEL_MEMBER(ccd), KEEL_MEMBER(ccdPredictionDistance), KEEL_MEMBER(lockTranslation),
             KEEL_MEMBER(lockRotation), KEEL_MEMBER(canSleep), KEEL_MEMBER(sleeping),
             KEEL_MEMBER(enabled), KEEL_LABEL(userData), KEEL_MEMBER(colliders));
KEEL_MEMBERS(ControlModeOptions, KEEL_MEMBER(previousTarget), KEEL_MEMBER(currentTarget),
             KEEL_MEMBER(dt), KEEL_MEMBER(wake));
KEEL_MEMBERS(CharacterDesc, KEEL_LABEL(name), KEEL_MEMBER(position), KEEL_MEMBER(radius),
             KEEL_MEMBER(height), KEEL_MEMBER(shape), KEEL_MEMBER(slopeLimit),
             KEEL_MEMBER(stepHeight), KEEL_MEMBER(skinWidth), KEEL_MEMBER(groundSnap),
             KEEL_MEMBER(mass), KEEL_MEMBER(maxPushForce), KEEL_MEMBER(ridePlatforms),
             KEEL_MEMBER(filter), KEEL_LABEL(userData));
KEEL_MEMBERS(MoveOptions, KEEL_MEMBER(dropThroughOneWay), KEEL_MEMBER(snapToGround));

KEEL_MEMBERS(Limits, KEEL_MEMBER(min), KEEL_MEMBER(max));
KEEL_MEMBERS(Motor, KEEL_MEMBER(targetVelocity), KEEL_MEMBER(targetPosition),
             KEEL_MEMBER(maxEffort));
KEEL_MEMBERS(FixedJoint, );
KEEL_MEMBERS(HingeJoint, KEEL_MEMBER(axis), KEEL_MEMBER(limits), KEEL_MEMBER(motor));
KEEL_MEMBERS(SliderJoint, KEEL_MEMBER(axis), KEEL_MEMBER(limits), KEEL_MEMBER(motor));
KEEL_MEMBERS(RopeJoint, KEEL_MEMBER(maxLength));
KEEL_MEMBERS(SpringJoint, KEEL_MEMBER(restLength), KEEL_MEMBER(stiffness), KEEL_MEMBER(damping));
KEEL_MEMBERS(SphericalJoint, KEEL_MEMBER(axis), KEEL_MEMBER(coneHalfAngle), KEEL_MEMBER(twist));
KEEL_MEMBERS(Softness, KEEL_MEMBER(stiffness), KEEL_MEMBER(damping));
KEEL_MEMBERS(Drive, KEEL_MEMBER(targetPosition), KEEL_MEMBER(targetVelocity),
             KEEL_MEMBER(stiffness), KEEL_MEMBER(damping), KEEL_MEMBER(maxEffort),
             KEEL_MEMBER(mode));
KEEL_MEMBERS(JointAxis, KEEL_MEMBER(limits), KEEL_MEMBER(softness), KEEL_MEMBER(drive));
KEEL_MEMBERS(RadialLimit, KEEL_MEMBER(axis), KEEL_MEMBER(limits), KEEL_MEMBER(softness));
KEEL_MEMBERS(GeneralJoint, KEEL_MEMBER(linear), KEEL_MEMBER(angular), KEEL_MEMBER(distance),
             KEEL_MEMBER(swing));
KEEL_MEMBERS(JointFrames, KEEL_MEMBER(onA), KEEL_MEMBER(onB));
KEEL_MEMBERS(JointDesc, KEEL_LABEL(name), KEEL_MEMBER(bodyA), KEEL_MEMBER(bodyB), KEEL_MEMBER(kind),
             KEEL_MEMBER(anchor), KEEL_MEMBER(anchorA), KEEL_MEMBER(anchorB), KEEL_MEMBER(frames),
             KEEL_MEMBER(collide), KEEL_MEMBER(breakForce), KEEL_MEMBER(breakTorque),
             KEEL_LABEL(userData));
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
KEEL_MEMBERS(FieldDesc, KEEL_LABEL(name), KEEL_MEMBER(law), KEEL_MEMBER(effect),
             KEEL_MEMBER(volume), KEEL_MEMBER(mask), KEEL_MEMBER(wakesSleepers),
             KEEL_MEMBER(enabled), KEEL_LABEL(userData));

/// For a class that holds one of several structs: `Types` lists them in the order of `type()`'s
/// enumerators, and `visit` calls a visitor with the one that it holds.
template <class Holder>
struct Alternatives {};

template <class T>
concept HasAlternatives = requires {
  typename Alternatives<T>::Types;
};

template <>
struct Alternatives<JointKind> {
  using Types = std::tuple<FixedJoint, HingeJoint, SliderJoint, RopeJoint, SpringJoint,
                           SphericalJoint, GeneralJoint>;
  static decltype(auto) visit(const JointKind& kind, auto&& visitor) {
    return visitKind(kind, visitor);
  }
};

template <>
struct Alternatives<FieldLaw> {
  using Types = std::tuple<UniformField, DragField, WindField, RadialField, VortexField,
                           TurbulenceField, CustomField>;
  static decltype(auto) visit(const FieldLaw& law, auto&& visitor) {
    return visitLaw(law, visitor);
  }
};

KEEL_MEMBERS(std::monostate, );

template <>
struct Alternatives<Shape> {
  using Types = std::tuple<std::monostate, Circle, Rectangle, Polygon, Polyline, Chain, Capsule,
                           Sphere, Box, Cylinder, Cone, ConvexHull, TriangleMesh, HeightField>;
  static decltype(auto) visit(const Shape& shape, auto&& visitor) {
    return visitGeometry(shape, visitor);
  }
};

/// Calls `visit(a's, b's)` with the alternative that both hold.
template <HasAlternatives Holder, class F>
bool visitBoth(const Holder& a, const Holder& b, F&& visit) {
  return Alternatives<Holder>::visit(a, [&]<class Held>(const Held& held) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return visit(held, held);
    } else {
      return visit(held, *b.template as<Held>());
    }
  });
}

template <HasAlternatives Holder>
struct Sameness<Holder> {
  static bool same(const Holder& a, const Holder& b) {
    if (a.type() != b.type()) return false;
    if constexpr (std::is_same_v<Holder, Shape>) {
      const SharedGeometry* shared = ShapeAccess::shared(a);
      if (shared != nullptr && shared == ShapeAccess::shared(b)) return true;
    }
    return visitBoth(a, b,
                     [](const auto& first, const auto& second) { return sameBits(first, second); });
  }
};

}  // namespace keel::detail
