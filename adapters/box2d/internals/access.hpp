// Operations on a running Box2D world that its public calls do not offer.
#pragma once

#include <box2d/box2d.h>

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

/// `b2World::Step` in two halves. The second half, continuous collision, asserts on a NaN, so the
/// caller checks the bodies in between.
void stepDiscrete(b2World& world, float dt, int velocityIterations, int positionIterations);
void stepContinuous(b2World& world, float dt, int velocityIterations);

/// Runs the narrow phase for one contact, as a step does if one of its bodies is awake.
void updateContact(b2Contact& contact, b2ContactListener& listener);

/// Box2D searches its whole buffer of moved proxies for each one that it destroys, so destroying
/// many new bodies is quadratic. While this object lives Box2D skips the search, and nothing may be
/// created or moved. The two functions below clear the dead entries that this leaves.
class SkipMoveSearch {
 public:
  explicit SkipMoveSearch(b2World& world);
  SkipMoveSearch(const SkipMoveSearch&) = delete;
  SkipMoveSearch& operator=(const SkipMoveSearch&) = delete;
  ~SkipMoveSearch() { moveCount_ = saved_; }

 private:
  int32& moveCount_;
  int32 saved_;
};

/// Makes contacts for the proxies that have moved or been refiltered.
void findNewContacts(b2World& world);

/// Empties the move buffer, so that the proxies in it do not search for pairs.
void forgetMoves(b2World& world);

}  // namespace keel::box2d
