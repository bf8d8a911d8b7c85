// Creates, edits and destroys Box2D's joints.
#pragma once

#include <optional>

#include "box2d/common/state.hpp"

namespace keel::box2d {

/// The kinds of joint that `Joints::createJoint` can make.
EnumSet<JointType> supportedJoints();

class Joints final : public SolverJointAccess {
 public:
  explicit Joints(State& state) : state_(state) {}

  /// Records the joints' reactions after the solve.
  void recordReactions(float dt);

  Result<> createJoint(const SolverJoint& record) override;
  void destroyJoint(JointId id) override;
  void retuneJoint(const SolverJoint& record) override;
  void setMotor(JointId id, std::optional<SolverMotor> motor) override;
  JointReaction reaction(JointId id) const override;

 private:
  b2Body& bodyOf(BodyId id) const { return id ? *state_.bodies[slotOf(id)].body : *state_.ground; }
  void undoWakes(b2Joint& joint) const;

  State& state_;
};

}  // namespace keel::box2d
