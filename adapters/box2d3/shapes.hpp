// Turns a collider into the Box2D shapes that stand for it.
#pragma once

#include <cstdint>

#include "box2d3/state.hpp"
#include "keel/solver/records.hpp"

namespace keel::box2d3 {

/// Adds the collider's shapes to the body, and leaves the body's mass as it was.
void addCollider(State& state, std::uint32_t body, const SolverCollider& collider);
void removeCollider(State& state, ColliderSlot& collider);

/// Makes the change and returns true, if it only moves points of a polyline. It replaces only the
/// shapes near them.
bool bendInPlace(State& state, const ColliderChange& change);

/// Frees the slots of a body's colliders, for a body that is about to be destroyed.
void forgetColliders(State& state, b2BodyId body);

/// The two functions below end the collider's contacts, which the next step finds afresh.
void setFilter(State& state, const ColliderSlot& collider, bool sensor, Filter filter);
void renewContacts(const State& state, const ColliderSlot& collider);

}  // namespace keel::box2d3
