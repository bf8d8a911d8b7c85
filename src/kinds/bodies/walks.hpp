// Visiting the dynamic bodies, for a game that pushes them itself.
#pragma once

#include "core/world.hpp"
#include "keel/body.hpp"

namespace keel::detail {

/// Visits the enabled dynamic bodies whose sleep state is `asleep`, both when the walk begins and
/// when it reaches them.
void walkDynamicBodies(World& world, bool asleep, void* visitor,
                       void (*call)(void* visitor, RigidBody body, Vec3 centerOfMass));

}  // namespace keel::detail
