// The review's look at each awake body, and at the paths of the fast ones.
#include <algorithm>

#include "contacts/neighbours.hpp"
#include "contacts/rules.hpp"
#include "core/step_limits.hpp"
#include "retake/review.hpp"

namespace keel::detail {
namespace {

bool couldBeSweptUp(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  return state.bodies[other.body].settings->ccd != CcdMode::Disabled &&
         mayCollide(state, own, other);
}

bool isDeckFor(const State& state, const ColliderRecord& own, const ColliderRecord& other) {
  return other.spec->hasDecks && mayCollide(state, own, other);
}

}  // namespace

// This runs for every awake body, so it only sorts them for the other checks.
void Review::checkBodies() {
  const World& world = step_.world();
  const State& state = world.state;
  const float dt = step_.seconds();
  const bool solverSweeps = world.capabilities.traits.sweeps && canRetake(world);
  const bool anyTouch = !world.scratch.output.touching.empty();
  const float jolt = world.settings.bounceThreshold * world.settings.bounceThreshold / 16;
  jolted_.assign(anyTouch ? state.active.size() : 0, 0);
  for (const BodyMotion& end : world.scratch.output.moved) {
    const ActiveBody* entry = state.active.find(end.body);
    if (entry == nullptr) continue;
    const BodyMotion start = step_.startOf(*entry);
    if (entry->mass == 0) {
      if (!start.sleeping) checkKinematic(*entry, canRetake(world) && step_.isClamped(start));
      continue;
    }
    const Vec3 shift = end.pose.position - start.pose.position;
    const float reach = entry->reach * entry->reach;
    if (anyTouch) {
      const float change = lengthSquared(end.linearVelocity - start.linearVelocity) +
                           lengthSquared(end.angularVelocity - start.angularVelocity) * reach;
      jolted_[state.active.positionOf(*entry)] = change > jolt ? 1 : 0;
      if (change > jolt && solverSweeps) checkRebound(*entry, start, end);
    }
    if (entry->hasJoint && !(start.sleeping && end.sleeping))
      jointChecks_.offer(*entry, lengthSquared(shift - end.linearVelocity * dt));

    const float safe = kSafeShare * entry->thickness;
    const float turn = lengthSquared(end.angularVelocity) * dt * dt * reach;
    const bool clamped = step_.isClamped(start) || step_.isClamped(end);
    if (clamped ||
        (2 * (lengthSquared(shift) + turn) > safe * safe && sizeOf(shift) + std::sqrt(turn) > safe))
      noteFast(*entry, start, end, clamped);
  }
}

// A solver that sweeps asks about a one-way collider once in a step. So a body that goes through
// one and bounces off what is behind it would come back through.
void Review::checkRebound(const ActiveBody& entry, const BodyMotion& start, const BodyMotion& end) {
  World& world = step_.world();
  const float travel = sizeOf(start.linearVelocity) * step_.seconds();
  if (travel < entry.thickness || entry.ccd == CcdMode::Disabled ||
      dot(start.linearVelocity, end.linearVelocity) >= 0)
    return;
  Vector<ColliderId>& found = world.scratch.neighbours;
  for (const ColliderId id : world.state.bodies[entry.id].colliders) {
    const ColliderRecord& collider = world.state.colliders[id];
    findInBounds(world, collider, grown(collider.spec->shape.bounds, travel), 0, isDeckFor, found);
    if (!found.empty()) faults_.push_back({Fault::Kind::Path, entry.id});
  }
}

void Review::noteFast(const ActiveBody& entry, const BodyMotion& start, const BodyMotion& end,
                      bool clamped) {
  // A solver's sweep keeps a skin of about this many metres, and cannot guard a thinner body.
  constexpr float kLeastSwept = 0.015F;
  const bool solverSweeps =
      step_.world().capabilities.traits.sweeps && entry.thickness > kLeastSwept;
  if (clamped) {
    faults_.push_back({Fault::Kind::Path, entry.id});
  } else if (entry.ccd == CcdMode::Speculative ||
             (entry.ccd != CcdMode::Disabled && !solverSweeps)) {
    fast_.push_back(entry.id);
  }

  // Its origin swings about its centre of mass, which may be as far off as any other point of it.
  const Vec3 from = start.pose.position;
  const Vec3 to = clamped ? from + start.linearVelocity * step_.seconds() : end.pose.position;
  const float turn =
      sizeOf(clamped ? start.angularVelocity : end.angularVelocity) * step_.seconds();
  (meetsDynamicBodies(entry.ccd) ? movers_.forAll : movers_.forFast)
      .add(entry.id, grown(merged({from, from}, to), entry.reach * (1 + std::min(turn, 2.0F))));
}

// What a kinematic body sweeps up may be slow, or asleep, so it is looked for from this side.
void Review::checkKinematic(const ActiveBody& entry, bool clamped) {
  constexpr float kLeastTravel =
      0.003F;  // under the thickness of the least body that Keel is tuned for
  World& world = step_.world();
  const State& state = world.state;
  const BodyRecord& body = state.bodies[entry.id];
  const Flight flight = step_.startingFlight(body);
  const float dt = step_.seconds();
  const float travel = (sizeOf(flight.linear) + sizeOf(flight.angular) * entry.reach) * dt;
  const Vec3 from = flight.pose.position;
  if (travel > kLeastTravel)
    movers_.forAll.add(entry.id,
                       grown(merged({from, from}, from + flight.linear * dt), entry.reach));
  if (clamped)
    retaken_.insert({entry.id, 0, {entry.id, flight.after(dt), flight.linear, flight.angular}});
  if (!canRetake(world) || (world.capabilities.traits.sweeps && !clamped) ||
      travel <= std::max(kSafeShare * entry.thickness, kLeastTravel))
    return;

  Vector<ColliderId>& found = world.scratch.neighbours;
  for (const ColliderId id : body.colliders) {
    const ColliderRecord& collider = state.colliders[id];
    if (collider.desc().sensor) continue;
    const float margin =
        sizeOf(flight.linear) * state.lastDt + Sway(*collider.spec, flight, state.lastDt).swing;
    findInBounds(world, collider, grown(collider.spec->shape.bounds, margin), 0, couldBeSweptUp,
                 found);
    for (const ColliderId other : found) fast_.push_back(state.colliders[other].body);
  }
}

void Review::checkPaths() {
  const State& state = step_.world().state;
  for (const BodyId body : step_.world().scratch.output.passers) {
    if (step_.endOf(body) != nullptr && state.bodies[body].dynamic()) fast_.push_back(body);
  }
  for (const BodyId body : step_.world().scratch.output.missed) {
    if (step_.endOf(body) != nullptr && state.bodies[body].dynamic())
      faults_.push_back({Fault::Kind::Path, body});
  }
  sortUnique(fast_);
  for (const BodyId body : fast_) {
    const BodyId obstacle = retake_.findObstacle(step_, movers_, body);
    if (!obstacle) continue;
    faults_.push_back({Fault::Kind::Path, body});
    if (obstacle != body && state.bodies[obstacle].yields()) neighbours_.tie(body, obstacle);
  }
}

}  // namespace keel::detail
