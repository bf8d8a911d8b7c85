// Sleeping and waking.
//
// Solvers wake a body only when something hits it, so the core wakes whatever an edit disturbs.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

class Reshaping;

bool maySleep(const World& world, const BodySettings& settings);

/// Notes the state and its coming event, without telling the solver.
void recordAsleep(State& state, BodyId body, bool asleep);

/// At once. It also restarts the sleep timer and cancels a pending `sleep`. Does nothing to a body
/// that is not dynamic.
void wakeBody(World& world, BodyId body);

/// At once, for a body that may sleep.
void putToSleep(World& world, BodyId body);

/// Wakes the bodies that the collider touches and could push. Call it before an edit for those that
/// lose it, and after for those that gain it. Bodies from `firstSkipped` on, if it is given, are
/// left alone.
void wakeNeighbours(World& world, ColliderId collider, BodyId firstSkipped = {});

/// The same for each of the body's colliders, and for the bodies that it is jointed to.
void wakeNeighbours(World& world, BodyId body, BodyId firstSkipped = {});

/// The two halves of waking a collider's neighbours, for an edit that the solver may refuse in
/// between. The first leaves them in `Scratch::neighbours`: with `part`, only those that are at it.
void findTouched(World& world, ColliderId collider, const Reshaping* part = nullptr);
void wakeTouched(World& world, ColliderId collider, BodyId firstSkipped = {});

/// Wakes the collider's own body too.
void wakeBodyAndNeighbours(World& world, ColliderId collider);

}  // namespace keel::detail
