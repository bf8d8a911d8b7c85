// Changing a world's gravity.
#include "contacts/sleep.hpp"
#include "world/operations.hpp"

namespace keel::detail {

void setGravity(World& world, Checker& check, Vec3 gravity) {
  if (!check.linear("gravity", gravity, limits::kMaxAcceleration, world.si.length)) return;
  State& state = world.state;
  gravity = flatLinear(gravity, world.dimension);
  if (gravity == state.gameGravity) return;

  world.options.gravity = state.gameGravity = gravity;
  state.gravity = gravity * world.si.length;
  world.adapter->setGravity(state.gravity);
  if (!world.settings.sleepEnabled) return;
  state.bodies.forEach([&world](const BodyRecord& body) {
    if (body.settings->gravityScale != 0) wakeBody(world, body.id);
  });
}

}  // namespace keel::detail
