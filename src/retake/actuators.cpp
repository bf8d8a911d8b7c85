#include "retake/actuators.hpp"

#include <algorithm>
#include <cmath>

#include "joint_rows/rows.hpp"
#include "kinds/joints/free_axis.hpp"
#include "kinds/joints/joints.hpp"

namespace keel::detail {
namespace {

constexpr std::array<Vec3, 3> kWorldAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

class ActuatorMaker {
 public:
  ActuatorMaker(const World& world, const JointSpec& spec, const jacobian::JointPose& pose,
                Burden burden, float seconds)
      : world_(world), spec_(spec), pose_(pose), burden_(burden), seconds_(seconds) {}

  Actuator softMotor(const Motor& motor, const jacobian::Row& row) const {
    const AxisMeasure si = spec_.solver.type == JointType::Hinge ? angularMeasure(world_.si)
                                                                 : linearMeasure(world_.si);
    const Limits range = spec_.solver.limits.value_or(Limits{-kInfinity, kInfinity});
    const float target =
        std::clamp(motor.targetPosition.value_or(0) * spec_.toSolver, range.min, range.max);
    const double stiffness = motor.targetPosition ? motor.softness->stiffness * si.gain : 0;
    return {{springRow(row, stiffness, motor.softness->damping * si.gain, target - row.value,
                       motor.targetVelocity * spec_.toSolver, seconds_)},
            1,
            motor.maxEffort * si.effort};
  }

  Actuator orientation(const SphericalMotor& motor) const {
    const Quat frame = pose_.frameA * inverse(spec_.aligned);
    const Vec3 gap =
        rotationBetween(pose_.frameB, frame * normalized(motor.targetRotation) * spec_.aligned);
    const float torque = world_.si.torque;
    const Vec3 velocity = frame * motor.targetVelocity;
    const Vec3 closing = normalized(gap) * closingSpeed(length(gap), motor.maxEffort * torque);
    return onEachAxis(motor.maxEffort * torque, [&](Vec3 axis) {
      const jacobian::Row row = jacobian::angularRow(axis, 0);
      if (!motor.softness) return SoftRow{row, dot(velocity + closing, axis)};
      return springRow(row, motor.softness->stiffness * torque, motor.softness->damping * torque,
                       dot(gap, axis), dot(velocity, axis), seconds_);
    });
  }

  Actuators wheel(const WheelJoint& joint) const {
    const Vec3 strut = pose_.frameA * normalized(joint.axis);
    const Vec3 axle = pose_.frameB * normalized(joint.axle);
    const jacobian::Row travel = jacobian::linearRow(pose_, strut);
    Actuators made{
        {{{tuned(travel, sprungMass(), joint.frequency, joint.dampingRatio, -travel.value)}, 1}}};

    // With camber, the axle and the strut are not at right angles. Each of these two rows measures
    // the turning about one of them, and is blind to that about the other.
    const auto about = [](Vec3 axis, Vec3 other) {
      const Vec3 across = axis - other * dot(axis, other);
      return jacobian::angularRow(across / std::max(lengthSquared(across), 0.01F), 0);
    };
    if (joint.motor) {
      made[1] = {{SoftRow{about(axle, strut), joint.motor->targetVelocity}},
                 1,
                 joint.motor->maxEffort * world_.si.torque};
    }
    const float steered = angleAbout(strut, pose_.frameA * normalized(joint.axle), axle);
    const float gap = jacobian::nearest(joint.steering - steered, 0);
    made[2] = {
        {SoftRow{about(strut, axle), std::copysign(closingSpeed(std::abs(gap), kInfinity), gap)}},
        1,
        kInfinity,
        true};
    return made;
  }

  Actuators grab(const TargetJoint& joint) const {
    const auto spring = [&](const jacobian::Row& row, float inertia, float stretch) {
      return tuned(row, inertia, joint.frequency, joint.dampingRatio, stretch);
    };
    Actuators made{onEachAxis(joint.maxForce * world_.si.force, [&](Vec3 axis) {
      return spring(jacobian::pointRow(pose_, axis), burden_.mass, -dot(pose_.gap, axis));
    })};
    if (!joint.holdsRotation) return made;
    const Vec3 gap = rotationBetween(pose_.frameB, pose_.frameA);
    made[1] = onEachAxis(kInfinity, [&](Vec3 axis) {
      return spring(jacobian::angularRow(axis, 0), burden_.moment, dot(gap, axis));
    });
    return made;
  }

 private:
  static Actuator onEachAxis(float maxEffort, const auto& rowFor) {
    Actuator made{.count = 3, .maxEffort = maxEffort};
    std::ranges::transform(kWorldAxes, made.rows.begin(), rowFor);
    return made;
  }

  SoftRow tuned(const jacobian::Row& row, double inertia, float frequency, float dampingRatio,
                float stretch) const {
    const double rate = 2 * kPi * frequency;
    return springRow(row, inertia * rate * rate, 2 * inertia * rate * dampingRatio, stretch, 0,
                     seconds_);
  }

  // Returns the speed at which a rigid motor closes an angle: one that it could stop from.
  float closingSpeed(float angle, float maxTorque) const {
    constexpr float kShareOfGap = 0.5F;
    constexpr float kTopSpeed = 12;
    constexpr float kShareOfEffort = 0.25F;  // the rest is for the load
    const float speed = std::min(kShareOfGap * angle / seconds_, kTopSpeed);
    if (maxTorque == kInfinity || burden_.moment == 0) return speed;
    return std::min(speed, std::sqrt(2 * kShareOfEffort * angle * maxTorque / burden_.moment));
  }

  // Returns this wheel's share of the chassis, or the wheel's own mass if that is more.
  float sprungMass() const {
    const State& state = world_.state;
    const auto massOf = [&state](BodyId body) {
      return body && state.bodies[body].dynamic() ? state.bodies[body].mass->mass : 0;
    };
    const BodyId chassis = spec_.solver.bodyA;
    if (massOf(chassis) == 0) return massOf(spec_.solver.bodyB);
    const auto wheels = std::ranges::count_if(state.bodies[chassis].joints, [&](JointId id) {
      const SolverJoint& joint = state.joints[id].spec->solver;
      return joint.type == JointType::Wheel && joint.bodyA == chassis;
    });
    return std::max(massOf(chassis) / static_cast<float>(wheels), massOf(spec_.solver.bodyB));
  }

  const World& world_;
  const JointSpec& spec_;
  const jacobian::JointPose& pose_;
  Burden burden_;
  float seconds_;
};

}  // namespace

SoftRow springRow(const jacobian::Row& row, double stiffness, double damping, float stretch,
                  float speed, float seconds) {
  const double drag = stiffness * seconds + damping;
  return {row, drag > 0 ? (stiffness * stretch + damping * speed) / drag : 0, drag * seconds};
}

Actuators actuatorsOf(const World& world, const JointSpec& spec, const jacobian::JointPose& pose,
                      const jacobian::Rows& rows, Burden burden, float seconds) {
  const ActuatorMaker make(world, spec, pose, burden, seconds);
  const JointKind& kind = spec.desc.kind;
  if (const auto* wheel = kind.as<WheelJoint>()) return make.wheel(*wheel);
  if (const auto* target = kind.as<TargetJoint>()) return make.grab(*target);
  if (const auto* ball = kind.as<SphericalJoint>()) return {make.orientation(*ball->motor)};
  if (const std::optional<Motor> motor = freeAxisOf(kind).motor)
    return {make.softMotor(*motor, rows.items[jacobian::kMotorRow])};
  return {};
}

}  // namespace keel::detail
