#include "kinds/joints/spec.hpp"

#include <algorithm>

#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/joints.hpp"
#include "kinds/joints/position.hpp"
#include "math/up.hpp"
#include "schema/check_rows.hpp"

namespace keel::detail {
namespace {

using namespace limits;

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
    spec.needsCore = ball.motor.has_value();
    if (ball.twist) spec.solver.limits = scaled(*ball.twist, 1, kPi);
    return shortestTurn(kX, normalized(ball.axis), kZ);
  }

  Quat operator()(const GeneralJoint& general) const {
    spec.solver.general = makeShared<const SolverGeneralJoint>(simplified(general, world.si));
    spec.watched = hasDrive(*spec.solver.general);
    return {};
  }

  // The core's own kinds keep their authored frames.

  Quat operator()(const WheelJoint& wheel) const {
    convertFreeAxis({wheel.limits}, 1);
    return {};
  }

  Quat operator()(const DistanceJoint& rod) const {
    convertFreeAxis({rod.limits}, 1);
    spec.rigid = spec.solver.limits->max <= kShortestRod;
    return {};
  }

  Quat operator()(const GearJoint& /*gear*/) const { return {}; }
  Quat operator()(const TargetJoint& /*target*/) const { return loose(); }
  Quat operator()(const PulleyJoint& /*pulley*/) const { return loose(); }

  Quat loose() const {
    spec.rigid = false;
    return {};
  }

  void convertFreeAxis(const FreeAxis& axis, float effortToSi) const {
    if (axis.limits) spec.solver.limits = scaled(*axis.limits, spec.toSolver, kMaxSize);
    spec.watched = axis.motor || hasWideLimits(spec);
    spec.needsCore = axis.motor && axis.motor->softness;
    if (!axis.motor || spec.needsCore) return;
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
  placeJoint(state, world.dimension, spec.desc);
  if (spec.isCoreKind() && !checkRows(spec.desc, world.si, check))
    return nullptr;  // what was measured

  spec.aligned = visitHeld(spec.desc.kind, KindConverter{world, spec});
  const Pose aligned{{}, spec.aligned};
  const auto convert = [&](const Pose& frame) {
    return flatPose(toSolverPose(frame, world.dimension, world.si) * aligned, world.dimension);
  };
  spec.solver.frameA = convert(spec.desc.frames->onA);
  spec.solver.frameB = convert(spec.desc.frames->onB);
  spec.solver.collide = desc.collide || !desc.bodyB;
  spec.needsCore = spec.needsCore || spec.isCoreKind();
  spec.watched = spec.watched || spec.needsCore || spec.breakable();
  if (!desc.bodyB) {
    std::swap(spec.solver.bodyA, spec.solver.bodyB);
    std::swap(spec.solver.frameA, spec.solver.frameB);
  }
  return makeShared<const JointSpec>(std::move(spec));
}

}  // namespace keel::detail
