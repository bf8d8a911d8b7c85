// A lock is a joint to `State::ground`, whose anchor is the only record of where the body is held.
#include "box2d3/locks.hpp"

#include "kit/planar/pins.hpp"

namespace keel::box2d3 {
namespace {

template <class Def>
Def holding(Def def, const State& state, const BodySlot& slot) {
  def.bodyIdA = state.ground;
  def.bodyIdB = slot.body;
  def.collideConnected = true;  // spares Box2D a search for contacts to end
  return def;
}

b2JointId createLock(const State& state, const BodySlot& slot) {
  if (slot.lockX && slot.lockY) {
    const b2RevoluteJointDef pin = holding(b2DefaultRevoluteJointDef(), state, slot);
    return b2CreateRevoluteJoint(state.world.id(), &pin);
  }
  b2WheelJointDef rail = holding(b2DefaultWheelJointDef(), state, slot);
  rail.localAxisA = slot.lockX ? b2Vec2{0, 1} : b2Vec2{1, 0};
  rail.enableSpring = false;
  return b2CreateWheelJoint(state.world.id(), &rail);
}

// A joint alone gives way under a much heavier body, so a pinned body is also made all but
// immovable. That is left out while the body has other joints, whose equations could then have no
// solution.
bool isImmovable(const BodySlot& slot) {
  return slot.lockX && slot.lockY && b2Body_GetJointCount(slot.body) <= 1;
}

}  // namespace

void applyGravityScale(const BodySlot& slot) {
  b2Body_SetGravityScale(slot.body, isImmovable(slot) ? 0 : slot.gravityScale);
}

void applyMass(const BodySlot& slot) {
  if (slot.type != b2_dynamicBody) return;
  applyGravityScale(slot);
  const float scale = isImmovable(slot) ? planar::inverseMassScaleOfPin(!slot.lockTurn) : 1;
  b2Body_SetMassData(
      slot.body,
      {slot.frozen || scale == 0 ? 0 : slot.mass.mass / scale, slot.mass.center,
       slot.frozen || slot.lockTurn ? 0 : slot.mass.rotationalInertia + slot.addedInertia});
}

void anchorLocks(const State& state, BodySlot& slot) {
  if (!slot.lockX && !slot.lockY) return;
  if (slot.lock.index1 == 0) slot.lock = createLock(state, slot);
  b2Joint_SetLocalAnchorA(slot.lock, b2Body_GetWorldCenterOfMass(slot.body));
  b2Joint_SetLocalAnchorB(slot.lock, slot.mass.center);
}

void enforceLocks(const BodySlot& slot) {
  const b2Vec2 free{slot.lockX ? 0.0F : 1.0F, slot.lockY ? 0.0F : 1.0F};
  b2Body_SetLinearVelocity(slot.body, b2Mul(free, b2Body_GetLinearVelocity(slot.body)));

  const b2Vec2 held = b2Joint_GetLocalAnchorA(slot.lock);
  const b2Vec2 now = b2Body_GetWorldCenterOfMass(slot.body);
  const b2Vec2 center{slot.lockX ? held.x : now.x, slot.lockY ? held.y : now.y};
  if (center == now) return;
  const b2Rot turn = b2Body_GetRotation(slot.body);
  b2Body_SetTransform(slot.body, center - b2RotateVector(turn, slot.mass.center), turn);
}

}  // namespace keel::box2d3
