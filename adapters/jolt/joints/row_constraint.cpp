#include "row_constraint.hpp"

#include <algorithm>
#include <utility>

#include "../convert.hpp"
#include "../mobility.hpp"
#include "general_rows.hpp"

namespace keel::jolt {
namespace {

using Rule = Row::Rule;

// The square of what is left of one side of a row, in the directions in which that body can move.
float reachOf(JPH::Vec3Arg direction, JPH::Vec3Arg freedom) {
  const JPH::Vec3 zero = JPH::Vec3::sZero();
  return JPH::Vec3::sSelect(zero, direction, JPH::Vec3::sGreater(freedom, zero)).LengthSq();
}

bool vanishes(const Row& row, const Mobility& a, const Mobility& b) {
  constexpr float kLeastReach = 1e-3F;  // a milliradian off square, or an arm of a millimetre
  return reachOf(row.linear, a.inverseMass + b.inverseMass) +
             reachOf(row.angularA, a.inverseInertia.GetDiagonal3()) +
             reachOf(row.angularB, b.inverseInertia.GetDiagonal3()) <
         kLeastReach * kLeastReach;
}

JPH::Mat44 matrixOf(const Pose& frame) {
  return JPH::Mat44::sRotationTranslation(toJolt(frame.rotation), toJolt(frame.position));
}

}  // namespace

ConstraintRef RowConstraint::make(const SolverJoint& joint, JPH::Body& a, JPH::Body& b) {
  return new RowConstraint(joint, a, b);
}

// The base reads only what every kind of settings has.
RowConstraint::RowConstraint(const SolverJoint& joint, JPH::Body& a, JPH::Body& b)
    : TwoBodyConstraint(a, b, JPH::FixedConstraintSettings()), joint_(joint) {}

void RowConstraint::setGeneral(std::shared_ptr<const SolverGeneralJoint> general) {
  const Freedoms before = freedomsOf(*joint_.general);
  const Freedoms after = freedomsOf(*general);
  const auto kept = std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first -
                    before.begin();
  std::fill(impulses_.begin() + kept, impulses_.end(), 0.0F);
  joint_.general = std::move(general);
}

RowConstraint::Levers RowConstraint::findLevers() const {
  const auto coupling = [](const Row& row, const Lever& lever) {
    return row.linear.Dot(lever.moveA + lever.moveB) + row.angularA.Dot(lever.turnA) +
           row.angularB.Dot(lever.turnB);
  };
  const Mobility a = mobilityOf(*mBody1);
  const Mobility b = mobilityOf(*mBody2);

  Levers levers;
  for (Row row : rowsOf(joint_, stanceOf(joint_, *this))) {
    for (const Lever& earlier : levers) {
      if (earlier.row.rule != Rule::Hold) break;
      const float share = coupling(row, earlier) * earlier.mass;
      row.linear -= share * earlier.row.linear;
      row.angularA -= share * earlier.row.angularA;
      row.angularB -= share * earlier.row.angularB;
      row.value -= share * earlier.row.value;
    }
    Lever lever{row,
                a.inverseMass * row.linear,
                a.inverseInertia.Multiply3x3(row.angularA),
                b.inverseMass * row.linear,
                b.inverseInertia.Multiply3x3(row.angularB),
                0};
    const float give = coupling(row, lever);
    if (give > 0 && !vanishes(row, a, b)) lever.mass = 1 / give;
    levers.push_back(lever);
  }
  return levers;
}

void RowConstraint::push(const Lever& lever, float impulse) {
  if (mBody1->IsDynamic()) {
    mBody1->GetMotionProperties()->SubLinearVelocityStep(lever.moveA * impulse);
    mBody1->GetMotionProperties()->SubAngularVelocityStep(lever.turnA * impulse);
  }
  if (mBody2->IsDynamic()) {
    mBody2->GetMotionProperties()->AddLinearVelocityStep(lever.moveB * impulse);
    mBody2->GetMotionProperties()->AddAngularVelocityStep(lever.turnB * impulse);
  }
}

void RowConstraint::SetupVelocityConstraint(float dt) {
  levers_ = findLevers();
  for (Lever& lever : levers_) {
    if (lever.row.rule != Rule::Yield || lever.mass == 0) continue;
    lever.response = {axisAt(*joint_.general, lever.row), lever.row.value, lever.mass, dt};
  }
}

void RowConstraint::WarmStartVelocityConstraint(float ratio) {
  for (JPH::uint i = 0; i < levers_.size(); ++i) {
    impulses_[i] = levers_[i].mass > 0 ? impulses_[i] * ratio : 0;
    push(levers_[i], impulses_[i]);
  }
}

bool RowConstraint::SolveVelocityConstraint(float dt) {
  bool pushed = false;
  for (JPH::uint i = 0; i < levers_.size(); ++i) {
    const Lever& lever = levers_[i];
    const Row& row = lever.row;
    const float rate = row.linear.Dot(mBody2->GetLinearVelocity() - mBody1->GetLinearVelocity()) +
                       row.angularB.Dot(mBody2->GetAngularVelocity()) -
                       row.angularA.Dot(mBody1->GetAngularVelocity());
    float total = impulses_[i] - rate * lever.mass;
    if (row.rule == Rule::Drive) {
      const float most = motor_.maxEffort * dt;
      total = std::clamp(total + motor_.velocity * lever.mass, -most, most);
    } else if (row.rule == Rule::Stop) {
      total = std::max(total - std::max(row.value, 0.0F) / dt * lever.mass, 0.0F);
    } else if (row.rule == Rule::Yield && lever.mass > 0) {
      total = lever.response.impulse(rate - impulses_[i] / lever.mass);
    }
    if (total == impulses_[i]) continue;
    push(lever, total - impulses_[i]);
    impulses_[i] = total;
    pushed = true;
  }
  return pushed;
}

bool RowConstraint::SolvePositionConstraint(float /*dt*/, float share) {
  // The rows hold only for small turns, and locks can leave a joint that no turn would close.
  constexpr float kMostTurn = 0.2F;
  bool moved = false;
  for (const Lever& lever : findLevers()) {
    const Row& row = lever.row;
    if (row.rule == Rule::Drive || (row.rule == Rule::Stop && row.value > 0)) continue;
    const float error = row.rule == Rule::Yield
                            ? pastHardLimits(axisAt(*joint_.general, row), row.value)
                            : row.value;
    float shove = -share * error * lever.mass;
    if (shove == 0) continue;
    const float turn = std::max((lever.turnA * shove).Length(), (lever.turnB * shove).Length());
    if (turn > kMostTurn) shove *= kMostTurn / turn;
    if (mBody1->IsDynamic()) {
      mBody1->SubPositionStep(lever.moveA * shove);
      mBody1->SubRotationStep(lever.turnA * shove);
    }
    if (mBody2->IsDynamic()) {
      mBody2->AddPositionStep(lever.moveB * shove);
      mBody2->AddRotationStep(lever.turnB * shove);
    }
    moved = true;
  }
  return moved;
}

JointReaction RowConstraint::impulse(const Stance& stance) const {
  JPH::Vec3 linear = JPH::Vec3::sZero();
  JPH::Vec3 angular = JPH::Vec3::sZero();
  for (JPH::uint i = 0; i < levers_.size(); ++i) {
    linear += levers_[i].row.linear * impulses_[i];
    angular += levers_[i].row.angularB * impulses_[i];
  }
  return {toKeel(linear), toKeel(angular - stance.armB.Cross(linear))};
}

JPH::EConstraintSubType RowConstraint::GetSubType() const { return kKind; }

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
