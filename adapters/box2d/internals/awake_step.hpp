// `b2World::Step` in its four parts, over only what is awake.
//
// Box2D's own step walks every body, joint and contact several times. Here the world's lists hold
// only the awake bodies and their contacts while it runs, and are whole again afterwards. Box2D
// resets its marks on an object only if that is in a list, so the rest are reset here.
#pragma once

#include "box2d/common/state.hpp"
#include "box2d/internals/contact_list.hpp"
#include "box2d/internals/pair_search.hpp"

namespace keel::box2d {

/// The members of a body that are overwritten while it is solved.
struct BodyLinks {
  b2Body* next;
  b2Fixture* fixtures;
};

class AwakeStep {
 public:
  /// `scratch` only saves allocations.
  AwakeStep(State& state, PairSearch& pairs, detail::Vector<BodyLinks>& scratch);
  AwakeStep(const AwakeStep&) = delete;
  AwakeStep& operator=(const AwakeStep&) = delete;

  /// Also clears the bodies' forces.
  ~AwakeStep();

  /// Runs the narrow phase of the active contacts.
  void collide();

  /// Solves the awake bodies. Whatever touches or is joined to one must be awake too, or static.
  void solve(float dt, int velocityIterations, int positionIterations);

  /// Moves the solved bodies' leaves, and makes their new contacts.
  void findPairs();

  /// Runs continuous collision. It asserts on a NaN, so check the bodies first.
  void sweep();

 private:
  void hideJoints();
  void listAwakeBodies();

  State& state_;
  PairSearch& pairs_;
  ActiveContactsOnly activeOnly_;
  b2TimeStep step_{};

  // What the world's lists were.
  b2Body* firstBody_;
  b2Joint* firstJoint_;
  int32 bodyCount_, jointCount_;
  detail::Vector<BodyLinks>& links_;  ///< One for each body of `State::awake` that was solved.
};

}  // namespace keel::box2d
