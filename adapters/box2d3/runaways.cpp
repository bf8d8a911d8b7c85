#include "box2d3/runaways.hpp"

#include <algorithm>
#include <utility>

#include "box2d3/locks.hpp"

namespace keel::box2d3 {

void Runaways::beginStep() {
  // The impulses that a runaway body left in the warm start would throw it again.
  b2World_EnableWarmStarting(state_.world.id(), !std::exchange(anyPutBack_, false));
  std::erase_if(stabilized_, [this](BodyId id) {
    if (state_.bodies.find(id) == nullptr) return true;
    BodySlot& body = state_.bodies[slotOf(id)];
    if (body.stabilizingSteps == 0) return true;
    if (--body.stabilizingSteps > 0) return false;
    body.addedInertia = 0;
    applyMass(body);
    return true;
  });
}

void Runaways::putBack(BodySlot& body) {
  constexpr std::uint8_t kStabilizingSteps = 60;
  anyPutBack_ = true;
  b2Body_SetTransform(body.body, body.last.p, body.last.q);
  b2Body_SetLinearVelocity(body.body, {});
  b2Body_SetAngularVelocity(body.body, 0);

  for (const b2JointId joint : state_.jointsOf(body.body)) {
    const bool isA = b2Joint_GetBodyA(joint).index1 == body.body.index1;
    const b2Vec2 anchor = isA ? b2Joint_GetLocalAnchorA(joint) : b2Joint_GetLocalAnchorB(joint);
    const float arm = b2DistanceSquared(anchor, body.mass.center);
    body.addedInertia = std::max(body.addedInertia, body.mass.mass * arm);
  }
  applyMass(body);
  if (std::exchange(body.stabilizingSteps, kStabilizingSteps) == 0) stabilized_.push_back(body.id);
}

// A NaN reaches a kinematic body through its joints and contacts, though it has no mass to move.
void Runaways::advanceKinematic(BodySlot& body) const {
  body.last = {body.last.p + state_.dt * body.givenVelocity,
               b2IntegrateRotation(body.last.q, state_.dt * body.givenSpin)};
  b2Body_SetTransform(body.body, body.last.p, body.last.q);
  b2Body_SetLinearVelocity(body.body, body.givenVelocity);
  b2Body_SetAngularVelocity(body.body, body.givenSpin);
}

}  // namespace keel::box2d3
