// Where moving ground will be after the next step, and how far that carries a character.
//
// A move comes before the step, so a rider goes to where its ground is going to be, and for the
// rest of the tick sees that body there. All in SI units.
#pragma once

#include <optional>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"

namespace keel::detail {

/// What a step of `dt` will do to every point of the body. Nothing if it will not move, or is gone.
std::optional<Pose> predictedStepOf(const World& world, BodyId body, float dt);

/// The shift of this tick for a character whose ground still exists. Nothing if that ground is no
/// longer under it, as after a teleport.
std::optional<Vec3> rideDisplacementOf(const World& world, const GroundState& groundState,
                                       Vec3 feet, float skin, float dt);

/// Of the surface at `point`, a conveyor's included.
Vec3 groundVelocity(const World& world, const ColliderRecord& ground, Vec3 point, Vec3 normal,
                    float dt);

}  // namespace keel::detail
