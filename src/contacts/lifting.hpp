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

enum class GroundEdit {
  Heights,  ///< Each point rises or sinks where it is. All that is over the ground may be lifted.
  Other,    ///< It may go anywhere, so it lifts only what it bears, and its walls lift nothing.
};

/// Forgets any ground that was noted. Call it before an edit.
void beginLift(World& world);

/// Notes what is over `ground`, while the solver still has its old form. Within `changed` the edit
/// puts it somewhere else, and those bounds hold both forms. They are in metres, in the frame of
/// the collider's old shape.
void noteWhatLiesOn(World& world, const ColliderRecord& ground, const Bounds& changed,
                    GroundEdit edit);

/// Lifts what was noted, now that the state and the solver have the edit.
void liftOntoGround(World& world, Checker& check);

/// Moves a body out of the way of an edit, as a teleport that keeps its velocity. `shift` is in
/// metres.
void moveBodyBy(World& world, Checker& check, BodyId body, Vec3 shift);

}  // namespace keel::detail
