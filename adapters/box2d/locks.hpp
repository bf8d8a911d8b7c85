// Translation locks, which Box2D 2.4.1 lacks. Zeroing a velocity after each step lets a body creep
// down a slope, so a joint holds the centre of mass during the solve and leaves it free to spin.
#pragma once

#include "box2d/common/state.hpp"

namespace keel::box2d {

/// Holds a locked body where it is now. Call it whenever its centre or its mass has been set.
void anchorLocks(State& state, BodySlot& slot);

/// A joint alone gives way under a much heavier body, so a body that is locked on both axes is also
/// made all but immovable. That is left out while the body is joined to something that cannot move
/// either, since Box2D cannot solve such a joint. Call it for any body whose joints have changed.
void stiffenPin(const State& state, b2Body& body);

/// Removes any drift along the locked axes after a step. Joints are a little soft, and continuous
/// collision ignores them.
void enforceLocks(const BodySlot& slot);

}  // namespace keel::box2d
