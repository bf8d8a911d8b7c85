// The rules of a joint's description, beyond the ranges in its table.
#include <cmath>

#include "core/access.hpp"
#include "core/step_limits.hpp"
#include "kinds/joints/spec.hpp"
#include "schema/check_rows.hpp"

namespace keel::detail {
namespace {

struct KindChecker {
  bool operator()(const auto& /*kind*/) const { return true; }
  bool operator()(const HingeJoint& hinge) const { return hasCore(hinge.motor); }
  bool operator()(const SliderJoint& slider) const { return hasCore(slider.motor); }

  bool operator()(const SphericalJoint& ball) const {
    return !ball.motor ||
           checkDeclared(world, canRetake(world), "kind.motor", "such a motor", check);
  }

  bool operator()(const WheelJoint& wheel) const {
    constexpr float kLeastSine = 0.1F;
    if (wheel.motor && (wheel.motor->targetPosition || wheel.motor->softness)) {
      return check.invalid(
          wheel.motor->softness ? "kind.motor.softness" : "kind.motor.targetPosition",
          "is set; a wheel's motor takes only a speed and an effort");
    }
    if (check.planar() && wheel.steering != 0)
      return check.invalid("kind.steering", "is {}; it must be 0 in a 2D world", wheel.steering);
    return length(cross(normalized(wheel.axis), normalized(wheel.axle))) >= kLeastSine ||
           check.invalid("kind.axle", "is {}; it must lie across the axis, which is {}",
                         show(wheel.axle), show(wheel.axis));
  }

  bool operator()(const DistanceJoint& rod) const {
    return !rod.limits || rod.limits->max >= 0 ||
           check.invalid("kind.limits.max", "is {}; it must be at least 0", rod.limits->max);
  }

  bool operator()(const GearJoint& gear) const {
    return hasTwoBodies() && (std::abs(gear.ratio) >= 1 / kMostRatio ||
                              check.invalid("kind.ratio", "is {}; it must be at least {:g} from 0",
                                            gear.ratio, 1 / kMostRatio));
  }

  bool operator()(const PulleyJoint& /*pulley*/) const { return hasTwoBodies(); }

  bool hasCore(const std::optional<Motor>& motor) const {
    return !motor || !motor->softness ||
           checkDeclared(world, canRetake(world), "kind.motor.softness", "a soft motor", check);
  }

  bool hasTwoBodies() const {
    return desc.bodyB ||
           check.invalid("bodyB", "is null; a {} needs two bodies", toString(desc.kind.type()));
  }

  const World& world;
  const JointDesc& desc;
  Checker& check;
};

}  // namespace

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
         checkFeatures(world, desc, check) && visitHeld(desc.kind, KindChecker{world, desc, check});
}

}  // namespace keel::detail
