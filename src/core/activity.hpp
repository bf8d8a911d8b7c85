// Which bodies and colliders the next step must look at. Nothing else costs it anything.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// The body's entry, made if it has none. Invalidates references to other entries.
ActiveBody& activate(State& state, BodyId body);

/// Brings the entry, if there is one, up to date with the record and its colliders.
void refreshActive(State& state, BodyId body);

/// Says whether the solver moves the body from now on.
void setAwake(State& state, BodyId body, bool awake);

/// Whether the solver should be moving a body that is like this.
bool shouldBeAwake(const BodyRecord& body, const Motion& motion);

/// Wherever the motion is kept.
Motion& editMotion(State& state, BodyId body);

/// Has the next step look again at the collider's pairs.
void markEdited(State& state, ColliderId collider);
void markEdited(State& state, const BodyRecord& body);

/// Made if the body has none. Invalidates references to other commands.
Command& commandFor(State& state, BodyId body);

/// Begins a step: moves the bodies that have come to rest, and have been reported, back to their
/// records.
void retireRestingBodies(World& world);

}  // namespace keel::detail
