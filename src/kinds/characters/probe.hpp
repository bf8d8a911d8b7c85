// A character's two queries to the solver: an overlap around it, and a sweep ahead of it.
//
// The probe filters out what does not block the character, classifies ground, and sorts the
// solver's hits, so that no answer depends on how a broad phase was built. A piece is one convex
// part of a collider, such as a triangle. All values are in SI units.
#pragma once

#include <optional>
#include <span>

#include "core/world.hpp"
#include "keel/solver/queries.hpp"
#include "kinds/characters/records.hpp"
#include "kinds/characters/riding.hpp"
#include "kinds/characters/touch.hpp"

namespace keel::detail {

inline constexpr float kCosOneDegree = 0.99985F;

enum class Dropping {
  No,
  ThroughNearby,  ///< Drop through only the one-way colliders that the character touches.
  ThroughAll,
};

/// What stops a character, beside static and kinematic colliders. The step has it meet whatever
/// does not, by their masses.
enum class Blockers {
  All,
  AllButImpacts,   ///< Not a dynamic body that is overhead, or is flying at the character.
  LevelAndGround,  ///< Dynamic bodies and other characters only if it can stand on them.
  Level,
};

class Probe {
 public:
  /// `own` is the character's collider, or a candidate for it. `feet` is where it starts.
  Probe(World& world, const CharacterRecord& character, const ColliderRecord& own, Vec3 feet);

  const CharacterSpec& spec() const { return spec_; }
  MoveBuffers& buffers() const { return buffers_; }
  Up up() const { return up_; }

  void setBlockers(Blockers blockers) { blockers_ = blockers; }

  /// Makes queries see this body alone.
  void seeOnly(BodyId body) { only_ = body; }

  /// Makes all queries ignore the body.
  void passThrough(BodyId body) { passed_ = body; }

  /// Makes queries treat the body as if it had already been moved by `change`, if there is one.
  void lookAhead(BodyId body, const std::optional<Pose>& change);

  /// Makes queries ignore all that is aboard, until `endRide`.
  void beginRide(const std::optional<Carriage>& carriage);

  /// Makes queries treat all that is aboard as if it had made its move. `feet` is where the
  /// character is now.
  void endRide(const std::optional<Carriage>& carriage, Vec3 feet);

  /// Returns the motion by which queries move the body on.
  Pose leadOf(const BodyRecord& body) const;

  /// Returns the shortest way out of `other` from `feet`, or zero if the character is not inside.
  Vec3 wayOutOf(const CharacterRecord& other, Vec3 feet) const;

  /// `from` is a one-way collider to drop through in any case, or null.
  void setDropping(Dropping dropping, ColliderId from) {
    dropping_ = dropping;
    droppedFrom_ = from;
  }

  /// Whether the last `overlap` skipped a collider only because the character is dropping through
  /// it.
  bool droppedThroughOneWay() const { return droppedThroughOneWay_; }

  /// Whether any query has let the character through a collider: a one-way one, from any side, or
  /// one whose contact is left to the step.
  bool passedAny() const { return passedAny_; }

  /// Returns the pieces within `margin`, nearest first. The span is valid until the next call.
  std::span<Touch> overlap(Vec3 feet, float margin);

  /// The same, with the bodies that are left to the step too. Returns nothing if no query met any.
  std::span<Touch> overlapPassed(Vec3 feet, float margin);

  /// Returns the first piece that the character would come within a skin width of, going `distance`
  /// along `direction`. With `findOverlaps`, a piece that it starts inside is returned first, with
  /// a negative gap.
  std::optional<Touch> sweep(Vec3 feet, Vec3 direction, float distance, bool findOverlaps = false);

  /// Returns the gap that the character should keep to the piece.
  float clearanceOf(const Touch& touch) const;

  const BodyRecord& bodyOf(const Touch& touch) const {
    return world_.state.bodies[world_.state.colliders[touch.collider].body];
  }

  /// Sets the normal of the surface that the character stands on, from which steps are measured.
  void setSlope(Vec3 normal) { slope_ = normal; }

  /// Returns how far above the feet the slope has risen, under `point`. It is never negative.
  float riseOfSlope(Vec3 point, Vec3 feet) const;

  /// Whether the point is no higher than a step.
  bool isLow(Vec3 point, Vec3 feet) const {
    const float excess = up_.heightOf(point - feet) - (spec_.stepHeight + spec_.skin / 2);
    return excess <= 0 || excess <= riseOfSlope(point, feet);
  }

  bool isWalkable(Vec3 normal) const { return up_.heightOf(normal) >= spec_.minGroundNormalUp; }

  /// Whether the character can collide with the collider at all.
  bool isObstacle(const ColliderRecord& other) const;

 private:
  class Sink;

  template <class Query>
  void runQuery(Query query, Sink& sink);

  bool sees(const BodyRecord& body, bool ahead) const;
  bool leavesToStep(const Touch& touch, Vec3 feet) const;
  bool heeds(const ColliderRecord& other);
  Passage passageOf(const Touch& touch, Vec3 feet, float startGap) const;
  void notePasses(float reach);
  bool isGround(const Touch& touch, Vec3 feet) const;

  World& world_;
  const CharacterRecord& character_;
  const CharacterSpec& spec_;
  const ColliderRecord& own_;
  MoveBuffers& buffers_;
  Vec3 start_;
  Vec3 axis_;  // The direction in which the shape stands.
  Up up_;
  Pose offset_;  // The shape's pose, in world axes and from the feet.
  Vec3 slope_;   // Zero in the air.
  Blockers blockers_{};
  BodyId only_, passed_;
  std::optional<Carriage> carriage_;  // What is left out of the ordinary query.
  bool riding_{};                     // If not, that is queried separately.
  Dropping dropping_{};
  ColliderId droppedFrom_;
  bool droppedThroughOneWay_{}, passedAny_{};
};

/// Whether the contact is on a face, and not on an edge or a corner.
inline bool isOnFace(const Touch& touch) { return dot(touch.normal, touch.face) > kCosOneDegree; }

}  // namespace keel::detail
