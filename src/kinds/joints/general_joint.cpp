// What the core works out for a GeneralJoint, so that no solver has to.
#include "kinds/joints/spec.hpp"

#include <algorithm>
#include <cmath>

#include "kinds/joints/position.hpp"

namespace keel::detail {
namespace {

using JointAxes = std::array<JointAxis, 3>;

// Converts limits to SI units. Returns a free axis if they would never push.
JointAxis limitsInSi(Limits range, std::optional<Softness> softness, const AxisMeasure& measure) {
  if (range == Limits{-kInfinity, kInfinity} || softness == Softness{}) return {};
  if (softness) softness = {softness->stiffness * measure.gain, softness->damping * measure.gain};
  return {Limits{range.min * measure.position, range.max * measure.position}, softness};
}

std::optional<Drive> driveInSi(const Drive& drive, const AxisMeasure& measure) {
  if (drive.maxEffort == 0 || (drive.stiffness == 0 && drive.damping == 0)) return std::nullopt;
  const float gain = drive.mode == DriveMode::Force ? measure.gain : 1;
  return Drive{drive.targetPosition * measure.position,
               drive.targetVelocity * measure.position,
               drive.stiffness * gain,
               drive.damping * gain,
               std::min(drive.maxEffort * measure.effort, limits::kMaxEffort),
               drive.mode};
}

JointAxes axesInSi(const JointAxes& axes, const AxisMeasure& measure) {
  JointAxes converted;
  std::ranges::transform(axes, converted.begin(), [&measure](const JointAxis& axis) {
    JointAxis each = axis.limits ? limitsInSi(*axis.limits, axis.softness, measure) : JointAxis{};
    if (axis.drive) each.drive = driveInSi(*axis.drive, measure);
    return each;
  });
  return converted;
}

void keepWithinATurn(JointAxis& axis) {
  if (!axis.limits) return;
  axis.limits = {std::max(axis.limits->min, -kPi), std::min(axis.limits->max, kPi)};
  if (axis.limits == Limits{-kPi, kPi}) axis = {.drive = axis.drive};
}

// At 0 a radial limit has no direction, so there it is put on the axes that it spans instead.
std::optional<RadialLimit> radialInSi(const RadialLimit& radial, const AxisMeasure& measure,
                                      JointAxes& axes) {
  Limits range = radial.limits;
  if (range.min <= 0) range.min = -kInfinity;
  if (range.max * measure.position >= measure.most) range.max = kInfinity;
  const JointAxis limit = limitsInSi(range, radial.softness, measure);
  if (!limit.limits) return std::nullopt;

  const JointAxis* leftOut = radial.axis ? &axes[static_cast<std::size_t>(*radial.axis)] : nullptr;
  const auto isTaken = [leftOut](const JointAxis& axis) { return &axis != leftOut && axis.limits; };
  if (range.max > 0 || (limit.softness && std::ranges::any_of(axes, isTaken))) {
    return RadialLimit{radial.axis, *limit.limits, limit.softness};
  }
  for (JointAxis& axis : axes) {
    if (&axis != leftOut) axis = {Limits{}, limit.softness, axis.drive};
  }
  return std::nullopt;
}

// Returns the axis that is looser than both of the others. If those two are held at 0, it may have
// limits too.
std::optional<Axis> spinAxisOf(const JointAxes& angular) {
  const auto tightness = [&angular](std::size_t index) {
    const JointAxis& axis = angular[index % 3];
    if (axis.limits != Limits{}) return axis.limits ? 1 : 0;
    return axis.softness ? 2 : 3;
  };
  for (std::size_t index = 0; index < angular.size(); ++index) {
    if (tightness(index) < std::min(tightness(index + 1), tightness(index + 2))) {
      return static_cast<Axis>(index);
    }
  }
  return std::nullopt;
}

bool anyIsDriving(const JointAxes& axes, Vec3 velocity) {
  constexpr float kStill = 1e-3F;  // m/s or rad/s
  const auto drives = [](const std::optional<Drive>& drive, float rate) {
    return drive && ((drive->damping > 0 && drive->targetVelocity != 0) ||
                     (drive->stiffness > 0 && std::abs(rate) > kStill));
  };
  return drives(axes[0].drive, velocity.x) || drives(axes[1].drive, velocity.y) ||
         drives(axes[2].drive, velocity.z);
}

}  // namespace

SolverGeneralJoint simplified(const GeneralJoint& joint, const SiFactors& si) {
  SolverGeneralJoint solver{axesInSi(joint.linear, linearMeasure(si)),
                            axesInSi(joint.angular, angularMeasure(si))};
  std::ranges::for_each(solver.angular, keepWithinATurn);
  if (joint.distance)
    solver.distance = radialInSi(*joint.distance, linearMeasure(si), solver.linear);
  if (joint.swing) solver.swing = radialInSi(*joint.swing, angularMeasure(si), solver.angular);
  for (JointAxes* axes : {&solver.linear, &solver.angular}) {
    for (JointAxis& axis : *axes) {
      if (axis.limits && axis.limits->min == axis.limits->max && !axis.softness) axis.drive.reset();
    }
  }
  solver.spinAxis = spinAxisOf(solver.angular);
  return solver;
}

bool hasDrive(const SolverGeneralJoint& joint) {
  const auto driven = [](const JointAxis& axis) { return axis.drive.has_value(); };
  return std::ranges::any_of(joint.linear, driven) || std::ranges::any_of(joint.angular, driven);
}

bool isDriving(const State& state, const JointSpec& spec) {
  const JointFrames frames = worldFrames(state, spec);
  Vec3 linear;
  Vec3 angular;
  const auto include = [&](BodyId id, float sign) {
    if (!id) return;
    const BodyRecord& body = state.bodies[id];
    const Motion& motion = state.motionOf(body);
    linear +=
        (motion.linear + cross(motion.angular, frames.onB.position - centerOf(body, motion))) *
        sign;
    angular += motion.angular * sign;
  };
  include(spec.solver.bodyA, -1);
  include(spec.solver.bodyB, 1);
  const Quat toFrame = inverse(frames.onA.rotation);
  return anyIsDriving(spec.solver.general->linear, toFrame * linear) ||
         anyIsDriving(spec.solver.general->angular, toFrame * angular);
}

}  // namespace keel::detail
