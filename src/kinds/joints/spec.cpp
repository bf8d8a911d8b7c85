#include "kinds/joints/spec.hpp"

#include <algorithm>
#include <cmath>

#include "core/access.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/general_joint.hpp"

namespace keel::detail {
namespace {

using namespace limits;

// A threshold or a cap, where infinity means none.
bool checkCap(Field field, float value, float toSi, Checker& check) {
  return value == kInfinity || check.number(field, value, nonNegative(kInfinity), toSi);
}

bool checkLimits(Field field, std::optional<Limits> range, float most, float toSi, Checker& check) {
  if (!range) return true;
  const Checker::Scope scope(check, field);
  return (range->min == -kInfinity || check.number("min", range->min, within(most), toSi)) &&
         (range->max == kInfinity || check.number("max", range->max, within(most), toSi)) &&
         (range->min <= range->max ||
          check.invalid("min", "is {}; it must be at most max, which is {}", range->min,
                        range->max));
}

bool checkFreeAxis(const FreeAxis& axis, float toSi, float effortToSi, Checker& check) {
  if (!checkLimits("limits", axis.limits, kMaxSize, toSi, check)) return false;
  if (!axis.motor) return true;
  const Checker::Scope scope(check, "motor");
  return check.number("targetVelocity", axis.motor->targetVelocity, within(kMaxSpeed), toSi) &&
         check.number("targetPosition", axis.motor->targetPosition, within(kMaxSize), toSi) &&
         checkCap("maxEffort", axis.motor->maxEffort, effortToSi, check);
}

bool checkGains(float stiffness, float damping, float toSi, Checker& check) {
  return check.number("stiffness", stiffness, nonNegative(kMaxEffort), toSi) &&
         check.number("damping", damping, nonNegative(kMaxEffort), toSi);
}

bool checkSoftness(std::optional<Softness> softness, const Measure& measure, Checker& check) {
  const Checker::Scope scope(check, "softness");
  return !softness || checkGains(softness->stiffness, softness->damping, measure.gain, check);
}

bool checkDrive(const Drive& drive, const Measure& measure, Checker& check) {
  const Checker::Scope scope(check, "drive");
  return check.enumerator("mode", drive.mode, DriveMode::Acceleration) &&
         check.number("targetPosition", drive.targetPosition, within(kMaxSize), measure.position) &&
         check.number("targetVelocity", drive.targetVelocity, within(kMaxSpeed),
                      measure.position) &&
         checkGains(drive.stiffness, drive.damping,
                    drive.mode == DriveMode::Force ? measure.gain : 1, check) &&
         checkCap("maxEffort", drive.maxEffort, measure.effort, check);
}

bool checkAxes(const char* field, const std::array<JointAxis, 3>& axes, const Measure& measure,
               Checker& check) {
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const Checker::Scope scope(check, {field, index});
    const JointAxis& axis = axes[index];
    if (!checkLimits("limits", axis.limits, measure.most, measure.position, check) ||
        !checkSoftness(axis.softness, measure, check) ||
        (axis.drive && !checkDrive(*axis.drive, measure, check))) {
      return false;
    }
  }
  return true;
}

bool checkRadial(const char* field, const std::optional<RadialLimit>& radial,
                 const Measure& measure, Checker& check) {
  if (!radial) return true;
  const Checker::Scope scope(check, field);
  return (!radial->axis || check.enumerator("axis", *radial->axis, Axis::Z)) &&
         checkLimits("limits", radial->limits, measure.most, measure.position, check) &&
         (radial->limits.max >= 0 ||
          check.invalid("limits.max", "is {}; it must be at least 0", radial->limits.max)) &&
         checkSoftness(radial->softness, measure, check);
}

struct KindChecker {
  bool operator()(FixedJoint /*fixed*/) const { return true; }
  bool operator()(const HingeJoint& hinge) const {
    return check.spinAxis("axis", hinge.axis) &&
           checkFreeAxis({hinge.limits, hinge.motor}, 1, si.torque, check);
  }
  bool operator()(const SliderJoint& slider) const {
    return check.direction("axis", slider.axis) &&
           checkFreeAxis({slider.limits, slider.motor}, si.length, si.force, check);
  }
  bool operator()(RopeJoint rope) const {
    return check.number("maxLength", rope.maxLength, positive(kMaxSize), si.length);
  }
  bool operator()(SpringJoint spring) const {
    return check.number("restLength", spring.restLength, nonNegative(kMaxSize), si.length) &&
           checkGains(spring.stiffness, spring.damping, si.mass, check);
  }
  bool operator()(const SphericalJoint& ball) const {
    if (check.planar()) return check.invalid({}, "is a SphericalJoint; a 2D world has only hinges");
    return check.direction("axis", ball.axis) &&
           check.number("coneHalfAngle", ball.coneHalfAngle, nonNegative(kPi)) &&
           checkLimits("twist", ball.twist, kPi, 1, check);
  }
  bool operator()(const GeneralJoint& general) const {
    if (check.planar()) return check.invalid({}, "is a GeneralJoint; it needs a 3D world");
    return checkAxes("linear", general.linear, linearMeasure(si), check) &&
           checkAxes("angular", general.angular, angularMeasure(si), check) &&
           checkRadial("distance", general.distance, linearMeasure(si), check) &&
           checkRadial("swing", general.swing, angularMeasure(si), check);
  }

  const SiFactors& si;
  Checker& check;
};

bool checkKind(const World& world, const JointKind& kind, Checker& check) {
  const Checker::Scope scope(check, "kind");
  return visitKind(kind, KindChecker{world.si, check}) &&
         checkDeclared(world,
                       world.joints != nullptr && world.capabilities.joints.contains(kind.type()),
                       {}, toString(kind.type()), check);
}

bool checkBodies(const State& state, const JointDesc& desc, Checker& check) {
  return require(state.bodies, desc.bodyA, check, "bodyA") != nullptr &&
         (!desc.bodyB || require(state.bodies, desc.bodyB, check, "bodyB") != nullptr) &&
         (desc.bodyA != desc.bodyB ||
          check.invalid("bodyB", "is bodyA; it must be another body, or null"));
}

bool checkEnds(const JointDesc& desc, float toSi, Checker& check) {
  if (desc.frames) {
    if (desc.anchor || desc.anchorA || desc.anchorB) {
      return check.invalid("frames",
                           "is set, and so is an anchor; a joint must have one or the other");
    }
    // An anchor and its body may be at opposite ends of the world.
    constexpr float kFarthest = 4 * kMaxCoordinate;
    return check.pose("frames.onA", desc.frames->onA, kFarthest, toSi) &&
           check.pose("frames.onB", desc.frames->onB, kFarthest, toSi);
  }
  const auto checkAnchor = [&](const char* field, std::optional<Vec3> anchor) {
    return !anchor || check.linear(field, *anchor, kMaxCoordinate, toSi);
  };
  return checkAnchor("anchor", desc.anchor) && checkAnchor("anchorA", desc.anchorA) &&
         checkAnchor("anchorB", desc.anchorB);
}

bool checkThresholds(const World& world, const JointDesc& desc, Checker& check) {
  const bool canMeasure = world.capabilities.features.contains(Feature::JointReactions);
  return checkCap("breakForce", desc.breakForce, world.si.force, check) &&
         checkCap("breakTorque", desc.breakTorque, world.si.torque, check) &&
         checkDeclared(world, canMeasure || desc.breakForce == kInfinity, "breakForce", "set",
                       check) &&
         checkDeclared(world, canMeasure || desc.breakTorque == kInfinity, "breakTorque", "set",
                       check);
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

// The shortest turn from one unit vector to another. `across` is the axis if they are opposed.
Quat turnBetween(Vec3 from, Vec3 to, Vec3 across) {
  const Vec3 halfway = normalized(from + to);
  if (halfway == Vec3{}) return {across.x, across.y, across.z, 0};
  const Vec3 axis = cross(from, halfway);
  return normalized(Quat{axis.x, axis.y, axis.z, dot(from, halfway)});
}

// Turns the frames so that the kind's axis is the one that solvers expect.
Quat alignment(const JointKind& kind, Dimension dimension) {
  constexpr Vec3 kX{1, 0, 0};
  constexpr Vec3 kZ{0, 0, 1};
  if (const auto* hinge = kind.as<HingeJoint>()) {
    return dimension == Dimension::Two ? Quat{} : turnBetween(kZ, normalized(hinge->axis), kX);
  }
  if (const auto* slider = kind.as<SliderJoint>()) {
    return turnBetween(kX, normalized(flatLinear(slider->axis, dimension)), kZ);
  }
  if (const auto* ball = kind.as<SphericalJoint>())
    return turnBetween(kX, normalized(ball->axis), kZ);
  return {};
}

Limits scaled(Limits range, float factor, float most) {
  const float first = std::clamp(range.min * factor, -most, most);
  const float second = std::clamp(range.max * factor, -most, most);
  return {std::min(first, second), std::max(first, second)};
}

void convertFreeAxis(const World& world, JointSpec& spec) {
  const FreeAxis axis = freeAxisOf(spec.desc.kind);
  if (axis.limits) spec.solver.limits = scaled(*axis.limits, spec.toSolver, kMaxSize);
  if (!axis.motor) return;
  const float effortToSi = spec.solver.type == JointType::Hinge ? world.si.torque : world.si.force;
  spec.solver.motor = {axis.motor->targetVelocity * spec.toSolver,
                       std::min(axis.motor->maxEffort * effortToSi, kMaxEffort)};
  if (!axis.motor->targetPosition) return;
  const Limits range = spec.solver.limits.value_or(Limits{-kMaxSize, kMaxSize});
  spec.target = std::clamp(*axis.motor->targetPosition * spec.toSolver, range.min, range.max);
}

void convertKind(const World& world, JointSpec& spec) {
  const JointKind& kind = spec.desc.kind;
  SolverJoint& solver = spec.solver;
  spec.toSolver = world.si.length;
  if (const auto* hinge = kind.as<HingeJoint>()) {
    // A frame cannot be turned over in 2D, so a hinge about -Z counts backwards instead.
    spec.toSolver = world.dimension == Dimension::Two && hinge->axis.z < 0 ? -1 : 1;
  } else if (const auto* rope = kind.as<RopeJoint>()) {
    solver.length = rope->maxLength * world.si.length;
  } else if (const auto* spring = kind.as<SpringJoint>()) {
    solver.length = spring->restLength * world.si.length;
    solver.stiffness = spring->stiffness * world.si.mass;
    solver.damping = spring->damping * world.si.mass;
  } else if (const auto* ball = kind.as<SphericalJoint>()) {
    solver.coneHalfAngle = ball->coneHalfAngle;
    if (ball->twist) solver.limits = scaled(*ball->twist, 1, kPi);
  } else if (const auto* general = kind.as<GeneralJoint>()) {
    solver.general = std::make_shared<const SolverGeneralJoint>(simplified(*general, world.si));
  }
  convertFreeAxis(world, spec);
}

}  // namespace

std::shared_ptr<const JointSpec> makeJointSpec(const World& world, const State& state,
                                               const JointDesc& desc, Checker& check) {
  if (!checkKind(world, desc.kind, check) || !checkBodies(state, desc, check) ||
      !checkEnds(desc, world.si.length, check) || !checkThresholds(world, desc, check)) {
    return nullptr;
  }
  JointSpec spec{.desc = desc};
  if (!desc.frames) spec.desc.frames = framesFromAnchors(state, desc, world.dimension);
  spec.desc.anchor = spec.desc.anchorA = spec.desc.anchorB = std::nullopt;

  const Pose aligned{{}, alignment(desc.kind, world.dimension)};
  const auto convert = [&](const Pose& frame) {
    return flatPose(toSolverPose(frame, world.dimension, world.si) * aligned, world.dimension);
  };
  spec.solver = {.type = desc.kind.type(),
                 .bodyA = desc.bodyA,
                 .bodyB = desc.bodyB,
                 .frameA = convert(spec.desc.frames->onA),
                 .frameB = convert(spec.desc.frames->onB)};
  spec.solver.collide = desc.collide || !desc.bodyB;
  if (!desc.bodyB) {
    std::swap(spec.solver.bodyA, spec.solver.bodyB);
    std::swap(spec.solver.frameA, spec.solver.frameB);
  }
  convertKind(world, spec);
  return std::make_shared<const JointSpec>(std::move(spec));
}

}  // namespace keel::detail
