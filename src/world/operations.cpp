#include "world/operations.hpp"

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "kinds/list.hpp"

namespace keel::detail {

void SetGravity::run(World& world, Checker& check) const {
  if (!check.linear("gravity", gravity, limits::kMaxAcceleration, world.si.length)) return;
  State& state = world.state;
  const Vec3 flat = flatLinear(gravity, world.dimension);
  if (flat == state.gameGravity) return;
  world.options.gravity = state.gameGravity = flat;
  state.gravity = flat * world.si.length;
  world.adapter->setGravity(state.gravity);
  if (!world.settings.sleepEnabled) return;
  state.bodies.forEach([&world](const BodyRecord& body) {
    if (body.settings->gravityScale != 0) wakeBody(world, body.id);
  });
}

// Nothing moves relative to anything else, so nothing is woken or marked as edited, and solvers
// keep their contacts because those are known by collider.
void ShiftOrigin::run(World& world, Checker& check) const {
  if (!checkIdle(world, check) ||
      !check.linear("point", point, limits::kMaxCoordinate, world.si.length))
    return;
  const Vec3 flat = flatLinear(point, world.dimension);
  if (flat == Vec3{} ||
      !AllKinds::all([&](auto kind) { return kind.checkShift(world, flat, check); }))
    return;
  check.about({});

  AllKinds::forEach([&](auto kind) { kind.beforeShift(world); });
  AllKinds::forEach([&](auto kind) { kind.shift(world, check, flat); });
  Origin& origin = world.state.origin;
  origin = {origin.x + flat.x, origin.y + flat.y, origin.z + flat.z};
}

}  // namespace keel::detail
