#include "jolt/joints/row_constraint.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "jolt/internals/body_internals.hpp"

namespace keel::jolt {
namespace {

JPH::Mat44 matrixOf(const Pose& frame) {
  return JPH::Mat44::sRotationTranslation(toJolt(frame.rotation), toJolt(frame.position));
}

}  // namespace

JPH::TwoBodyConstraint* RowConstraint::make(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  return new RowConstraint(joint, a, b);
}

// Jolt's base class reads only the fields that every kind of settings has.
RowConstraint::RowConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b)
    : TwoBodyConstraint(a, b, JPH::FixedConstraintSettings()), joint_(joint) {}

void RowConstraint::setGeneral(std::shared_ptr<const SolverGeneralJoint> general) {
  const auto before = jacobian::layoutOf(*joint_.general);
  const auto after = jacobian::layoutOf(*general);
  const auto kept = std::ranges::mismatch(before, after).in1 - before.begin();
  std::fill(impulses_.begin() + kept, impulses_.end(), 0.0F);
  joint_.general = std::move(general);
}

kit::PreparedRows RowConstraint::prepareRows() const {
  return kit::prepareRows(jacobian::rowsOf(joint_, poseOf(joint_, *this)), inverseMassOf(*mBody1),
                          inverseMassOf(*mBody2));
}

void RowConstraint::SetupVelocityConstraint(float dt) {
  rows_ = prepareRows();
  kit::prepareResponses(rows_, joint_, dt);
}

void RowConstraint::WarmStartVelocityConstraint(float ratio) {
  for (std::size_t i = 0; i < rows_.count; ++i) {
    impulses_[i] = rows_.items[i].mass > 0 ? impulses_[i] * ratio : 0;
    applyImpulse(*mBody1, *mBody2, rows_.items[i], impulses_[i]);
  }
}

bool RowConstraint::SolveVelocityConstraint(float dt) {
  bool pushed = false;
  for (std::size_t i = 0; i < rows_.count; ++i) {
    const kit::Row& row = rows_.items[i].row;
    const float rate =
        dot(row.linear, toKeel(mBody2->GetLinearVelocity() - mBody1->GetLinearVelocity())) +
        dot(row.angularB, toKeel(mBody2->GetAngularVelocity())) -
        dot(row.angularA, toKeel(mBody1->GetAngularVelocity()));
    const float total = kit::solveVelocity(rows_.items[i], impulses_[i], rate, motor_, dt);
    if (total == impulses_[i]) continue;
    applyImpulse(*mBody1, *mBody2, rows_.items[i], total - impulses_[i]);
    impulses_[i] = total;
    pushed = true;
  }
  return pushed;
}

bool RowConstraint::SolvePositionConstraint(float /*dt*/, float share) {
  bool moved = false;
  for (const kit::PreparedRow& row : prepareRows()) {
    const float amount = kit::solvePosition(row, joint_, share);
    if (amount == 0) continue;
    applyPseudoImpulse(*mBody1, *mBody2, row, amount);
    moved = true;
  }
  return moved;
}

JointReaction RowConstraint::impulse(const jacobian::JointPose& pose) const {
  Vec3 linear;
  Vec3 angular;
  for (std::size_t i = 0; i < rows_.count; ++i) {
    linear += rows_.items[i].row.linear * impulses_[i];
    angular += rows_.items[i].row.angularB * impulses_[i];
  }
  return {linear, angular - cross(pose.armB, linear)};
}

void RowConstraint::cancelStall() {
  float& motor = impulses_[jacobian::kMotorRow];
  const auto cancel = [&motor](float& limit, float sense) {
    if (motor * limit * sense >= 0) return;
    const float net = motor + limit * sense;
    const bool motorWins = std::abs(motor) > std::abs(limit);
    motor = motorWins ? net : 0;
    limit = motorWins ? 0 : net * sense;
  };
  cancel(impulses_[jacobian::kMotorRow + 1], 1);
  cancel(impulses_[jacobian::kMotorRow + 2], -1);
}

JPH::EConstraintSubType RowConstraint::GetSubType() const { return JPH::EConstraintSubType::User4; }

void RowConstraint::NotifyShapeChanged(const JPH::BodyID& body, JPH::Vec3Arg shift) {
  if (body == mBody1->GetID()) joint_.frameA.position = joint_.frameA.position - toKeel(shift);
  if (body == mBody2->GetID()) joint_.frameB.position = joint_.frameB.position - toKeel(shift);
}

void RowConstraint::ResetWarmStart() { impulses_ = {}; }

void RowConstraint::SaveState(JPH::StateRecorder& stream) const {
  TwoBodyConstraint::SaveState(stream);
  stream.Write(impulses_);
}

void RowConstraint::RestoreState(JPH::StateRecorder& stream) {
  TwoBodyConstraint::RestoreState(stream);
  stream.Read(impulses_);
}

JPH::Mat44 RowConstraint::GetConstraintToBody1Matrix() const { return matrixOf(joint_.frameA); }
JPH::Mat44 RowConstraint::GetConstraintToBody2Matrix() const { return matrixOf(joint_.frameB); }
JPH::Ref<JPH::ConstraintSettings> RowConstraint::GetConstraintSettings() const { return nullptr; }

}  // namespace keel::jolt
