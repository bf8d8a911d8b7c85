#include "box2d3/joints.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "box2d3/locks.hpp"

namespace keel::box2d3 {
namespace {

constexpr float kMinLength = 0.005F;  // Box2D's least length for a distance joint, in metres

// Box2D solves a joint's angle apart from its anchor, so a small body on a long arm sags. A joint
// that holds the angle can have its anchor anywhere. This function returns the point, in the
// joint's frame, at which the two are independent.
b2Vec2 decoupledAnchor(b2BodyId a, b2Transform frameA, b2BodyId b, b2Transform frameB) {
  const auto freedom = [](b2BodyId body) {
    const float inertia = b2Body_GetRotationalInertia(body);
    return inertia > 0 ? 1 / inertia : 0;
  };
  const float sum = freedom(a) + freedom(b);
  if (sum == 0) return {};
  return b2Lerp(b2InvTransformPoint(frameA, b2Body_GetLocalCenterOfMass(a)),
                b2InvTransformPoint(frameB, b2Body_GetLocalCenterOfMass(b)), freedom(b) / sum);
}

// Makes the joint without its limits, motor or spring. The id is null for an unsupported kind.
b2JointId makeJoint(b2WorldId world, const SolverJoint& record, b2BodyId a, b2BodyId b,
                    JointSlot& slot) {
  const b2Transform frameA = toTransform(record.frameA);
  const b2Transform frameB = toTransform(record.frameB);
  const b2Vec2 decoupled = decoupledAnchor(a, frameA, b, frameB);
  slot.angle = b2RelativeAngle(frameA.q, frameB.q);
  const auto make = [&](auto create, auto def, b2Vec2 anchor) {
    slot.lever = b2RotateVector(frameB.q, anchor);
    def.bodyIdA = a;
    def.bodyIdB = b;
    def.localAnchorA = b2TransformPoint(frameA, anchor);
    def.localAnchorB = b2TransformPoint(frameB, anchor);
    def.collideConnected = record.collide;
    if constexpr (requires { def.referenceAngle; }) def.referenceAngle = slot.angle;
    if constexpr (requires { def.localAxisA; }) def.localAxisA = b2Rot_GetXAxis(frameA.q);
    return create(world, &def);
  };
  switch (record.type) {
    case JointType::Fixed: return make(b2CreateWeldJoint, b2DefaultWeldJointDef(), decoupled);
    case JointType::Hinge: return make(b2CreateRevoluteJoint, b2DefaultRevoluteJointDef(), {});
    case JointType::Slider:
      return make(b2CreatePrismaticJoint, b2DefaultPrismaticJointDef(), decoupled);
    case JointType::Rope:
    case JointType::Spring: {
      b2DistanceJointDef def = b2DefaultDistanceJointDef();
      def.length = def.maxLength = fromMetres(std::max(record.length, kMinLength));
      def.enableSpring = true;  // with no stiffness yet; without a spring it would be a rod
      slot.isDistance = true;
      return make(b2CreateDistanceJoint, def, {});
    }
    default: break;
  }
  return {};
}

/// Box2D's calls for a kind of joint that has limits and a motor.
struct AxisCalls {
  void (*enableLimit)(b2JointId, bool), (*enableMotor)(b2JointId, bool);
  void (*setLimits)(b2JointId, float, float);
  void (*setSpeed)(b2JointId, float), (*setMaxEffort)(b2JointId, float);
  float (*position)(b2JointId), (*lowerLimit)(b2JointId), (*upperLimit)(b2JointId);
};

// Returns null for a kind that has neither limits nor a motor.
const AxisCalls* axisCallsOf(JointType type) {
  static const AxisCalls hinge{b2RevoluteJoint_EnableLimit,       b2RevoluteJoint_EnableMotor,
                               b2RevoluteJoint_SetLimits,         b2RevoluteJoint_SetMotorSpeed,
                               b2RevoluteJoint_SetMaxMotorTorque, b2RevoluteJoint_GetAngle,
                               b2RevoluteJoint_GetLowerLimit,     b2RevoluteJoint_GetUpperLimit};
  static const AxisCalls slider{b2PrismaticJoint_EnableLimit,      b2PrismaticJoint_EnableMotor,
                                b2PrismaticJoint_SetLimits,        b2PrismaticJoint_SetMotorSpeed,
                                b2PrismaticJoint_SetMaxMotorForce, b2PrismaticJoint_GetTranslation,
                                b2PrismaticJoint_GetLowerLimit,    b2PrismaticJoint_GetUpperLimit};
  switch (type) {
    case JointType::Hinge: return &hinge;
    case JointType::Slider: return &slider;
    default: break;
  }
  return nullptr;
}

/// One end of a rope or a spring, in world space.
struct Anchor {
  Anchor(b2BodyId owner, b2Vec2 anchor)
      : body(owner),
        point(b2Body_GetWorldPoint(owner, anchor)),
        velocity(b2Body_GetWorldPointVelocity(owner, point)) {}

  float inverseMassAlong(b2Vec2 axis) const {
    return inverseMassAt(body, b2Cross(point - b2Body_GetWorldCenterOfMass(body), axis));
  }

  b2BodyId body;
  b2Vec2 point, velocity;
};

}  // namespace

EnumSet<JointType> supportedJoints() {
  return {JointType::Fixed, JointType::Hinge, JointType::Slider, JointType::Rope,
          JointType::Spring};
}

Result<> Joints::createJoint(const SolverJoint& record) {
  const bool bIsDynamic = state_.bodies[slotOf(record.bodyB)].type == b2_dynamicBody;
  JointSlot& slot = state_.joints.make(slotOf(record.id));
  slot = {.id = record.id,
          .type = record.type,
          .dynamicBody = slotOf(bIsDynamic ? record.bodyB : record.bodyA),
          .length = fromMetres(record.length),
          .stiffness = record.stiffness,
          .damping = record.damping};
  const b2BodyId a = bodyOf(record.bodyA);
  const b2BodyId b = bodyOf(record.bodyB);
  // Box2D merges only islands that are awake, and would later write through one that it had freed.
  for (const b2BodyId body : {a, b}) b2Body_SetAwake(body, true);
  slot.joint = makeJoint(state_.world.id(), record, a, b, slot);
  noteEdit(a);
  noteEdit(b);
  if (slot.joint.index1 == 0) return Error{ErrorCode::Unsupported, "Box2D has no such joint"};

  retuneJoint(record);
  setMotor(record.id, record.motor);
  if (slot.isDistance) {
    updateDistanceJoint(slot);
    setUpdated(slot, true);
  }
  return {};
}

void Joints::destroyJoint(JointId id) {
  JointSlot& slot = state_.joints[slotOf(id)];
  setUpdated(slot, false);
  const b2JointId joint = std::exchange(slot, {}).joint;
  const std::array bodies{b2Joint_GetBodyA(joint), b2Joint_GetBodyB(joint)};
  b2DestroyJoint(joint);
  for (const b2BodyId body : bodies) noteEdit(body);
}

void Joints::setUpdated(JointSlot& slot, bool updated) {
  if (updated == (slot.updatedIndex != kUnlisted)) return;
  if (updated) {
    slot.updatedIndex = static_cast<std::uint32_t>(updated_.size());
    updated_.push_back(slot.id);
    return;
  }
  updated_[slot.updatedIndex] = updated_.back();
  state_.joints[slotOf(updated_.back())].updatedIndex = slot.updatedIndex;
  updated_.pop_back();
  slot.updatedIndex = kUnlisted;
}

void Joints::noteEdit(b2BodyId body) {
  if (b2Body_GetType(body) == b2_staticBody) return;
  BodySlot& slot = state_.bodies[toSlot(b2Body_GetUserData(body))];
  if (slot.lockX && slot.lockY) applyMass(slot);
  sleep_.noteEdit(slot);
}

void Joints::retuneJoint(const SolverJoint& record) {
  JointSlot& slot = state_.joints[slotOf(record.id)];
  const AxisCalls* axis = axisCallsOf(slot.type);
  if (axis == nullptr) return;
  Limits limits = record.limits.value_or(Limits{});
  if (slot.type == JointType::Hinge) {
    // Box2D's limits must lie within half a turn of the reference angle, so that is their middle.
    const auto [low, high] = planar::unwound(limits);
    b2Joint_SetReferenceAngle(slot.joint, b2UnwindAngle(slot.angle + (low + high) / 2));
    limits = {(low - high) / 2, (high - low) / 2};
  } else {
    limits = {fromMetres(limits.min), fromMetres(limits.max)};
  }
  slot.limited = record.limits.has_value();
  axis->enableLimit(slot.joint, slot.limited);
  axis->setLimits(slot.joint, limits.min, limits.max);
  applyMotor(slot);
}

void Joints::setMotor(JointId id, std::optional<SolverMotor> motor) {
  JointSlot& slot = state_.joints[slotOf(id)];
  if (axisCallsOf(slot.type) == nullptr) return;
  if (motor) {
    *motor = slot.type == JointType::Hinge
                 ? SolverMotor{motor->velocity, fromSquareMetres(motor->maxEffort)}
                 : SolverMotor{fromMetres(motor->velocity), fromMetres(motor->maxEffort)};
  }
  slot.motor = motor;
  applyMotor(slot);
}

void Joints::applyMotor(JointSlot& slot) {
  const AxisCalls& axis = *axisCallsOf(slot.type);
  setUpdated(slot, slot.motor && slot.limited);
  const SolverMotor setting = slot.motor.value_or(SolverMotor{});
  axis.enableMotor(slot.joint, slot.motor.has_value());
  axis.setSpeed(slot.joint, setting.velocity);
  axis.setMaxEffort(slot.joint, setting.maxEffort);
}

// Box2D divides a joint's impulse by the world's latest step, even if the joint slept through it.
JointReaction Joints::reaction(JointId id) const {
  const JointSlot& slot = state_.joints[slotOf(id)];
  const float solvedDt = state_.bodies[slot.dynamicBody].solvedDt;
  if (solvedDt == 0) return {};
  const float scale = state_.dt / solvedDt;
  const b2Vec2 force = scale * b2Joint_GetConstraintForce(slot.joint);
  const b2Vec2 lever = b2Body_GetWorldVector(b2Joint_GetBodyB(slot.joint), slot.lever);
  const float torque = scale * b2Joint_GetConstraintTorque(slot.joint) + b2Cross(lever, force);
  return {toVec3(force), {0, 0, toSquareMetres(torque)}};
}

// Box2D's limits are springs, which a strong motor would drive through. So the motor's speed is
// clamped to stop at the limit.
void Joints::clampMotorToLimits(const JointSlot& slot) const {
  constexpr float kRecovery = 0.2F;  // the share of an overshoot that one step takes back
  const AxisCalls& axis = *axisCallsOf(slot.type);
  const float low = axis.lowerLimit(slot.joint);
  const float high = axis.upperLimit(slot.joint);
  float position = axis.position(slot.joint);
  position -= (1 - kRecovery) * (position - std::clamp(position, low, high));
  axis.setSpeed(slot.joint, std::clamp(slot.motor->velocity, (low - position) / state_.dt,
                                       (high - position) / state_.dt));
}

void Joints::beginStep() {
  for (const JointId id : updated_) {
    const JointSlot& slot = state_.joints[slotOf(id)];
    if (!slot.isDistance) {
      clampMotorToLimits(slot);
    } else if (!state_.bodies[slot.dynamicBody].asleep) {
      updateDistanceJoint(slot);
    }
  }
}

void Joints::updateDistanceJoint(const JointSlot& slot) const {
  const b2JointId joint = slot.joint;
  const Anchor a(b2Joint_GetBodyA(joint), b2Joint_GetLocalAnchorA(joint));
  const Anchor b(b2Joint_GetBodyB(joint), b2Joint_GetLocalAnchorB(joint));
  float distance = 0;
  const b2Vec2 axis = b2GetLengthAndNormalize(&distance, b.point - a.point);

  if (slot.type == JointType::Rope) {
    // Box2D's least length would stop a body dead as it passed the anchor, so the limit is off
    // while the ends are close together and the rope is slack.
    const float reach =
        2 * (b2Length(b.velocity - a.velocity) * state_.dt + 2 * fromMetres(kMinLength));
    b2DistanceJoint_EnableLimit(joint, distance > reach || distance + reach > slot.length);
  } else if (slot.stiffness > 0 || slot.damping > 0) {
    // Box2D takes a spring's frequency, which depends on the effective mass along the spring. At a
    // frequency of 0 it would drop the damping.
    const double inverseMass = a.inverseMassAlong(axis) + b.inverseMassAlong(axis);
    const double rate = std::clamp(std::sqrt(slot.stiffness * inverseMass), 1e-5, 1e9);
    const double ratio = std::min(slot.damping * inverseMass / (2 * rate), 1e20);
    b2DistanceJoint_SetSpringHertz(joint, static_cast<float>(rate / planar::kTurn));
    b2DistanceJoint_SetSpringDampingRatio(joint, static_cast<float>(ratio));
  }
}

}  // namespace keel::box2d3
