#include "box2d/joints.hpp"

#include <array>

#include "box2d/internals/joint_classes.hpp"
#include "box2d/locks.hpp"
#include "box2d/sleep.hpp"

namespace keel::box2d {
namespace {

// Makes the joint without its limits or motor. The slot is empty for an unsupported kind.
JointSlot makeJoint(const SolverJoint& record, b2Body& a, b2Body& b) {
  const auto fill = [&](auto def) {
    def.bodyA = &a;
    def.bodyB = &b;
    def.localAnchorA = toB2(record.frameA.position);
    def.localAnchorB = toB2(record.frameB.position);
    def.collideConnected = record.collide;
    def.userData.pointer = slotOf(record.id) + 1;
    if constexpr (requires { def.referenceAngle; })
      def.referenceAngle = record.frameA.rotation.angle() - record.frameB.rotation.angle();
    if constexpr (requires { def.localAxisA; })
      def.localAxisA = toB2(record.frameA.rotation * Vec3{1, 0, 0});
    return def;
  };
  const auto distance = [&](float maxLength) {
    return createAs<DistanceJoint, b2DistanceJoint>(fill(b2DistanceJointDef()), record, maxLength);
  };
  switch (record.type) {
    case JointType::Fixed: return createAs<Weld, b2WeldJoint>(fill(b2WeldJointDef()));
    case JointType::Hinge: return createAs<Hinge, b2RevoluteJoint>(fill(b2RevoluteJointDef()));
    case JointType::Slider: return createAs<Slider, b2PrismaticJoint>(fill(b2PrismaticJointDef()));
    case JointType::Rope: return distance(record.length);
    case JointType::Spring: return distance(DistanceJoint::kUnlimited);
    default: break;
  }
  return {};
}

// Calls `edit` with the joint as its own class, if it is a kind that has limits and a motor.
template <class Edit>
void editAxis(const JointSlot& slot, Edit edit) {
  switch (slot.type) {
    case JointType::Hinge: return edit(static_cast<b2RevoluteJoint&>(*slot.joint));
    case JointType::Slider: return edit(static_cast<b2PrismaticJoint&>(*slot.joint));
    default: return;
  }
}

void setMaxEffort(b2RevoluteJoint& hinge, float effort) { hinge.SetMaxMotorTorque(effort); }
void setMaxEffort(b2PrismaticJoint& slider, float effort) { slider.SetMaxMotorForce(effort); }

}  // namespace

EnumSet<JointType> supportedJoints() {
  return {JointType::Fixed, JointType::Hinge, JointType::Slider, JointType::Rope,
          JointType::Spring};
}

Result<> Joints::createJoint(const SolverJoint& record) {
  JointSlot slot = makeJoint(record, bodyOf(record.bodyA), bodyOf(record.bodyB));
  if (slot.joint == nullptr) return Error{ErrorCode::Unsupported, "Box2D has no such joint"};
  slot.id = record.id;
  slot.type = record.type;
  state_.joints.make(slotOf(record.id)) = slot;

  retuneJoint(record);
  setMotor(record.id, record.motor);
  stiffenPin(state_, *slot.joint->GetBodyA());
  stiffenPin(state_, *slot.joint->GetBodyB());
  if (!record.collide) markEdited(state_, *slot.joint->GetBodyB());  // its contacts need filtering
  return {};
}

void Joints::destroyJoint(JointId id) {
  b2Joint& joint = *state_.joints[slotOf(id)].joint;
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
  editAxis(state_.joints[slotOf(record.id)], [&](auto& joint) {
    joint.EnableLimit(record.limits.has_value());
    joint.SetLimits(limits.min, limits.max);
    undoWakes(joint);
  });
}

void Joints::setMotor(JointId id, std::optional<SolverMotor> motor) {
  const SolverMotor setting = motor.value_or(SolverMotor{});
  editAxis(state_.joints[slotOf(id)], [&](auto& joint) {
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

void Joints::recordReactions(float dt) {
  if (state_.world.GetJointCount() == 0) return;
  const auto note = [this, inverse = 1 / dt](b2Joint& joint) {
    if (slotOf(joint) == kUnlisted) return;
    JointSlot& slot = state_.joints[slotOf(joint)];
    slot.force = joint.GetReactionForce(inverse);
    slot.torque = joint.GetReactionTorque(inverse);
  };
  if (!state_.anyAsleep()) {
    for (b2Joint* joint = state_.world.GetJointList(); joint != nullptr; joint = joint->GetNext())
      note(*joint);
    return;
  }
  for (const std::uint32_t index : state_.awake) {
    b2Body& body = *state_.bodies[index].body;
    for (b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
      const bool leftToOther = edge->other == edge->joint->GetBodyB() && edge->other->IsAwake();
      if (!leftToOther) note(*edge->joint);
    }
  }
}

}  // namespace keel::box2d
