// Turns a motor's target position into the speed that the solver is given. Solvers' own position
// motors are springs, which sag under load.
#include "kinds/joints/joints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "keel/limits.hpp"
#include "kinds/joints/position.hpp"

namespace keel::detail {
namespace {

// How a body resists the motor: by its mass, or by its inertia about the hinge.
struct Resistance {
  float own{};    // as if the hinge passed through its centre
  float whole{};  // with its arm
};

// `frame` is the joint's, in the body's frame.
Resistance resistanceOf(const MassProperties& mass, JointType type, const Pose& frame) {
  if (type == JointType::Slider) return {mass.mass, mass.mass};
  const Vec3 axis = frame.rotation * Vec3{0, 0, 1};
  const Vec3 principal = inverse(mass.axes) * axis;
  const float own = dot(times(principal, principal), mass.moments);
  return {own, own + mass.mass * lengthSquared(cross(mass.center - frame.position, axis))};
}

float inverseInertiaOf(const State& state, BodyId id, JointType type, const Pose& frame) {
  if (!id || !state.bodies[id].dynamic()) return 0;
  return 1 / resistanceOf(*state.bodies[id].mass, type, frame).whole;
}

// What hangs on one end of a joint: the bodies that its other joints hold, however indirectly.
class MotorLoad {
 public:
  MotorLoad(const State& state, const JointRecord& motor, BodyId end, const Pose& frame)
      : state_(state) {
    add(end);
    for (std::size_t next = 0; next < count_; ++next) {
      const BodyRecord& body = state.bodies[bodies_[next]];
      const Resistance part = resistanceOf(*body.mass, motor.spec->solver.type,
                                           inverse(state.motionOf(body).frame()) * frame);
      least_ = std::min(least_, part.own);
      total_ += part.whole;
      for (const JointId id : body.joints) {
        if (id != motor.id) follow(*state.joints[id].spec, body.id);
      }
    }
  }

  // Returns whether this is the end that gives way.
  bool isLighterThan(const MotorLoad& other) const {
    if (count_ == 0 || other.count_ == 0) return count_ > 0;
    return anchored_ != other.anchored_ ? other.anchored_ : total_ < other.total_;
  }

  // Returns roughly the share of the motor's error that one solver iteration passes on to the whole
  // load.
  float convergence() const { return count_ > 1 ? least_ / total_ : kInfinity; }

 private:
  void follow(const JointSpec& spec, BodyId from) {
    if (spec.rigid && holdsDynamicBody(state_, spec))
      add(spec.desc.bodyA == from ? spec.desc.bodyB : spec.desc.bodyA);
  }

  void add(BodyId id) {
    const std::span found = std::span(bodies_).first(count_);
    if (!id || !state_.bodies[id].dynamic()) {
      anchored_ = true;
    } else if (count_ < bodies_.size() && std::ranges::find(found, id) == found.end()) {
      bodies_[count_++] = id;
    }
  }

  const State& state_;
  std::array<BodyId, 16> bodies_{};  // the nearest are enough
  std::size_t count_{};
  float least_{kInfinity}, total_{};
  bool anchored_{};
};

// A solver passes a motor's speed along a chain of bodies only over several steps. Closing the gap
// faster than that would feed a swing, until the chain flew apart.
float shareOfGap(const World& world, const JointRecord& joint) {
  constexpr float kMostShare = 0.5F;
  constexpr float kLeastShare = 0.002F;
  constexpr float kMargin = 0.25F;
  const JointFrames frames = worldFrames(world.state, *joint.spec);
  const MotorLoad a(world.state, joint, joint.spec->solver.bodyA, frames.onA);
  const MotorLoad b(world.state, joint, joint.spec->solver.bodyB, frames.onA);
  const float perStep =
      (a.isLighterThan(b) ? a : b).convergence() * static_cast<float>(world.settings.iterations);
  return std::clamp(kMargin * perStep, kLeastShare, kMostShare);
}

float steer(const World& world, const JointRecord& joint, float gap, float dt) {
  constexpr float kMostPerStep = 0.2F;     // radians or metres; more and an arm leaves its hinge
  constexpr float kShareOfEffort = 0.25F;  // the rest is for loads that the core cannot see

  const SolverJoint& solver = joint.spec->solver;
  const float asked = std::abs(solver.motor->velocity);
  const float yield = inverseInertiaOf(world.state, solver.bodyA, solver.type, solver.frameA) +
                      inverseInertiaOf(world.state, solver.bodyB, solver.type, solver.frameB);
  const double braking = static_cast<double>(solver.motor->maxEffort) * kShareOfEffort * yield;
  const double stoppable = std::sqrt(2 * braking * std::abs(gap));
  const float speed = std::min({std::abs(gap) * shareOfGap(world, joint) / dt,
                                asked > 0 ? asked : kMostPerStep / dt, limits::kMaxSpeed});
  return std::copysign(static_cast<float>(std::min<double>(speed, stoppable)), gap);
}

}  // namespace

SolverMotor motorOf(const World& world, const JointRecord& joint) {
  SolverMotor motor = joint.spec->solver.motor.value_or(SolverMotor{});
  if (const std::optional<float> target = joint.spec->target)
    motor.velocity =
        steer(world, joint, *target - positionOf(world.state, joint), world.state.lastDt);
  return motor;
}

}  // namespace keel::detail
