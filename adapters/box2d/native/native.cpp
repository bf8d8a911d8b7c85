#include "box2d/common/state.hpp"
#include "keel/box2d_native.hpp"
#include "keel/world.hpp"

namespace keel::box2d_native {
namespace {

using box2d::State;

template <class Slot, class Tag>
const Slot* find(const PhysicsWorld& owner, planar::SlotTable<Slot> State::*slots, Id<Tag> id) {
  const State* state = box2d::stateOf(owner.adapter());
  return state != nullptr ? (state->*slots).find(id) : nullptr;
}

}  // namespace

b2World* world(const PhysicsWorld& owner) {
  State* state = box2d::stateOf(owner.adapter());
  return state != nullptr ? &state->world : nullptr;
}

b2Body* body(const PhysicsWorld& owner, BodyId id) {
  const auto* slot = find(owner, &State::bodies, id);
  return slot != nullptr ? slot->body : nullptr;
}

std::vector<b2Fixture*> fixtures(const PhysicsWorld& owner, ColliderId id) {
  std::vector<b2Fixture*> found;
  if (const auto* slot = find(owner, &State::colliders, id)) {
    if (slot->shape.type() == ShapeType::TileMap) {
      box2d::stateOf(owner.adapter())->tileMaps.at(slotOf(id)).forEach([&found](b2Fixture* edge) {
        found.push_back(edge);
      });
    } else {
      slot->forEachFixture([&found](b2Fixture& fixture) { found.push_back(&fixture); });
    }
  }
  return found;
}

b2Joint* joint(const PhysicsWorld& owner, JointId id) {
  const auto* slot = find(owner, &State::joints, id);
  return slot != nullptr ? slot->joint : nullptr;
}

}  // namespace keel::box2d_native
