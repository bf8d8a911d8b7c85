// Box2D fixes a joint's effective mass for the whole step. When a small body on a long arm is far
// from where its joint wants it, each sub-step then overshoots by more than the last.
//
// A body that comes out of a step impossibly fast is put back and stopped. For a while it then
// resists turning as much as its arm does, with which the joint converges.
#pragma once

#include <cmath>

#include "box2d3/state.hpp"

namespace keel::box2d3 {

class Runaways {
 public:
  explicit Runaways(State& state) : state_(state) {}

  /// Forgets every body that was put back, for a new Box2D world.
  void clear() {
    stabilized_.clear();
    anyPutBack_ = false;
  }

  void beginStep();

  /// Checks a body that the step moved. Returns true if the body had run away, and now stands at
  /// `last`.
  bool check(BodySlot& body, const BodyMotion& motion) {
    const b2Vec2 shift = toB2(motion.pose.position) - body.last.p;
    const float farthest = fromMetres(kFastest * state_.dt + 1);
    const bool plausible =
        lengthSquared(motion.linearVelocity) < kFastest * kFastest &&
        isPlausibleSpin(body, motion.angularVelocity.z) &&
        b2LengthSquared(shift) < farthest * farthest + 8 * b2LengthSquared(body.mass.center);
    if (plausible) return false;
    if (body.type == b2_dynamicBody) {
      putBack(body);
    } else {
      advanceKinematic(body);
    }
    return true;
  }

 private:
  static constexpr float kFastest = 2.5F * kMaxSpeed;  // more than a bounce off a kinematic body

  // A small body that hits something fast may really spin past any bound.
  bool isPlausibleSpin(const BodySlot& body, float spin) const {
    return std::abs(spin) * state_.dt < 100 ||
           (std::abs(spin) < 1e7F && b2Body_GetJointCount(body.body) == 0);
  }

  void putBack(BodySlot& body);
  void advanceKinematic(BodySlot& body) const;

  State& state_;
  detail::Vector<BodyId> stabilized_;
  bool anyPutBack_{};
};

}  // namespace keel::box2d3
