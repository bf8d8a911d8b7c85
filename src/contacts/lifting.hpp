// Lifts what lies on ground that an edit raises.
//
// A surface has no inside, so no solver can push a body back out of one that has passed it. The
// core notes what is over the ground before the edit. Afterwards it moves each such body up to the
// nearest place that is clear, with all that is stacked on it or jointed to it. Velocities stay.
#pragma once

#include "core/world.hpp"
#include "math/bounds.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Forgets any ground that was noted. Call it before an edit.
void beginLift(World& world);

/// Notes what is over `ground`, while the solver still has its old form. Within `changed` the edit
/// puts it somewhere else, and those bounds hold both forms. They are in metres, in the frame of
/// the collider's old shape.
void noteWhatLiesOn(World& world, const ColliderRecord& ground, const Bounds& changed);

/// Lifts what was noted, now that the state and the solver have the edit.
void liftOntoGround(World& world, Checker& check);

}  // namespace keel::detail
