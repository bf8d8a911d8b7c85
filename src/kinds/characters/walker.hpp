// The geometry of one character move: sliding, climbing steps and snapping to the ground. A walker
// changes nothing in the world, and leaves its hits in `MoveBuffers::hits`. All values are in SI
// units.
#pragma once

#include <optional>
#include <span>

#include "kinds/characters/probe.hpp"
#include "kinds/characters/separation.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class Walker {
 public:
  /// `groundPlane` is the normal of the ground plane that the character stands on, or empty in the
  /// air.
  Walker(Probe& probe, Vec3 feet, std::optional<Vec3> groundPlane);

  /// Carries the character by `shift`, the motion of the platform that it stands on.
  void ride(Vec3 shift);

  void walk(Vec3 velocity, float dt, bool snap);

  /// Puts the character back where it began, in the air.
  void restart();

  /// For a character in the air: `velocity` is what its last move left, and `knockback` is what the
  /// step has added.
  void resumeFall(Vec3 velocity, Vec3 knockback);

  /// Whether a walk at this velocity would begin by leaving the ground.
  bool isJump(Vec3 velocity) const { return groundPlane_ && movesOff(velocity, *groundPlane_); }

  /// Walks by `shift`, which something else has caused, and leaves `velocity` alone.
  void shove(Vec3 shift);

  Vec3 feet() const { return feet_; }
  Vec3 velocity() const { return velocity_; }
  std::optional<Vec3> groundPlane() const { return groundPlane_; }

  /// The ground contact, if any. Its `face` is the ground normal to report.
  const std::optional<Touch>& ground() const { return ground_; }

 private:
  /// A distance below this many metres is rounding error.
  static constexpr float kNegligible = 1e-6F;

  /// A character that has not moved stays exactly in place if its gap is wrong by less than this
  /// many skin widths.
  static constexpr float kRestingTolerance = 0.1F;

  /// Where a slide was first stopped by something that may be a step.
  struct Riser {
    Touch touch{};
    Vec3 feet{}, remaining{};
    std::size_t earlierHits{};
  };

  /// The result of a slide, which a step up may still replace.
  struct Slide {
    Vec3 feet{};
    std::optional<Vec3> groundPlane{};
    std::optional<Riser> riser{};
  };

  void walkSubstep(float dt, bool snap);
  std::optional<Surroundings> moveIfClear(Vec3 wanted, float snap);
  Slide slide(Vec3 from, Vec3 wanted, std::optional<Vec3> groundPlane, float snap);
  void noteRiser(Slide& path, const Touch& touch, Vec3 remaining) const;
  std::optional<Riser> findGrazedRiser(const Surroundings& around, Vec3 wanted) const;
  bool stepUp(Slide& path);
  std::optional<Vec3> stepOver(const Riser& riser, float minForward, Vec3 blockedAt);
  void snapToGround(const Surroundings& seen, float reach, bool metGround, Vec3 stride = {});
  void snapBySweep(float reach, Vec3 stride, float tolerance);

  Vec3 clipMotion(Vec3 wanted, std::size_t firstHit, std::optional<Vec3> groundPlane,
                  float snap) const;
  float runOffSlope(Vec3 normal) const;
  void clipVelocity(std::size_t firstHit, bool onGround);
  bool isOnStairs(float drop, Vec3 stride);
  void standInWedgeOfBodies();
  std::optional<Touch> findWedge(std::span<const Touch> touches) const;
  std::optional<Touch> findClamp(std::span<const Touch> touches) const;
  bool isBearing(const Touch& touch) const;
  Vec3 alongGroundPlane(Vec3 motion, Vec3 groundPlane, float lowest) const;
  bool isLedge(const Touch& touch) const;
  bool movesOff(Vec3 velocity, Vec3 normal) const;
  bool isMovingOff(Vec3 normal) const { return movesOff(velocity_, normal); }
  Vec3 normalOfGround(const Touch& touch) const;
  Vec3 groundPlaneOf(const Touch& touch) const;

  float heightOf(Vec3 v) const { return up_.heightOf(v); }
  Vec3 horizontal(Vec3 v) const { return up_.horizontal(v); }

  Probe& probe_;
  const CharacterSpec& spec_;
  Up up_;
  Vector<Touch>& hits_;
  Vec3 start_, feet_, velocity_;
  Vec3 lastVelocity_;  // Zero unless the character was in the air.
  std::optional<Vec3> groundPlane_;
  std::optional<Touch> ground_;
  bool wasHeldUp_;           // By ground, or by the step.
  bool findOverlaps_{true};  // The next sweep must also check for initial overlaps.
};

}  // namespace keel::detail
