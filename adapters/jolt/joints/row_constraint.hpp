// A constraint for the joints that Jolt's own get wrong, or cannot express.
//
// Each row is made independent of the holding rows before it, as the bodies' masses and axis locks
// see them (Gram-Schmidt). One pass then satisfies them all, and a row that the locks leave with
// nothing to do shows itself by vanishing. A stop acts before it is passed.
#pragma once

#include <memory>

#include "constraint.hpp"
#include "response.hpp"
#include "rows.hpp"

namespace keel::jolt {

class RowConstraint final : public JPH::TwoBodyConstraint {
 public:
  static constexpr JPH::EConstraintSubType kKind = JPH::EConstraintSubType::User4;

  static ConstraintRef make(const SolverJoint& joint, JPH::Body& a, JPH::Body& b);

  /// A motor with no effort is off.
  void setMotor(SolverMotor motor) { motor_ = motor; }

  /// Keeps the warm start of the rows that stay as they were.
  void setGeneral(std::shared_ptr<const SolverGeneralJoint> general);

  /// As `impulseOf`.
  JointReaction impulse(const Stance& stance) const;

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

  /// Null: Jolt has no settings that could make another.
  JPH::Ref<JPH::ConstraintSettings> GetConstraintSettings() const override;

#ifdef JPH_DEBUG_RENDERER
  void DrawConstraint(JPH::DebugRenderer* renderer) const override {
    DrawConstraintReferenceFrame(renderer);
  }
#endif

 private:
  /// A row, and what a unit of impulse along it does to the bodies.
  struct Lever {
    Row row;
    JPH::Vec3 moveA, turnA, moveB, turnB;
    float mass;           ///< 0 if the row has nothing to do.
    Response response{};  ///< Of a row that yields.
  };

  using Levers = JPH::StaticArray<Lever, Rows::Capacity>;

  RowConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b);

  Levers findLevers() const;
  void push(const Lever& lever, float impulse);

  SolverJoint joint_;
  SolverMotor motor_{};
  Levers levers_;
  WarmStart impulses_{};
};

}  // namespace keel::jolt
