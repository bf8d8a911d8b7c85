#include "jolt/joints/joints.hpp"

#include <algorithm>
#include <cmath>

#include "jolt/joints/row_constraint.hpp"

namespace keel::jolt {
namespace {

// Detects joints that cannot all be met. Such joints may push each other harder in every step,
// hidden by Jolt's clamp on speeds, and their warm starts keep that up.
bool hasRunAway(const Constraint& constraint, const JointReaction& impulse) {
  constexpr float kHarmless = 1e3F;           // N·s
  constexpr float kMaxVelocityChange = 1e9F;  // m/s
  const float squared = lengthSquared(impulse.force) + lengthSquared(impulse.torque);
  if (squared < kHarmless * kHarmless) return false;
  const auto inverseOf = [](const JPH::Body* body) {
    return body->IsDynamic() ? body->GetMotionProperties()->GetInverseMass() : 0;
  };
  const float inverseMass =
      std::max(inverseOf(constraint->GetBody1()), inverseOf(constraint->GetBody2()));
  const bool bounded = std::sqrt(squared) * inverseMass < kMaxVelocityChange;
  return !bounded;
}

}  // namespace

// Jolt's own centre of mass may round differently with each shape that a body has had, so the
// frames are taken from the one that the core gave.
Result<> Joints::createJoint(const SolverJoint& joint) {
  JPH::Body& a = joint.bodyA ? bodies_.body(joint.bodyA) : JPH::Body::sFixedToWorld;
  JPH::Body& b = bodies_.body(joint.bodyB);
  const Vec3 centerA = joint.bodyA ? bodies_.record(a).center : Vec3{};

  JointRecord& record = slotFor(records_, joint.id);
  record.joint = normalizeJoint(joint, centerA, bodies_.record(b).center);
  record.constraint = makeConstraint(record.joint, a, b);
  jolt::setMotor(record.constraint, joint.motor);

  // Jolt solves constraints of equal priority in an order that removals shuffle.
  record.constraint->SetConstraintPriority(static_cast<std::uint32_t>(serialOf(joint.id)));
  space_.system().AddConstraint(record.constraint.object);
  if (joint.bodyA) ++bodies_.record(a).joints;
  ++bodies_.record(b).joints;
  ++count_;
  return {};
}

void Joints::destroyJoint(JointId id) {
  JointRecord& record = records_[slotOf(id)];
  if (record.joint.bodyA) --bodies_.record(*record.constraint->GetBody1()).joints;
  --bodies_.record(*record.constraint->GetBody2()).joints;
  space_.system().RemoveConstraint(record.constraint.object);
  record = {};
  --count_;
}

void Joints::retuneJoint(const SolverJoint& joint) {
  if (joint.general) {
    JointRecord& record = records_[slotOf(joint.id)];
    record.joint.general = joint.general;
    record.constraint.as<RowConstraint>().setGeneral(joint.general);
    return;
  }

  // The frames follow the limits, and Jolt cannot move a constraint's frames.
  const JointRecord old = records_[slotOf(joint.id)];
  destroyJoint(joint.id);
  static_cast<void>(createJoint(joint));
  setMotor(joint.id, old.joint.motor);

  JointRecord& record = records_[slotOf(joint.id)];
  record.reaction = old.reaction;
  if (record.constraint.kind == old.constraint.kind) {
    setWarmStart(record.constraint, warmStartOf(old.constraint));
  }
}

void Joints::setMotor(JointId id, std::optional<SolverMotor> motor) {
  JointRecord& record = records_[slotOf(id)];
  record.joint.motor = motor;
  jolt::setMotor(record.constraint, motor);
}

void Joints::beginStep() {
  if (listSolving()) return;
  wakeAlongJoints();
  listSolving();
}

// Lists the joints that the step will solve. Returns false if one of those has a sleeping body.
bool Joints::listSolving() {
  solving_.clear();
  bool allAwake = true;
  for (const JointRecord& record : records_) {
    if (!record.joint.id || !record.constraint->IsActive()) continue;
    const JPH::TwoBodyConstraint& constraint = *record.constraint.object;
    allAwake = allAwake && !isAsleep(*constraint.GetBody1()) && !isAsleep(*constraint.GetBody2());
    solving_.push_back({poseOf(record.joint, constraint), slotOf(record.joint.id)});
  }
  return allAwake;
}

void Joints::wakeAlongJoints() {
  links_.clear();
  for (const JointRecord& record : records_) {
    if (!record.joint.id || !record.constraint->GetEnabled()) continue;
    const auto link = [this](const JPH::Body& from, const JPH::Body& to) {
      if (!isAsleep(to)) return;
      if (from.IsActive()) toWake_.push_back(to.GetID());
      if (isAsleep(from)) links_.emplace_back(from.GetID(), to.GetID());
    };
    link(*record.constraint->GetBody1(), *record.constraint->GetBody2());
    link(*record.constraint->GetBody2(), *record.constraint->GetBody1());
  }
  std::sort(links_.begin(), links_.end());

  while (!toWake_.empty()) {
    const JPH::BodyID id = toWake_.back();
    toWake_.pop_back();
    if (space_.body(id.GetIndex()).IsActive()) continue;
    space_.bodyInterface().ActivateBody(id);
    auto next = std::lower_bound(links_.begin(), links_.end(), std::pair(id, JPH::BodyID(0)));
    for (; next != links_.end() && next->first == id; ++next) toWake_.push_back(next->second);
  }
}

void Joints::saveWarmStarts() {
  warmStarts_.clear();
  for (const Solving& each : solving_)
    warmStarts_.push_back(warmStartOf(records_[each.slot].constraint));
}

void Joints::undoStep() {
  for (std::size_t i = 0; i < solving_.size(); ++i)
    setWarmStart(records_[solving_[i].slot].constraint, warmStarts_[i]);
}

void Joints::endStep(float dt) {
  for (const Solving& each : solving_) {
    JointRecord& record = records_[each.slot];
    const JointReaction impulse = impulseOf(record.constraint, each.pose);
    record.reaction = {impulse.force / dt, impulse.torque / dt};
    if (record.joint.motor && record.joint.limits)
      record.constraint.as<RowConstraint>().cancelStall();
    if (hasRunAway(record.constraint, impulse)) forgetImpulses(record.constraint);
  }
}

}  // namespace keel::jolt
