// Operations on a running Box2D world that its public calls do not offer.
#pragma once

#include <box2d/box2d.h>

#include <cstddef>

#include "box2d/common/state.hpp"
#include "keel/result.hpp"

namespace keel::box2d {

/// Fails with `Incompatible` unless the linked Box2D is 2.4 and has the layout of its headers. Call
/// this before a world is created, on any thread.
Result<> checkLibrary();

/// Sets a dynamic body's mass, with `inertia` about `center`, and shifts its velocity as
/// `SetMassData` does. That call takes the inertia about the origin, so beside mass × centre² a
/// small one is lost to rounding, and Box2D asserts.
void setMass(b2Body& body, float mass, b2Vec2 center, float inertia);

/// Scales the body's inverse mass, but not its inverse inertia, until its mass is next set.
void scaleInverseMass(b2Body& body, float scale);

/// Moves a static body that has just been created behind `State::ground` in Box2D's list, so that
/// the bodies that can move are found without passing it.
void listAsStatic(State& state, b2Body& body);

/// Destroys the fixtures and contacts of the body's colliders whose slots have been emptied, which
/// had `count` fixtures. It resets the body's mass. Box2D would search all of the body's fixtures
/// and contacts for each.
void destroyOrphanedFixtures(State& state, b2Body& body, std::size_t count);

}  // namespace keel::box2d
