// Which bodies and colliders the next step must look at. The others cost a step nothing.
#pragma once

#include <cstdint>
#include <string>

#include "core/world.hpp"

namespace keel::detail {

/// Returns the body's entry in `State::active`, adding one if needed. Invalidates references to
/// other entries.
ActiveBody& activate(State& state, BodyId body);

/// Brings the body's active entry, if there is one, up to date with the record and its colliders.
void refreshActive(State& state, BodyId body);

/// Records whether the solver moves the body from now on.
void setAwake(State& state, BodyId body, bool awake);

/// Returns whether the solver should be moving a body with this record and motion.
bool shouldBeAwake(const BodyRecord& body, const Motion& motion);

/// Returns the body's motion for writing: its active entry's, or else its record's.
Motion& editMotion(State& state, BodyId body);

/// Makes the next step look again at the collider's pairs.
void markEdited(State& state, ColliderId collider);
void markEdited(State& state, const BodyRecord& body);

/// Returns the body's command, adding one if needed. Invalidates references to other commands.
Command& commandFor(State& state, BodyId body);

/// Begins a step: moves the bodies that have come to rest, and have been reported, back to their
/// records.
void retireRestingBodies(World& world);

/// Sets a body's name and user data, of which the active list holds a copy.
inline void labelBody(State& state, BodyId id, const std::string& name, std::uint64_t userData) {
  if (name == state.bodies[id].label() && userData == state.bodies[id].userData) return;
  BodyRecord& record = state.bodies.edit(id);
  if (name != record.label()) record.name = SharedArray<char>(name);
  record.userData = userData;
  refreshActive(state, id);
}

}  // namespace keel::detail
