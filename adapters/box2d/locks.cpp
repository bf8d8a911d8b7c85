// A lock is a joint to `State::ground`, which sits at the origin. The joint's anchor on that side
// is the only record of where the body is held.
#include "box2d/locks.hpp"

#include "box2d/internals/access.hpp"
#include "box2d/sleep.hpp"
#include "kit/planar/pins.hpp"

namespace keel::box2d {
namespace {

template <class JointDef>
b2Joint* createLock(State& state, b2Body& body, JointDef def) {
  def.bodyA = state.ground;
  def.bodyB = &body;
  def.localAnchorA = body.GetWorldCenter();
  def.localAnchorB = body.GetLocalCenter();
  def.collideConnected = true;  // spares Box2D a search for contacts to filter
  return state.world.CreateJoint(&def);
}

bool isPinned(const State& state, b2Body& body) {
  if (body.GetType() != b2_dynamicBody) return false;
  const BodySlot& slot = state.bodies[slotOf(body)];
  return slot.lockX && slot.lockY;
}

}  // namespace

void anchorLocks(State& state, BodySlot& slot) {
  if (!slot.lockX && !slot.lockY) return;
  b2Body& body = *slot.body;
  if (slot.lock != nullptr) {
    state.world.DestroyJoint(slot.lock);
    undoWake(state, body);
  }

  if (slot.lockX && slot.lockY) {
    slot.lock = createLock(state, body, b2RevoluteJointDef());
    stiffenPin(state, body);
  } else {
    b2WheelJointDef rail;  // a wheel joint with no spring leaves one axis and the spin free
    rail.localAxisA = slot.lockX ? b2Vec2(0, 1) : b2Vec2(1, 0);
    slot.lock = createLock(state, body, rail);
  }
}

void stiffenPin(const State& state, b2Body& body) {
  if (!isPinned(state, body)) return;
  bool immovable = true;
  for (b2JointEdge* edge = body.GetJointList(); edge != nullptr && immovable; edge = edge->next) {
    immovable = edge->joint == state.bodies[slotOf(body)].lock ||
                (edge->other->GetType() == b2_dynamicBody && !isPinned(state, *edge->other));
  }
  scaleInverseMass(body, immovable ? planar::inverseMassScaleOfPin(!body.IsFixedRotation()) : 1);
}

void enforceLocks(const BodySlot& slot) {
  b2Body& body = *slot.body;
  const auto onLockedAxes = [&slot](b2Vec2 locked, b2Vec2 free) {
    return b2Vec2(slot.lockX ? locked.x : free.x, slot.lockY ? locked.y : free.y);
  };
  body.SetLinearVelocity(onLockedAxes({0, 0}, body.GetLinearVelocity()));

  const b2Vec2 center = onLockedAxes(slot.lock->GetAnchorA(), body.GetWorldCenter());
  if (center == body.GetWorldCenter()) return;
  body.SetTransform(center - body.GetWorldVector(body.GetLocalCenter()), body.GetAngle());
}

}  // namespace keel::box2d
