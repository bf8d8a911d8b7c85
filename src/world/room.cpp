// Making room ahead, and giving it back. Neither changes the simulation.
#include "core/access.hpp"
#include "keel/world.hpp"

namespace keel {

using namespace detail;

Result<> PhysicsWorld::reserve(const Capacity& capacity) {
  World& world = worldOf(*this);
  Checker check("reserve");
  if (checkCanWrite(world, check) && checkIdle(world, check)) {
    Capacity room = capacity;
    if (room.colliders == 0) room.colliders = room.bodies;
    if (room.contacts == 0) room.contacts = 4 * (room.bodies - room.staticBodies);
    world.adapter->makeRoom(room);
  }
  return conclude(world, check);
}

Result<> PhysicsWorld::shrinkToFit() {
  World& world = worldOf(*this);
  Checker check("shrinkToFit");
  if (checkCanWrite(world, check) && checkIdle(world, check)) world.adapter->shrinkToFit();
  return conclude(world, check);
}

}  // namespace keel
