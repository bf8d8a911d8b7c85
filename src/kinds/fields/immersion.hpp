// How a body lies in the world's water.
#pragma once

#include "core/world.hpp"
#include "keel/body.hpp"

namespace keel::detail {

/// Returns `RigidBody::immersion`, in game units.
Immersion immersionOf(const World& world, const BodyRecord& body);

}  // namespace keel::detail
