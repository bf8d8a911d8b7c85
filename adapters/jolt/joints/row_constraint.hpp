// A Jolt constraint that runs the kit's row solver, for the joints that Jolt's own constraints get
// wrong or cannot express.
#pragma once

#include <memory>

#include "jolt/internals/warm_start.hpp"
#include "jolt/joints/constraint.hpp"
#include "kit/joints/row_solver.hpp"

namespace keel::jolt {

class RowConstraint final : public JPH::TwoBodyConstraint {
 public:
  static JPH::TwoBodyConstraint* make(const SolverJoint& joint, JPH::Body& a, JPH::Body& b);

  /// A motor with no effort is off.
  void setMotor(SolverMotor motor) { motor_ = motor; }

  /// Keeps the warm start of the rows that stay as they were.
  void setGeneral(std::shared_ptr<const SolverGeneralJoint> general);

  /// Returns the impulses that body B received, as `impulseOf` does.
  JointReaction impulse(const jacobian::JointPose& pose) const;

  /// Takes out of a hinge's or a slider's warm start the impulse that its motor and a limit spend
  /// on each other. That impulse would build up step by step, and take as long to undo.
  void cancelStall();

  JPH::EConstraintSubType GetSubType() const override;
  void NotifyShapeChanged(const JPH::BodyID& body, JPH::Vec3Arg shift) override;
  void ResetWarmStart() override;
  void SetupVelocityConstraint(float dt) override;
  void WarmStartVelocityConstraint(float ratio) override;
  bool SolveVelocityConstraint(float dt) override;
  bool SolvePositionConstraint(float dt, float share) override;
  void SaveState(JPH::StateRecorder& stream) const override;
  void RestoreState(JPH::StateRecorder& stream) override;
  JPH::Mat44 GetConstraintToBody1Matrix() const override;
  JPH::Mat44 GetConstraintToBody2Matrix() const override;

  /// Returns null: Jolt has no settings that could make such a constraint.
  JPH::Ref<JPH::ConstraintSettings> GetConstraintSettings() const override;

#ifdef JPH_DEBUG_RENDERER
  void DrawConstraint(JPH::DebugRenderer* renderer) const override {
    DrawConstraintReferenceFrame(renderer);
  }
#endif

 private:
  RowConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b);

  kit::PreparedRows prepareRows() const;

  SolverJoint joint_;
  SolverMotor motor_{};
  kit::PreparedRows rows_;
  WarmStart impulses_{};
};

}  // namespace keel::jolt
