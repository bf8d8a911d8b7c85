// Bodies that fall out of the world: announced in one step, and removed at the top of the next, so
// that a listener can still read one or lift it back.

#include "core/activity.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/bodies/phases.hpp"
#include "math/up.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

bool isOut(const World& world, const Motion& motion) {
  const auto [x, y, z] = world.state.origin;
  return isBelow(world.state.up, motion.gamePosition, {x, y, z}, *world.options.destroyBelowHeight);
}

bool hasFallen(const World& world, const BodyRecord& body) {
  return (body.dynamic() || body.controller) && body.settings->enabled &&
         isOut(world, world.state.motionOf(body));
}

}  // namespace

void removeFallenBodies(World& world, Checker& check) {
  Vector<BodyId>& fallen = world.state.fallen;
  if (fallen.empty()) return;
  std::erase_if(fallen, [&world](BodyId id) {
    const BodyRecord* body = world.state.bodies.find(id);
    return body == nullptr || !world.options.destroyBelowHeight || !hasFallen(world, *body);
  });
  removeBodies(world, check, fallen);
  fallen.clear();
}

void noticeFallenSleepers(World& world) {
  if (!world.options.destroyBelowHeight) return;
  State& state = world.state;
  for (const BodyId id : state.bodies.ids()) {
    if (!state.isAwake(id) && hasFallen(world, state.bodies[id]))
      markEdited(state, state.bodies[id]);
  }
}

void collectFalls(World& world) {
  if (!world.options.destroyBelowHeight) return;
  State& state = world.state;
  for (const ActiveBody& entry : state.active) {
    if (isOut(world, entry.motion) && hasFallen(world, state.bodies[entry.id]))
      state.fallen.push_back(entry.id);
  }

  // A body that was added asleep has never been active.
  for (const ColliderId id : state.edited) {
    const ColliderRecord* collider = state.colliders.find(id);
    if (collider != nullptr && hasFallen(world, state.bodies[collider->body]))
      state.fallen.push_back(collider->body);
  }
  sortUnique(state.fallen);
  for (const BodyId id : state.fallen)
    world.events.add(FellOutOfWorld{id, state.bodies[id].userData});
}

}  // namespace keel::detail
