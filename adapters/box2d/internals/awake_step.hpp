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

/// The members that a step overwrites and puts back. It is kept only to save allocations.
struct StepScratch {
  struct BodyLinks {
    b2Body* next;
    b2Fixture* fixtures;
  };

  struct ContactLinks {
    b2Contact* contact;
    b2Contact* previous;
    b2Contact* next;
  };

  detail::Vector<BodyLinks> bodies;       ///< One for each body of `State::awake` that was solved.
  detail::Vector<ContactLinks> contacts;  ///< One for each contact that continuous collision sees.
};

class AwakeStep {
 public:
  AwakeStep(State& state, PairSearch& pairs, StepScratch& scratch);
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

  /// Lists the bodies that the sweep let into an outline.
  void findMissed(detail::Vector<BodyId>& missed) const;

 private:
  void hideJoints();
  void listAwakeBodies();
  void listSweptContacts();
  void relistContacts(b2Contact* first);

  State& state_;
  PairSearch& pairs_;
  ActiveContactsOnly activeOnly_;
  b2TimeStep step_{};

  // What the world's lists were.
  b2Body* firstBody_;
  b2Joint* firstJoint_;
  int32 bodyCount_, jointCount_;
  StepScratch& links_;
};

}  // namespace keel::box2d
