// The impulses that Jolt applied. Jolt tells its listener none, so they are read from its cache.
#pragma once

#include <array>

#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// Returns the normal impulse that the last step gave each point of the manifold `key`.
std::array<float, 4> solvedImpulsesOf(const JPH::PhysicsSystem& system,
                                      const JPH::SubShapeIDPair& key);

}  // namespace keel::jolt
