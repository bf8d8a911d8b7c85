// A character's two questions to the solver: what is around it, and what is ahead of it.
//
// It leaves out what does not block the character, says what is ground, and puts the solver's hits
// in an order of its own, so that no answer depends on how a broad phase was built. All in SI
// units.
#pragma once

#include <optional>
#include <span>

#include "core/world.hpp"
#include "keel/solver/queries.hpp"
#include "kinds/characters/touch.hpp"

namespace keel::detail {

inline constexpr Vec3 kUp{0, 1, 0};
inline constexpr float kCosOneDegree = 0.99985F;

enum class Dropping {
  No,
  ThroughNearby,  ///< Only the one-way colliders that it is touching.
  ThroughAll,
};

class Probe {
 public:
  /// `own` is the character's collider, or one that it might take.
  Probe(World& world, const CharacterSpec& spec, const ColliderRecord& own)
      : world_(world), spec_(spec), own_(own) {}

  const CharacterSpec& spec() const { return spec_; }
  MoveBuffers& buffers() const { return world_.scratch.move; }
  const Bounds& bounds() const { return own_.spec->shape.bounds; }

  /// Sees the body as if it had already been moved by `change`, if there is one.
  void lookAhead(BodyId body, const std::optional<Pose>& change);

  /// Does not see the body at all, until the next call of either.
  void overlook(BodyId body);

  void setDropping(Dropping dropping) { dropping_ = dropping; }

  /// Whether the last `around` passed over a collider only because it is dropping.
  bool wouldBeHeld() const { return wouldBeHeld_; }

  /// Whether it has let the character through any one-way collider, from any side.
  bool passedOneWay() const { return passedOneWay_; }

  /// The pieces within `margin`, nearest first. Valid until the next call.
  std::span<Touch> around(Vec3 feet, float margin);

  /// The first piece that it would come within a skin of, going `distance` along `direction`. With
  /// `wary`, a piece that it must first get out of comes before all, with a negative gap.
  std::optional<Touch> sweep(Vec3 feet, Vec3 direction, float distance, bool wary = false);

  /// The gap that it should have to the piece.
  float clearanceOf(const Touch& touch) const;

  const BodyRecord& bodyOf(const Touch& touch) const {
    return world_.state.bodies[world_.state.colliders[touch.collider].body];
  }

  /// Whether the point is no higher than a step.
  bool isLow(Vec3 point, Vec3 feet) const {
    return point.y - feet.y <= spec_.stepHeight + spec_.skin / 2;
  }

  bool isWalkable(Vec3 normal) const { return normal.y >= spec_.minGroundNormalUp; }

  /// Whether the character can meet the collider at all.
  bool isObstacle(const ColliderRecord& other) const;

 private:
  class Sink;

  template <class Query>
  void ask(Query query, Sink& sink);

  bool blocks(const Touch& touch, Vec3 feet, float startGap);
  bool isGround(const Touch& touch, Vec3 feet) const;

  World& world_;
  const CharacterSpec& spec_;
  const ColliderRecord& own_;
  BodyId setApart_;             // left out of the solver's ordinary search
  std::optional<Pose> change_;  // with which it gets a search of its own
  Dropping dropping_{};
  bool wouldBeHeld_{}, passedOneWay_{};
};

/// Whether it touches a face, and not an edge or a corner.
inline bool isOnFace(const Touch& touch) { return dot(touch.normal, touch.face) > kCosOneDegree; }

}  // namespace keel::detail
