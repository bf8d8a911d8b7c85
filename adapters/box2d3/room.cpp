#include "box2d3/room.hpp"

#include <algorithm>
#include <mutex>

namespace keel::box2d3 {
namespace {

std::size_t shortfall(std::size_t wanted, int held) {
  return wanted - std::min(wanted, static_cast<std::size_t>(held));
}

}  // namespace

void hookAllocatorOnce() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (!hasAllocator() || b2GetByteCount() != 0) return;
    const auto allocate = [](unsigned bytes, int alignment) {
      return allocateBlock(bytes, static_cast<std::size_t>(alignment), MemoryOwner::Solver);
    };
    b2SetAllocator(allocate, freeBlock);
  });
}

// Box2D has no call for this, so placeholders are made and destroyed. None enters a tree. Box2D
// hands out the id that it freed last, so freeing the newest first leaves its ids to come as they
// would have. A body frees its shapes in that order.
void growWorld(const State& state, const Capacity& capacity) {
  const b2WorldId world = state.world.id();
  const b2Counters held = b2World_GetCounters(world);

  b2BodyDef body = b2DefaultBodyDef();
  body.isEnabled = false;
  detail::Vector<b2BodyId> placeholders{b2CreateBody(world, &body)};
  b2ShapeDef shape = b2DefaultShapeDef();
  shape.updateBodyMass = false;
  const b2Circle circle{{0, 0}, 1};
  for (std::size_t left = shortfall(capacity.colliders, held.shapeCount); left > 0; --left)
    b2CreateCircleShape(placeholders.front(), &shape, &circle);

  body.isEnabled = true;
  const int heldBodies = held.bodyCount - 1;  // all but the ground body
  for (std::size_t left = shortfall(capacity.bodies, heldBodies); left > 0; --left)
    placeholders.push_back(b2CreateBody(world, &body));
  std::for_each(placeholders.rbegin(), placeholders.rend(), b2DestroyBody);
}

}  // namespace keel::box2d3
