// The adapter's only access to what Box2D does not make public.
//
// The private members are those of 2.4.1. Version 2.4.2 has the same, and reports itself as 2.4.1.
#pragma once

#include <box2d/box2d.h>

namespace keel::box2d {

/// Sets a dynamic body's mass, with `inertia` about `center`, and shifts its velocity as
/// `SetMassData` does. That call takes the inertia about the origin, so beside mass × centre² a
/// small one is lost to rounding, and Box2D asserts.
void setMass(b2Body& body, float mass, b2Vec2 center, float inertia);

/// The inertia that `setMass` set, or 0 if the body cannot turn.
float centralInertia(b2Body& body);

/// Scales how far a push shifts the body's centre, until its mass is next set.
void setYield(b2Body& body, float share);

/// `b2World::Step` in two halves. Its second, continuous collision, asserts on a NaN, so this lets
/// the caller look at the bodies in between.
void stepDiscrete(b2World& world, float dt, int velocityIterations, int positionIterations);
void stepContinuous(b2World& world, float dt, int velocityIterations);

/// Runs the narrow phase for one contact, as a step does if one of its bodies is awake.
void updateContact(b2Contact& contact, b2ContactListener& listener);

/// Box2D searches its whole buffer of moved proxies for each one that it destroys, so destroying
/// many new bodies is quadratic. While this object lives it skips the search, and nothing may be
/// created or moved. `dropDeadMoves` must then run before the buffer is next read.
class SkipMoveSearch {
 public:
  explicit SkipMoveSearch(b2BroadPhase& broadPhase);
  SkipMoveSearch(const SkipMoveSearch&) = delete;
  SkipMoveSearch& operator=(const SkipMoveSearch&) = delete;
  ~SkipMoveSearch();

 private:
  b2BroadPhase& broadPhase_;
  int32 moveCount_{};
};

void dropDeadMoves(b2BroadPhase& broadPhase);

/// Spares the proxies that have moved their search for pairs.
void forgetMoves(b2BroadPhase& broadPhase);

struct TreeView {
  const b2TreeNode* nodes;
  int32 root;
};

TreeView treeOf(const b2BroadPhase& broadPhase);

}  // namespace keel::box2d
