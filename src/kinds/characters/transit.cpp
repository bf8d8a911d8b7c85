#include "kinds/characters/transit.hpp"

#include <algorithm>

#include "math/lengths.hpp"

namespace keel::detail {

void Transit::begin(bool flies, Vec3& carried) {
  flies_ = flies;
  if (!flies && !hasRidden()) ride(carried);
  probe_.endRide(carriage(), walker_.feet());
}

std::optional<Carriage> Transit::carriage() const {
  return carriageOf(world_, *character_.spec, tickMove_, time_.tick);
}

Vec3 Transit::walkAt(Vec3 velocity, bool snap) {
  walker_.walk(velocity, time_.move, snap);
  return walker_.velocity();
}

Vec3 Transit::fly(Vec3 velocity, bool snap) {
  if (!hasRidden() && !boardLift(velocity)) {
    const Vec3 kept = walkAt(velocity, snap);
    if (!boardWhatItHit(velocity)) return kept;
  }
  const Vec3 relative = velocity - tickMove_.drift / std::max(time_.tick, time_.move);
  const Vec3 kept = velocity - (relative - walkAt(relative, snap));
  if (!walker_.ground()) return kept;

  // A move that is longer than a tick has covered ground that the later ticks will carry it over.
  if (time_.move > time_.tick && probe_.leadOf(probe_.bodyOf(*walker_.ground())) != Pose{})
    walker_.shove(probe_.up().horizontal(tickMove_.drift) * (1 - time_.move / time_.tick));
  return probe_.up().horizontal(kept);
}

// A character that is going up has landed all the same, if the ground under it rises faster.
bool Transit::boardLift(Vec3 velocity) {
  const Up up = probe_.up();
  if (up.heightOf(velocity) <= 0) return false;
  const std::optional<Touch> below = probe_.sweep(start_, -up.axis, probe_.spec().skin);
  if (!below || !below->ground) return false;
  const Vec3 shift = boardingShiftOf(world_, character_, *below, time_.tick);
  if (up.heightOf(shift) < up.heightOf(velocity) * time_.tick) return false;
  board(*below, shift);
  return true;
}

bool Transit::boardWhatItHit(Vec3 velocity) {
  for (const Touch& hit : probe_.buffers().hits) {
    const Vec3 shift = boardingShiftOf(world_, character_, hit, time_.tick);
    const Vec3 across = probe_.up().horizontal(shift);
    if (!keepsUp(velocity * time_.tick, across) && !keepsUp(velocity * time_.tick, shift - across))
      continue;
    board(hit, shift);
    return true;
  }
  return false;
}

// Takes back any walk so far. If the ride is blocked, the character is not aboard after all.
void Transit::board(const Touch& touch, Vec3 shift) {
  tickMove_.carrier = probe_.bodyOf(touch).id;
  tickMove_.drift = shift;
  walker_.restart();
  probe_.beginRide(carriage());
  walker_.ride(shift * std::clamp(1 - time_.elapsed / time_.tick, 0.0F, 1.0F));
  if (!probe_.buffers().hits.empty()) {
    tickMove_.carrier = {};
    tickMove_.drift = {};
    walker_.restart();
  }
  probe_.endRide(carriage(), walker_.feet());
}

void Transit::ride(Vec3& carried) {
  const std::optional<Ride> ride = rideOf(world_, character_, time_.tick);
  if (!ride) return;
  if (const ColliderRecord* ground = world_.state.colliders.find(character_.groundState.ground))
    tickMove_.carrier = ground->body;
  tickMove_.drift = flatLinear(ride->drift, world_.dimension);
  if (ride->shift == Vec3{}) return;

  probe_.beginRide(carriage());
  walker_.ride(flatLinear(ride->shift, world_.dimension));
  if (carried == Vec3{} || probe_.buffers().hits.empty()) return;

  // What it has run into has taken its momentum, and the step has it stop the body under it.
  tickMove_.drift =
      atMost(flatLinear(walker_.feet() - start_, world_.dimension), length(ride->shift));
  carried = tickMove_.drift / time_.tick;
}

}  // namespace keel::detail
