// Where moving ground will be after the next step, and how far that carries a character.
//
// A move comes before the step, so a rider goes to where its ground is going to be, and for the
// rest of the tick sees that body there. All in SI units.
#pragma once

#include <optional>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"

namespace keel::detail {

/// Returns the transform that a step of `dt` will apply to every point of the body, or nothing if
/// the body will not move or is gone.
std::optional<Pose> predictedStepOf(const World& world, BodyId body, float dt);

/// Returns how far the ground carries a character in this tick. The ground must still exist.
/// Returns nothing if it is no longer under the character, as after a teleport.
std::optional<Vec3> rideDisplacementOf(const World& world, const GroundState& groundState,
                                       Vec3 feet, float skin, float dt);

/// Returns the velocity of the ground's surface at `point`, including a conveyor's.
Vec3 groundVelocity(const World& world, const ColliderRecord& ground, Vec3 point, Vec3 normal,
                    float dt);

}  // namespace keel::detail
