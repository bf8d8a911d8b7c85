// Turns a collider into the fixtures that stand for it in Box2D.
#pragma once

#include <vector>

#include "keel/solver/records.hpp"
#include "planar/vec2.hpp"
#include "state.hpp"

namespace keel::box2d {

/// Fills the collider's slot and gives the body its fixtures, which leave its mass alone. Together
/// their bounding boxes cover the true outline. `scratch` only saves allocations.
void addCollider(State& state, b2Body& body, const SolverCollider& collider,
                 std::vector<planar::Vec2>& scratch);

}  // namespace keel::box2d
