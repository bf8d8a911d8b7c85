// Sleeping and waking.
//
// Solvers wake a body only when something hits it, so the core wakes whatever an edit disturbs.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

class Reshaping;

bool maySleep(const World& world, const BodySettings& settings);

/// Returns whether both velocities are within the sleep thresholds.
inline bool isSlow(const SolverSettings& settings, Vec3 linear, Vec3 angular) {
  return lengthSquared(linear) <= settings.sleepLinearThreshold * settings.sleepLinearThreshold &&
         lengthSquared(angular) <= settings.sleepAngularThreshold * settings.sleepAngularThreshold;
}

/// Records that the body sleeps or wakes, and queues the event, without telling the solver.
void recordAsleep(State& state, BodyId body, bool asleep);

/// Wakes the body at once. It also restarts the sleep timer and cancels a pending `sleep`. Does
/// nothing to a body that is not dynamic.
void wakeBody(World& world, BodyId body);

/// Wakes the body as `wakeBody` does, but goes on watching it for chatter.
void deferSleep(World& world, BodyId body);

/// Stops the body and puts it to sleep at once. The body must be one that `maySleep`.
void putToSleep(World& world, BodyId body);

/// Wakes the bodies that the collider touches and could push. Call it before an edit for those that
/// lose it, and after for those that gain it. If `firstSkipped` is given, bodies with that id or a
/// higher one are left alone.
void wakeNeighbours(World& world, ColliderId collider, BodyId firstSkipped = {});

/// Wakes the neighbours of each of the body's colliders, and the bodies that it is jointed to.
void wakeNeighbours(World& world, BodyId body, BodyId firstSkipped = {});

/// Returns whether a sleeping body touches this one, or may be jointed to it.
bool holdsSleeper(World& world, BodyId body);

/// A character that is moved more slowly than this, in metres a second, is only being nudged.
inline constexpr float kNudgeSpeed = 0.1F;

/// Returns whether a character that goes `metres` in a tick is only being nudged. One that stands
/// still lets nudges add up to a millimetre, and then undoes them all in one move.
inline bool isNudge(float metres, float seconds) { return metres < kNudgeSpeed * seconds + 0.001F; }

/// `findTouched` and `wakeTouched` are the two halves of `wakeNeighbours`, for an edit that the
/// solver may refuse in between. `findTouched` leaves the neighbours in `Scratch::neighbours`; with
/// `part`, it keeps only those near the reshaped part.
void findTouched(World& world, ColliderId collider, const Reshaping* part = nullptr);
void wakeTouched(World& world, ColliderId collider, BodyId firstSkipped = {});

/// Wakes the collider's neighbours and, unless it is a sensor, its own body.
void wakeBodyAndNeighbours(World& world, ColliderId collider);

}  // namespace keel::detail
