#include "jolt/joints/joints.hpp"

#include <algorithm>
#include <cmath>

#include "jolt/internals/resizing.hpp"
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

  JointRecord& record = records_.make(slotOf(joint.id));
  record.joint = normalizeJoint(joint, centerA, bodies_.record(b).center);
  record.constraint = makeConstraint(record.joint, a, b);
  jolt::setMotor(record.constraint, joint.motor);

  // Jolt solves constraints of equal priority in an order that removals shuffle.
  record.constraint->SetConstraintPriority(static_cast<std::uint32_t>(serialOf(joint.id)));
  JPH::Constraints& all = constraintListOf(space_.system());
  if (all.size() == all.capacity()) all.reserve(2 * all.size());  // Jolt 5.5 would add room for one
  space_.system().AddConstraint(record.constraint.object);
  attach(a, 2 * slotOf(joint.id));
  attach(b, 2 * slotOf(joint.id) + 1);
  ++count_;
  return {};
}

void Joints::destroyJoint(JointId id) {
  JointRecord& record = records_[slotOf(id)];
  detach(*record.constraint->GetBody1(), 2 * slotOf(id));
  detach(*record.constraint->GetBody2(), 2 * slotOf(id) + 1);
  space_.system().RemoveConstraint(record.constraint.object);
  record = {};
  --count_;
}

void Joints::attach(const JPH::Body& body, std::uint32_t end) {
  if (body.IsStatic()) return;
  std::uint32_t& first = bodies_.record(body).firstJointEnd;
  linkOf(end) = {.next = first};
  if (first != kEndOfList) linkOf(first).previous = end;
  first = end;
}

void Joints::detach(const JPH::Body& body, std::uint32_t end) {
  if (body.IsStatic()) return;
  const auto [previous, next] = linkOf(end);
  (previous != kEndOfList ? linkOf(previous).next : bodies_.record(body).firstJointEnd) = next;
  if (next != kEndOfList) linkOf(next).previous = previous;
}

const JointRecord* Joints::find(JointId id) const {
  const JointRecord* found = records_.find(slotOf(id));
  return id && found != nullptr && found->joint.id == id ? found : nullptr;
}

void Joints::makeRoom(std::size_t joints) {
  constraintListOf(space_.system()).reserve(joints);
  records_.reserve(joints);
  solving_.reserve(joints);
  warmStarts_.reserve(joints);
}

void Joints::shrinkToFit() {
  records_.shrinkToFit([](const JointRecord& each) { return static_cast<bool>(each.joint.id); });
  constraintListOf(space_.system()).shrink_to_fit();
  release(solving_, warmStarts_);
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
  solving_.clear();
  if (count_ == 0) return;

  // A body that is woken here joins the end of Jolt's list, so its own joints get their turn.
  for (std::size_t i = 0; i < space_.active().size(); ++i) {
    const JPH::Body& body = space_.body(space_.active()[i].GetIndex());
    for (auto end = bodies_.record(body).firstJointEnd; end != kEndOfList; end = linkOf(end).next) {
      const JointRecord& record = records_[end / 2];
      const JPH::TwoBodyConstraint& constraint = *record.constraint.object;
      if (!constraint.GetEnabled()) continue;
      const bool isB = end % 2 == 1;
      const JPH::Body& other = *(isB ? constraint.GetBody1() : constraint.GetBody2());
      if (isAsleep(other)) space_.bodyInterface().ActivateBody(other.GetID());

      // A joint between two awake bodies is listed from B.
      if ((isB || !other.IsActive()) && (body.IsDynamic() || other.IsDynamic()))
        solving_.push_back({poseOf(record.joint, constraint), end / 2});
    }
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
