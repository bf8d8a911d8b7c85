#include "retake/gears.hpp"

#include <algorithm>
#include <cmath>

#include "joint_rows/rows.hpp"
#include "kinds/joints/joints.hpp"
#include "shapes/piece.hpp"

namespace keel::detail {
namespace {

// The row that measures the distance from A's anchor to B's along a direction that turns with B.
jacobian::Row rowCarriedByB(const jacobian::JointPose& pose, Vec3 direction) {
  return {direction, cross(pose.armA, direction), cross(pose.armB - pose.gap, direction)};
}

jacobian::Row weightedSum(const jacobian::Row& a, float ofA, const jacobian::Row& b, float ofB) {
  return {a.linear * ofA + b.linear * ofB, a.angularA * ofA + b.angularA * ofB,
          a.angularB * ofA + b.angularB * ofB};
}

bool isOffAxle(Vec3 gap, Vec3 axle, float reach) {
  constexpr float kLeastShare = 0.05F;
  return length(partAcross(gap, axle)) > kLeastShare * reach;
}

// Two wheels as they stand, with their axles in world space.
struct WheelPair {
  WheelPair(const GearJoint& gear, const jacobian::JointPose& pose, float reach)
      : axleA(pose.frameA * normalized(gear.axisA)),
        axleB(pose.frameB * normalized(gear.axisB)),
        offA(isOffAxle(pose.gap, axleA, reach)),
        offB(isOffAxle(pose.gap, axleB, reach)),
        radius((offA || offB ? std::max(length(pose.gap), reach) : 1) /
               (1 + std::abs(gear.ratio))) {}

  Vec3 axleA, axleB;
  bool offA, offB;
  float radius;  // Scaled by this, the row is the speed of one tooth past another.
};

jacobian::Row meshRow(const GearJoint& gear, const jacobian::JointPose& pose, float reach,
                      float slip) {
  const auto [axleA, axleB, offA, offB, radius] = WheelPair(gear, pose, reach);
  const auto roundabout = [&pose](Vec3 axle) {
    return cross(pose.gap, axle) / lengthSquared(partAcross(pose.gap, axle));
  };
  jacobian::Row row = weightedSum(
      offA ? jacobian::linearRow(pose, roundabout(axleA)) : jacobian::Row{{}, -axleA, {}}, radius,
      offB ? rowCarriedByB(pose, roundabout(axleB)) : jacobian::Row{{}, {}, axleB},
      radius * gear.ratio);
  row.value = radius * slip;
  return row;
}

jacobian::Row rackRow(const JointSpec& spec, const jacobian::JointPose& pose, float slip) {
  const GearJoint& gear = *spec.desc.kind.as<GearJoint>();
  const float radius = gear.rack->radius * spec.toSolver;
  jacobian::Row row =
      weightedSum(rowCarriedByB(pose, pose.frameB * normalized(gear.rack->axis)), -1,
                  jacobian::angularRow(pose.frameA * normalized(gear.axisA), 0), -radius);
  row.value = radius * slip;
  return row;
}

// Returns how far a wheel has turned about its axle against a direction, given in world space at
// both times.
float turnAgainst(Vec3 axle, Quat from, Quat to, Vec3 before, Vec3 after, Vec3 spun) {
  return jacobian::nearest(angleAbout(axle, inverse(to) * after, inverse(from) * before),
                           dot(spun, to * axle));
}

// One wheel of a gear. The point and the direction of its axle are in the body's frame.
struct GearWheel {
  BodyId body;
  Vec3 point, axle;
};

// Returns the body that the joint holds the wheel to, if it is a bearing on the wheel's axle.
std::optional<BodyId> bearerOf(const State& state, const JointSpec& spec, const GearWheel& wheel) {
  constexpr float kParallel = 0.99F;
  constexpr float kOnAxle = 0.01F;  // metres
  const SolverJoint& joint = spec.solver;
  const auto* strut = spec.desc.kind.as<WheelJoint>();
  if ((strut == nullptr && joint.type != JointType::Hinge) || !acts(state, spec)) return {};
  const Pose& frame = joint.bodyA == wheel.body ? joint.frameA : joint.frameB;
  const Vec3 axis = frame.rotation * (strut != nullptr ? normalized(strut->axle) : Vec3{0, 0, 1});
  if (std::abs(dot(axis, wheel.axle)) < kParallel ||
      length(partAcross(frame.position - wheel.point, axis)) > kOnAxle)
    return {};
  return joint.bodyA == wheel.body ? joint.bodyB : joint.bodyA;
}

}  // namespace

BodyId housingOf(const State& state, const JointSpec& gear) {
  const SolverJoint& ends = gear.solver;
  const GearJoint& kind = *gear.desc.kind.as<GearJoint>();
  if (kind.rack) return {};
  const GearWheel a{ends.bodyA, ends.frameA.position,
                    ends.frameA.rotation * normalized(kind.axisA)};
  const GearWheel b{ends.bodyB, ends.frameB.position,
                    ends.frameB.rotation * normalized(kind.axisB)};
  const auto findBearer = [&](const GearWheel& wheel, const auto& accepts) {
    std::optional<BodyId> found;
    if (!wheel.body) return found;
    for (const JointId id : state.bodies[wheel.body].joints) {
      found = bearerOf(state, *state.joints[id].spec, wheel);
      if (found && (!*found || (*found != a.body && *found != b.body)) && accepts(*found))
        return found;
    }
    return std::optional<BodyId>();
  };
  const auto any = [](BodyId /*body*/) { return true; };
  const auto holdsB = [&](BodyId body) {
    return findBearer(b, [body](BodyId other) { return other == body; }).has_value();
  };
  std::optional<BodyId> housing = findBearer(a, holdsB);
  if (!housing) housing = findBearer(a, any);
  if (!housing) housing = findBearer(b, any);
  return housing.value_or(BodyId{});
}

jacobian::Row gearRow(const JointSpec& spec, const jacobian::JointPose& pose, float reach,
                      float slip) {
  const GearJoint& gear = *spec.desc.kind.as<GearJoint>();
  return gear.rack ? rackRow(spec, pose, slip) : meshRow(gear, pose, reach, slip);
}

Vec3 housingTermOf(const JointSpec& spec, const jacobian::JointPose& pose, float reach) {
  const GearJoint& gear = *spec.desc.kind.as<GearJoint>();
  const WheelPair pair(gear, pose, reach);
  return ((pair.offA ? Vec3{} : pair.axleA) + (pair.offB ? Vec3{} : pair.axleB * gear.ratio)) *
         -pair.radius;
}

float gearSlipBetween(const JointSpec& spec, const jacobian::JointPose& from,
                      const jacobian::JointPose& to, float reach, const GearTurns& turns) {
  const GearJoint& gear = *spec.desc.kind.as<GearJoint>();
  if (gear.rack) {
    const Vec3 axle = normalized(gear.axisA);
    const Vec3 along = normalized(gear.rack->axis);
    const float travel = dot(to.gap, to.frameB * along) - dot(from.gap, from.frameB * along);
    return turnAgainst(axle, from.frameA, to.frameA, from.frameB * acrossOf(axle),
                       to.frameB * acrossOf(axle), turns.spunA - turns.spunB) -
           travel / (gear.rack->radius * spec.toSolver);
  }
  const auto turnOf = [&](Vec3 axis, Quat before, Quat after, Vec3 spun) {
    const Vec3 axle = normalized(axis);
    if (isOffAxle(from.gap, before * axle, reach))
      return turnAgainst(axle, before, after, from.gap, to.gap, spun);
    const Vec3 mark = acrossOf(before * axle);
    return turnAgainst(axle, before, after, mark, turns.housing * mark, spun - turns.spunHousing);
  };
  return turnOf(gear.axisA, from.frameA, to.frameA, turns.spunA) +
         gear.ratio * turnOf(gear.axisB, from.frameB, to.frameB, turns.spunB);
}

}  // namespace keel::detail
