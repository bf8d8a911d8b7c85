// Creates, edits and destroys Box2D 3's joints.
#pragma once

#include <optional>
#include <vector>

#include "box2d3/sleep.hpp"
#include "box2d3/state.hpp"

namespace keel::box2d3 {

/// The kinds of joint that `Joints::createJoint` can make.
EnumSet<JointType> supportedJoints();

class Joints final : public SolverJointAccess {
 public:
  Joints(State& state, Sleep& sleep) : state_(state), sleep_(sleep) {}

  Result<> createJoint(const SolverJoint& record) override;
  void destroyJoint(JointId id) override;
  void retuneJoint(const SolverJoint& record) override;
  void setMotor(JointId id, std::optional<SolverMotor> motor) override;
  JointReaction reaction(JointId id) const override;

  void beginStep();

 private:
  /// A rope or a spring, whose settings in Box2D depend on where its bodies are.
  struct DistanceJoint {
    JointId id{};
    float length{}, stiffness{}, damping{};
  };

  b2BodyId bodyOf(BodyId id) const { return id ? state_.bodies[slotOf(id)].body : state_.ground; }
  void noteEdit(b2BodyId body);
  void clampMotorToLimits(const JointSlot& slot) const;
  void updateDistanceJoint(const DistanceJoint& record) const;

  State& state_;
  Sleep& sleep_;
  std::vector<DistanceJoint> distanceJoints_;  ///< Sorted by id.
  std::vector<JointId> limitedMotors_;         ///< The joints that have both a motor and limits.
};

}  // namespace keel::box2d3
