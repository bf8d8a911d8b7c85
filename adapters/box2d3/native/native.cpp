#include "keel/box2d3_native.hpp"
#include "keel/world.hpp"
#include "state.hpp"

namespace keel::box2d3_native {
namespace {

const box2d3::State* stateOf(const PhysicsWorld& owner) {
  return static_cast<const box2d3::State*>(owner.adapter().native(box2d3::nativeKey()));
}

}  // namespace

b2WorldId world(const PhysicsWorld& owner) {
  const auto* state = stateOf(owner);
  return state != nullptr ? state->world.id() : b2WorldId{};
}

b2BodyId body(const PhysicsWorld& owner, BodyId id) {
  const auto* state = stateOf(owner);
  const auto* slot = state != nullptr ? planar::findSlot(state->bodies, id) : nullptr;
  return slot != nullptr ? slot->body : b2BodyId{};
}

std::vector<b2ShapeId> shapes(const PhysicsWorld& owner, ColliderId id) {
  std::vector<b2ShapeId> found;
  const auto* state = stateOf(owner);
  if (const auto* slot = state != nullptr ? planar::findSlot(state->colliders, id) : nullptr)
    state->forEachPiece(*slot, [&found](b2ShapeId shape) { found.push_back(shape); });
  return found;
}

b2JointId joint(const PhysicsWorld& owner, JointId id) {
  const auto* state = stateOf(owner);
  const auto* slot = state != nullptr ? planar::findSlot(state->joints, id) : nullptr;
  return slot != nullptr ? slot->joint : b2JointId{};
}

}  // namespace keel::box2d3_native
