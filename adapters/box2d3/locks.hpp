// Axis locks and mass. Box2D 3.1 has no translation locks, so a joint holds the centre of mass
// during the solve and leaves it free to spin.
#pragma once

#include "box2d3/state.hpp"

namespace keel::box2d3 {

/// Gives Box2D a dynamic body's mass, as its locks and `frozen` modify it. Call this when any of
/// those, or the body's set of joints, has changed.
void applyMass(const BodySlot& slot);

/// Gives Box2D the body's gravity scale, which is 0 while the body is made immovable.
void applyGravityScale(const BodySlot& slot);

/// Holds a locked body where it is now. Call it whenever its centre has been set.
void anchorLocks(const State& state, BodySlot& slot);

/// Removes any drift along the locked axes after a step, since joints are soft.
void enforceLocks(const BodySlot& slot);

}  // namespace keel::box2d3
