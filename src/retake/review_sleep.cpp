// Puts to sleep what the review has taken over, and what the solver would keep awake for ever.
#include <algorithm>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "contacts/sleep.hpp"
#include "kinds/bodies/settling.hpp"
#include "retake/group_sleep.hpp"
#include "retake/review.hpp"

namespace keel::detail {
namespace {

template <class Visit>
void forEachNeighbour(World& world, const BodyRecord& body, Visit visit) {
  Vector<ColliderId>& found = world.scratch.neighbours;
  for (const ColliderId id : body.colliders) {
    const ColliderRecord& own = world.state.colliders[id];
    findInBounds(world, own, own.spec->shape.bounds, kTouchingMargin, mayCollide, found);
    for (const ColliderId other : found) visit(world.state.colliders[other].body);
  }
}

Vec3 withoutNudge(Vec3 velocity) { return sizeOf(velocity) < kNudgeSpeed ? Vec3{} : velocity; }

}  // namespace

// In the solver's eyes a mechanism is for ever falling, which would keep its whole island awake.
bool Review::putHeapToSleep(BodyId member) {
  neighbours_.gather(step_.world(), member, SIZE_MAX);
  const std::span heap = neighbours_.gathered();
  if (!std::ranges::all_of(heap, [this](BodyId body) { return hasRested(step_, body); }))
    return false;
  for (const BodyId body : heap) {
    if (Shove* shove = shoves_.find(body)) {
      shove->knockback = withoutNudge(shove->knockback);
      shove->carried = withoutNudge(shove->carried);

      // The heap stays where the step began. A character that did not would move back, and wake it.
      if (isNudge(sizeOf(shove->shift), step_.world().state.lastDt)) shove->shift = {};
    }
    const BodyMotion* end = step_.endOf(body);
    if (end != nullptr && step_.world().state.bodies[body].dynamic())
      keep({body, groupOf(body), {body, step_.startOf(body).pose, {}, {}, true}});
  }
  return true;
}

// Each body is looked at once, at the end of a period in which it has chattered.
void Review::putChatterToSleep() {
  const World& world = step_.world();
  for (const SettlingBody& body : settlingBodies(world.state)) {
    if (!body.chatter.found || body.chatter.seconds > 0 || step_.endOf(body.id) == nullptr)
      continue;
    const Retaken* result = retaken_.find(body.id);
    if ((result == nullptr || !result->motion.sleeping) &&
        neighbours_.gather(world, body.id, Islands::kMostRetaken))
      putHeapToSleep(body.id);
  }
}

// Two groups that nearly touch would otherwise take turns to sleep, and to be woken by the other.
bool Review::hasRestlessNeighbour() {
  bool found = false;
  for (const Participant& member : retake_.group().members()) {
    forEachNeighbour(step_.world(), *member.record, [&](BodyId other) {
      found = found || (step_.world().state.bodies[other].dynamic() &&
                        step_.endOf(other) != nullptr && !hasRested(step_, other));
    });
  }
  return found;
}

bool Review::maySleep(BodyId member, bool whole) {
  if (!isReadyToSleep(step_, retake_.group())) return false;
  return whole ? !hasRestlessNeighbour() : putHeapToSleep(member);
}

// A solver's island holds bodies that nearly touch. One that was left awake would wake the rest.
void Review::putNeighboursToSleep() {
  World& world = step_.world();
  while (!sleepers_.empty()) {
    const BodyRecord& body = world.state.bodies[sleepers_.back()];
    sleepers_.pop_back();
    forEachNeighbour(world, body, [this](BodyId neighbour) {
      const Retaken* result = retaken_.find(neighbour);
      if (isAboutToSleep(step_, neighbour,
                         result != nullptr ? &result->motion : step_.endOf(neighbour)))
        putHeapToSleep(neighbour);
    });
  }
}

}  // namespace keel::detail
