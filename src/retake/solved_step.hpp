// What the solver has just done with each body, in a step or in one of its sub-steps.
#pragma once

#include <cstdint>
#include <span>

#include "core/world.hpp"
#include "retake/flight.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Finds the entries of a list of motions by body. Like `DenseSet`'s index, it is never cleared.
class MotionIndex {
 public:
  void add(BodyId body, std::size_t position) {
    slotFor(positions_, body) = static_cast<std::uint32_t>(position);
  }

  template <class Motion>
  Motion* find(std::span<Motion> list, BodyId body) const {
    if (slotOf(body) >= positions_.size()) return nullptr;
    const std::uint32_t position = positions_[slotOf(body)];
    return position < list.size() && list[position].body == body ? &list[position] : nullptr;
  }

 private:
  Vector<std::uint32_t> positions_;
};

struct Acceleration {
  Vec3 linear, angular;
};

/// `State` stays as the whole step found it, which is what rules and hooks go by.
class SolvedStep {
 public:
  void beginStep(World& world);

  /// Takes the solver's output as the start of the next sub-step.
  void beginNextPart();

  World& world() const { return *world_; }
  float seconds() const { return seconds_; }

  /// The time from the start of this sub-step to the end of the whole step.
  float secondsLeft() const { return seconds_ * static_cast<float>(partsLeft_); }

  /// The time by which the velocity between two falling bodies runs ahead of their positions, on
  /// this solver.
  float lead(BodyId a, BodyId b) const;

  /// The last motion of each body that an earlier sub-step moved.
  std::span<const BodyMotion> earlier() const { return earlier_; }

  BodyMotion startOf(BodyId body) const;
  BodyMotion startOf(const ActiveBody& entry) const {
    if (const BodyMotion* last = earlier_.empty() ? nullptr : findEarlier(entry.id)) return *last;
    if (!entry.awake) return {entry.id, entry.motion.pose, {}, {}, true};
    return {entry.id, entry.motion.pose, entry.motion.linear, entry.motion.angular};
  }

  /// Returns whether the solver would hold a body with this motion back, for the length of its
  /// step.
  bool isClamped(const BodyMotion& motion) const {
    return lengthSquared(motion.linearVelocity) >= clampedSpeed_ ||
           lengthSquared(motion.angularVelocity) >= clampedSpin_;
  }

  /// Returns the body's entry in the solver's output, or null.
  BodyMotion* endOf(BodyId body);

  /// Replaces the body's entry in the solver's output, or adds one.
  void setEnd(const BodyMotion& motion);

  /// Returns the body as it began.
  Flight startingFlight(const BodyRecord& body) const;

  /// Returns the flight that takes the body from its start to where the solver put it. That of a
  /// kinematic body, or of one that the solver held back, is the one that it began with.
  Flight solvedFlight(const BodyRecord& body);

  /// Returns what gravity and applied forces do to a body. A sleeper takes neither.
  Acceleration pullOn(const BodyRecord& body) const;

  /// Leaves the points of one of the solver's touching pairs in `Scratch::points`, without their
  /// impulses. Leaves none if the adapter cannot say.
  std::span<const ContactPoint> locate(std::size_t touch) const;

 private:
  const BodyMotion* findEarlier(BodyId body) const {
    return earlierIndex_.find(std::span(earlier_), body);
  }

  World* world_{};
  float seconds_{};
  int partsLeft_{};
  float clampedSpeed_{}, clampedSpin_{};  // squared
  Vector<BodyMotion> earlier_;
  MotionIndex earlierIndex_, endIndex_;
  bool endsIndexed_{};
};

}  // namespace keel::detail
