#include "joints.hpp"

#include <array>
#include <cmath>

#include "joint_types.hpp"
#include "locks.hpp"
#include "sleep.hpp"

namespace keel::box2d {
namespace {

// Calls `edit` on a hinge or a slider, as its own type.
template <class Edit>
void editAxis(b2Joint& joint, Edit edit) {
  if (joint.GetType() == e_revoluteJoint) edit(static_cast<b2RevoluteJoint&>(joint));
  if (joint.GetType() == e_prismaticJoint) edit(static_cast<b2PrismaticJoint&>(joint));
}

void setMaxEffort(b2RevoluteJoint& hinge, float effort) { hinge.SetMaxMotorTorque(effort); }
void setMaxEffort(b2PrismaticJoint& slider, float effort) { slider.SetMaxMotorForce(effort); }

}  // namespace

Result<> Joints::createJoint(const SolverJoint& record) {
  b2Joint& joint = makeJoint(record, bodyOf(record.bodyA), bodyOf(record.bodyB));
  joint.GetUserData().pointer = slotOf(record.id) + 1;
  slotFor(state_.joints, record.id) = {.joint = &joint, .id = record.id};

  retuneJoint(record);
  setMotor(record.id, record.motor);
  stiffenPin(state_, *joint.GetBodyA());
  stiffenPin(state_, *joint.GetBodyB());
  return {};
}

void Joints::destroyJoint(JointId id) {
  b2Joint& joint = jointOf(id);
  const std::array<b2Body*, 2> bodies{joint.GetBodyA(), joint.GetBodyB()};
  state_.world.DestroyJoint(&joint);
  state_.joints[slotOf(id)] = {};
  for (b2Body* body : bodies) {
    undoWake(state_, *body);
    stiffenPin(state_, *body);
  }
}

void Joints::retuneJoint(const SolverJoint& record) {
  Limits limits = record.limits.value_or(Limits{});
  if (record.type == JointType::Hinge) limits = planar::unwound(limits);
  editAxis(jointOf(record.id), [&](auto& joint) {
    joint.EnableLimit(record.limits.has_value());
    joint.SetLimits(limits.min, limits.max);
    undoWakes(joint);
  });
}

void Joints::setMotor(JointId id, std::optional<SolverMotor> motor) {
  const SolverMotor setting = motor.value_or(SolverMotor{});
  editAxis(jointOf(id), [&](auto& joint) {
    joint.EnableMotor(motor.has_value());
    joint.SetMotorSpeed(setting.velocity);
    setMaxEffort(joint, setting.maxEffort);
    undoWakes(joint);
  });
}

JointReaction Joints::reaction(JointId id) const {
  const JointSlot& slot = state_.joints[slotOf(id)];
  return {toVec3(slot.force), {0, 0, slot.torque}};
}

void Joints::undoWakes(b2Joint& joint) const {
  undoWake(state_, *joint.GetBodyA());
  undoWake(state_, *joint.GetBodyB());
}

void Joints::noteSolved(float dt) {
  if (state_.world.GetJointCount() == 0) return;
  const auto note = [inverse = 1 / dt](JointSlot& slot) {
    slot.force = slot.joint->GetReactionForce(inverse);
    slot.torque = slot.joint->GetReactionTorque(inverse);
  };
  if (!state_.anyAsleep()) {
    for (JointSlot& slot : state_.joints) {
      if (slot.joint != nullptr) note(slot);
    }
    return;
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t next = 0; next < state_.awake.size(); ++next) {
    b2Body& body = *state_.bodies[state_.awake[next]].body;
    for (b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
      b2Body& other = *edge->other;
      if (other.IsAwake() && !state_.bodies[slotOf(other)].awake()) wake(state_, other);

      b2Joint& joint = *edge->joint;
      const bool leftToOther = other.IsAwake() && &other == joint.GetBodyB();
      if (!leftToOther && slotOf(joint) != kUnlisted) note(state_.joints[slotOf(joint)]);
    }
  }
}

}  // namespace keel::box2d
