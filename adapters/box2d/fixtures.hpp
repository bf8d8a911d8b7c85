// Turns a collider into the fixtures that stand for it in Box2D.
#pragma once

#include <cstddef>
#include <span>

#include "box2d/common/state.hpp"
#include "keel/solver/records.hpp"
#include "kit/planar/vec2.hpp"

namespace keel::box2d {

/// Fills the collider's slot and gives the body its fixtures, which leave its mass alone. Together
/// their bounding boxes cover the true outline. `scratch` only saves allocations.
void addCollider(State& state, b2Body& body, const SolverCollider& collider,
                 detail::Vector<planar::Vec2>& scratch);

/// Returns an upper bound on the leaves that the colliders will take in Box2D's tree.
std::size_t mostLeavesOf(std::span<const SolverCollider> colliders);

}  // namespace keel::box2d
