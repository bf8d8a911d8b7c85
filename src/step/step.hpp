// Stepping a world, and telling its listeners.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

Result<> step(World& world, float dt);

/// Runs the listeners for the queued events. The world must be idle.
void dispatchEvents(World& world);

}  // namespace keel::detail
