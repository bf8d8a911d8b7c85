#include "kinds/joints/spec.hpp"

#include <algorithm>

#include "core/access.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/position.hpp"
#include "schema/check_rows.hpp"

namespace keel::detail {
namespace {

using namespace limits;

bool checkJoint(const World& world, const State& state, const JointDesc& desc, Checker& check) {
  const JointType type = desc.kind.type();
  const bool declared = world.joints != nullptr && world.capabilities.joints.contains(type);
  return (!check.planar() || *isPlanar(type) ||
          check.invalid("kind", "is a {}; it needs a 3D world", toString(type))) &&
         checkRows(desc, world.si, check) &&
         checkDeclared(world, declared, "kind", toString(type), check) &&
         require(state.bodies, idIn(world, desc.bodyA), check, "bodyA") != nullptr &&
         (!desc.bodyB ||
          require(state.bodies, idIn(world, desc.bodyB), check, "bodyB") != nullptr) &&
         (desc.bodyA != desc.bodyB ||
          check.invalid("bodyB", "is bodyA; it must be another body, or null")) &&
         (!desc.frames || !(desc.anchor || desc.anchorA || desc.anchorB) ||
          check.invalid("frames",
                        "is set, and so is an anchor; a joint must have one or the other")) &&
         checkFeatures(world, desc, check);
}

// The frames face the way that the world does now, so the kind's axis means the same in both.
JointFrames framesFromAnchors(const State& state, const JointDesc& desc, Dimension dimension) {
  const auto poseOf = [&state](BodyId id) {
    if (!id) return Pose{};
    const Motion& motion = state.motionOf(state.bodies[id]);
    return Pose{motion.gamePosition, motion.frame().rotation};
  };
  const Pose a = poseOf(desc.bodyA);
  const Pose b = poseOf(desc.bodyB);
  std::optional<Vec3> endA = desc.anchorA ? desc.anchorA : desc.anchor;
  std::optional<Vec3> endB = desc.anchorB ? desc.anchorB : desc.anchor;
  if (desc.kind.type() == JointType::Fixed && !endA && !endB) {
    endA = endB = state.bodies[desc.bodyA].dynamic() || !desc.bodyB ? a.position : b.position;
  }
  if (!endA) endA = a.position;
  if (!endB) endB = desc.bodyB ? b.position : *endA;

  const auto local = [dimension](const Pose& body, Vec3 point) {
    const Quat back = inverse(body.rotation);
    return flatPose({back * (point - body.position), back}, dimension);
  };
  return {local(a, *endA), local(b, *endB)};
}

// Returns the shortest turn from one unit vector to another. `across` is the axis if they are
// opposed.
Quat shortestTurn(Vec3 from, Vec3 to, Vec3 across) {
  const Vec3 halfway = normalized(from + to);
  if (halfway == Vec3{}) return {across.x, across.y, across.z, 0};
  const Vec3 axis = cross(from, halfway);
  return normalized(Quat{axis.x, axis.y, axis.z, dot(from, halfway)});
}

Limits scaled(Limits range, float factor, float most) {
  const float first = std::clamp(range.min * factor, -most, most);
  const float second = std::clamp(range.max * factor, -most, most);
  return {std::min(first, second), std::max(first, second)};
}

// Puts one kind's values into the spec. Each returns the turn of the frames that makes the kind's
// axis the one that solvers expect.
struct KindConverter {
  static constexpr Vec3 kX{1, 0, 0}, kZ{0, 0, 1};

  Quat operator()(FixedJoint /*fixed*/) const { return {}; }

  Quat operator()(const HingeJoint& hinge) const {
    // A frame cannot be turned over in 2D, so a hinge about -Z counts backwards instead.
    const bool planar = world.dimension == Dimension::Two;
    spec.toSolver = planar && hinge.axis.z < 0 ? -1 : 1;
    convertFreeAxis({hinge.limits, hinge.motor}, world.si.torque);
    spec.countsTurns = !hinge.limits || hasWideLimits(spec);
    return planar ? Quat{} : shortestTurn(kZ, normalized(hinge.axis), kX);
  }

  Quat operator()(const SliderJoint& slider) const {
    convertFreeAxis({slider.limits, slider.motor}, world.si.force);
    return shortestTurn(kX, normalized(flatLinear(slider.axis, world.dimension)), kZ);
  }

  Quat operator()(RopeJoint rope) const {
    spec.solver.length = rope.maxLength * world.si.length;
    spec.rigid = false;
    return {};
  }

  Quat operator()(SpringJoint spring) const {
    spec.solver.length = spring.restLength * world.si.length;
    spec.solver.stiffness = spring.stiffness * world.si.mass;
    spec.solver.damping = spring.damping * world.si.mass;
    spec.rigid = false;
    return {};
  }

  Quat operator()(const SphericalJoint& ball) const {
    spec.solver.coneHalfAngle = ball.coneHalfAngle;
    if (ball.twist) spec.solver.limits = scaled(*ball.twist, 1, kPi);
    return shortestTurn(kX, normalized(ball.axis), kZ);
  }

  Quat operator()(const GeneralJoint& general) const {
    spec.solver.general = makeShared<const SolverGeneralJoint>(simplified(general, world.si));
    spec.watched = hasDrive(*spec.solver.general);
    return {};
  }

  void convertFreeAxis(const FreeAxis& axis, float effortToSi) const {
    if (axis.limits) spec.solver.limits = scaled(*axis.limits, spec.toSolver, kMaxSize);
    spec.watched = axis.motor || hasWideLimits(spec);
    if (!axis.motor) return;
    spec.solver.motor = {axis.motor->targetVelocity * spec.toSolver,
                         std::min(axis.motor->maxEffort * effortToSi, kMaxEffort)};
    if (!axis.motor->targetPosition) return;
    const Limits range = spec.solver.limits.value_or(Limits{-kMaxSize, kMaxSize});
    spec.target = std::clamp(*axis.motor->targetPosition * spec.toSolver, range.min, range.max);
  }

  const World& world;
  JointSpec& spec;
};

}  // namespace

std::shared_ptr<const JointSpec> makeJointSpec(const World& world, const State& state,
                                               const JointDesc& desc, Checker& check) {
  if (!checkJoint(world, state, desc, check)) return nullptr;
  JointSpec spec{.desc = desc,
                 .solver = {.type = desc.kind.type(), .bodyA = desc.bodyA, .bodyB = desc.bodyB},
                 .toSolver = world.si.length};
  spec.desc.bodyA = spec.solver.bodyA;  // a description that is read back has ids, not handles
  spec.desc.bodyB = spec.solver.bodyB;
  if (!desc.frames) spec.desc.frames = framesFromAnchors(state, desc, world.dimension);
  spec.desc.anchor = spec.desc.anchorA = spec.desc.anchorB = std::nullopt;

  const Pose aligned{{}, visitHeld(desc.kind, KindConverter{world, spec})};
  const auto convert = [&](const Pose& frame) {
    return flatPose(toSolverPose(frame, world.dimension, world.si) * aligned, world.dimension);
  };
  spec.solver.frameA = convert(spec.desc.frames->onA);
  spec.solver.frameB = convert(spec.desc.frames->onB);
  spec.solver.collide = desc.collide || !desc.bodyB;
  spec.watched = spec.watched || spec.breakable();
  if (!desc.bodyB) {
    std::swap(spec.solver.bodyA, spec.solver.bodyB);
    std::swap(spec.solver.frameA, spec.solver.frameB);
  }
  return makeShared<const JointSpec>(std::move(spec));
}

}  // namespace keel::detail
