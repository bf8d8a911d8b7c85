// Creates, edits and destroys Box2D 3's joints.
#pragma once

#include <optional>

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

  void makeRoom(const Capacity& capacity) { updated_.reserve(capacity.joints); }
  void shrinkToFit() { updated_.shrink_to_fit(); }

  void beginStep();

 private:
  b2BodyId bodyOf(BodyId id) const { return id ? state_.bodies[slotOf(id)].body : state_.ground; }
  void noteEdit(b2BodyId body);
  void clampMotorToLimits(const JointSlot& slot) const;
  void updateDistanceJoint(const JointSlot& slot) const;
  void applyMotor(JointSlot& slot);
  void setUpdated(JointSlot& slot, bool updated);

  State& state_;
  Sleep& sleep_;

  /// The joints whose settings in Box2D depend on where their bodies are: ropes, springs, and those
  /// with both a motor and limits.
  detail::Vector<JointId> updated_;
};

}  // namespace keel::box2d3
