// Visiting the dynamic bodies, for a game that pushes them itself.
#include "kinds/bodies/motion.hpp"

#include <algorithm>

#include "core/access.hpp"
#include "support/scoped_value.hpp"

namespace keel::detail {
namespace {

bool qualifies(const BodyRecord& body, bool asleep) {
  return body.dynamic() && body.settings->enabled && body.asleep == asleep;
}

void appendCandidates(const State& state, bool asleep, Vector<BodyId>& ids) {
  if (!asleep) {
    for (const ActiveBody& entry : state.active) {
      if (entry.id && entry.awake && entry.type == BodyType::Dynamic) ids.push_back(entry.id);
    }
  } else if (state.sleepers > 0) {
    state.bodies.forEach([&ids](const BodyRecord& body) {
      if (body.asleep) ids.push_back(body.id);
    });
  }
}

}  // namespace

// The ids are copied first, because the visitor may change any list that they came from.
void walkDynamicBodies(World& world, bool asleep, void* visitor,
                       void (*call)(void* visitor, RigidBody body, Vec3 centerOfMass)) {
  const State& state = world.state;
  Vector<BodyId>& ids = world.scratch.walk;
  if (world.activity == Activity::Idle) ids.clear();  // a visitor may have thrown
  const std::size_t first = ids.size();
  appendCandidates(state, asleep, ids);
  const std::size_t last = ids.size();
  const std::span own = std::span(ids).subspan(first);
  if (!std::ranges::is_sorted(own)) std::ranges::sort(own);

  const ScopedValue walking(world.activity, std::max(world.activity, Activity::CallingBack));
  for (std::size_t index = first; index < last; ++index) {
    const BodyRecord* body = state.bodies.find(ids[index]);
    if (body == nullptr || !qualifies(*body, asleep)) continue;
    call(visitor, HandleAccess::make<RigidBody>(world, body->id),
         gameCenterOf(*body, state.motionOf(*body), world.si));
  }
  ids.resize(first);
}

}  // namespace keel::detail
