#include "box2d3/state.hpp"
#include "keel/box2d3_native.hpp"
#include "keel/world.hpp"

namespace keel::box2d3_native {

b2WorldId world(const PhysicsWorld& owner) {
  const auto* state = box2d3::stateOf(owner.adapter());
  return state != nullptr ? state->world.id() : b2WorldId{};
}

b2BodyId body(const PhysicsWorld& owner, BodyId id) {
  const auto* state = box2d3::stateOf(owner.adapter());
  const auto* slot = state != nullptr ? state->bodies.find(id) : nullptr;
  return slot != nullptr ? slot->body : b2BodyId{};
}

std::vector<b2ShapeId> shapes(const PhysicsWorld& owner, ColliderId id) {
  std::vector<b2ShapeId> found;
  const auto* state = box2d3::stateOf(owner.adapter());
  if (const auto* slot = state != nullptr ? state->colliders.find(id) : nullptr)
    state->forEachPiece(*slot, [&found](b2ShapeId shape) { found.push_back(shape); });
  return found;
}

b2JointId joint(const PhysicsWorld& owner, JointId id) {
  const auto* state = box2d3::stateOf(owner.adapter());
  const auto* slot = state != nullptr ? state->joints.find(id) : nullptr;
  return slot != nullptr ? slot->joint : b2JointId{};
}

}  // namespace keel::box2d3_native
