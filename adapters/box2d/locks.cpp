// A locked body has exactly one joint to `State::lockAnchor`, which sits at the origin. The joint's
// anchor on that side is the only record of where the body is held.
#include "locks.hpp"

#include "internals.hpp"

namespace keel::box2d {
namespace {

b2Joint* findLock(const State& state, b2Body& body) {
  for (const b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
    if (edge->other == state.lockAnchor) return edge->joint;
  }
  return nullptr;
}

template <class JointDef>
void createLock(State& state, b2Body& body, JointDef def) {
  def.bodyA = state.lockAnchor;
  def.bodyB = &body;
  def.localAnchorA = body.GetWorldCenter();
  def.localAnchorB = body.GetLocalCenter();
  def.collideConnected = true;  // spares Box2D a search for contacts to filter
  state.world.CreateJoint(&def);
}

}  // namespace

void anchorLocks(State& state, const BodySlot& slot) {
  if (!slot.lockX && !slot.lockY) return;
  b2Body& body = *slot.body;
  if (state.lockAnchor == nullptr) {
    const b2BodyDef def;
    state.lockAnchor = state.world.CreateBody(&def);
  }
  if (b2Joint* old = findLock(state, body)) {
    state.world.DestroyJoint(old);
    body.SetAwake(slot.awake());  // destroying a joint wakes its bodies
  }

  if (slot.lockX && slot.lockY) {
    createLock(state, body, b2RevoluteJointDef());
    makeImmovable(body);  // a joint alone gives way under a much heavier body
  } else {
    b2WheelJointDef rail;  // with no spring
    rail.localAxisA = slot.lockX ? b2Vec2(0, 1) : b2Vec2(1, 0);
    createLock(state, body, rail);
  }
}

void enforceLocks(const State& state, const BodySlot& slot) {
  b2Body& body = *slot.body;
  const auto onLockedAxes = [&slot](b2Vec2 locked, b2Vec2 free) {
    return b2Vec2(slot.lockX ? locked.x : free.x, slot.lockY ? locked.y : free.y);
  };
  body.SetLinearVelocity(onLockedAxes({0, 0}, body.GetLinearVelocity()));

  const b2Vec2 center = onLockedAxes(findLock(state, body)->GetAnchorA(), body.GetWorldCenter());
  if (center == body.GetWorldCenter()) return;
  body.SetTransform(center - body.GetWorldVector(body.GetLocalCenter()), body.GetAngle());
}

}  // namespace keel::box2d
