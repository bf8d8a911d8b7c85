// Keeps the list of awake bodies, and puts resting islands to sleep. Box2D 2.4.1 has its sleep
// thresholds compiled in, lets a slow kinematic body doze off and keeps no list of awake bodies, so
// its own sleeping is off and this replaces it.
//
// Between calls into the adapter, a body is in `State::awake` exactly if Box2D has it awake.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "box2d/common/state.hpp"

namespace keel::box2d {

/// Wakes a body that is not static, and restarts its timer.
void wake(State& state, b2Body& body);

/// Stops a body that is not static, and puts it to sleep.
void putToSleep(State& state, b2Body& body);

/// Puts to sleep the kinematic bodies that a new sleeper touches or is joined to, if they are
/// still. They were awake only as a part of its island, and would wake it again in the next step.
void putIdleBearersToSleep(State& state, const b2Body& sleeper);

/// Box2D wakes both bodies of a joint that is edited or destroyed. Waking is the core's decision,
/// so call this after every such edit, for a body of any type.
void undoWake(const State& state, b2Body& body);

/// Box2D leaves a contact alone while neither body is awake, yet solves it as it stands in the step
/// that wakes one. This call has the next step filter and update the body's idle contacts first.
void markEdited(State& state, b2Body& body);

/// Wakes all that is joined to an awake body, and all that touches one which has woken since its
/// contacts were updated. Those are the bodies of `State::awake` from `firstWoken` on.
void wakeIslands(State& state, std::size_t firstWoken);

/// Advances an awake body's timer, and returns whether the body is ready to sleep.
bool updateSleepTimer(const SolverSettings& settings, BodySlot& slot, float dt);

/// Puts to sleep the islands whose bodies are all ready, and updates `moved`, which lists the
/// bodies of `State::awake` in that order. `scratch` only saves allocations.
void sleepRestingIslands(State& state, float dt, std::span<BodyMotion> moved,
                         detail::Vector<std::uint32_t>& scratch);

}  // namespace keel::box2d
