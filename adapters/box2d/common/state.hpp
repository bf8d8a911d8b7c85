// The Box2D world, and all that the adapter adds to it. All state that affects later steps is here,
// as plain values in arrays indexed by slot; the rest of the adapter holds only scratch space.
#pragma once

#include <box2d/box2d.h>

#include <array>
#include <cstdint>
#include <map>
#include <utility>

#include "box2d/common/convert.hpp"
#include "keel/limits.hpp"
#include "keel/solver/adapter.hpp"
#include "keel/solver/slots.hpp"
#include "kit/planar/edge_index.hpp"
#include "kit/planar/islands.hpp"
#include "kit/planar/slot_table.hpp"
#include "kit/support/slot_list.hpp"
#include "kit/support/state_reader.hpp"

namespace keel::box2d {

using kit::isWithin;
using kit::kUnlisted;
using planar::IslandMark;

/// The largest position or angle of a body, in metres or radians. No body that Keel accepts can
/// travel this far, and Box2D's continuous collision overflows not far beyond.
inline constexpr float kMaxPosition = 10 * limits::kMaxDistance;

/// A bound above any speed, force or impulse of a simulation that has not overflowed.
inline constexpr float kMaxMagnitude = 1e32F;

inline bool isWithin(b2Vec2 v, float bound) { return isWithin(toVec3(v), bound); }

struct BodySlot {
  b2Body* body{};  ///< Null while the slot is free. The body's user data is the slot's index.
  BodyId id{};
  b2Joint* lock{};  ///< The joint that holds the body's translation locks, if it has any.
  std::uint32_t awakeIndex{kUnlisted};   ///< The body's index in `State::awake`.
  std::uint32_t editedIndex{kUnlisted};  ///< The body's index in `State::edited`.
  float restSeconds{};                   ///< How long the body has been below the sleep thresholds.
  std::uint8_t ccd{};                    ///< A `CcdMode`.
  bool canSleep{};
  bool lockX : 1 {}, lockY : 1 {};
  IslandMark mark{};

  bool awake() const { return awakeIndex != kUnlisted; }
};

/// A collider's true outline, which queries use. Its fixtures only approximate it.
struct ColliderSlot {
  ColliderId id{};  ///< Null while the slot is free.
  Shape shape{};
  b2Transform offset{};

  float skin{};  ///< How far outside the outline the collider's fixtures begin to touch.

  /// The collider's fixtures follow one another in their body's list.
  std::uint32_t fixtureCount{};
  b2Fixture* firstFixture{};

  b2Body& body() const { return *firstFixture->GetBody(); }

  /// `visit` may destroy the fixture.
  template <class Visit>
  void forEachFixture(Visit visit) const {
    b2Fixture* next = firstFixture;
    for (std::uint32_t i = 0; i < fixtureCount; ++i) visit(*std::exchange(next, next->GetNext()));
  }
};

/// Pointers to what a joint carries between steps: its impulses and its motor's speed, then nulls.
using WarmStart = std::array<float*, 6>;

struct JointSlot {
  /// Null while the slot is free. The joint's user data is the slot's index plus 1.
  b2Joint* joint{};

  WarmStart (*warmStart)(b2Joint&){};  ///< The accessor for the class of `joint`.
  JointId id{};
  JointType type{};

  /// The joint's reaction in the last step that solved it.
  b2Vec2 force{0, 0};
  float torque{};
};

/// A fixture's user data is its collider's slot. This flag above it marks the second of a hollow
/// shape's two chains, which queries skip.
inline constexpr std::uintptr_t kBackSide = std::uintptr_t{1} << kSlotBits;

inline bool isBackSide(b2Fixture& fixture) {
  return (fixture.GetUserData().pointer & kBackSide) != 0;
}

/// Returns the filter of a fixture that is one piece of a tile map or a concave polygon. Nothing
/// filters by it, so it holds the piece's number.
inline b2Filter numbered(std::uint32_t piece) {
  b2Filter filter;
  filter.categoryBits = static_cast<uint16>(piece);
  filter.maskBits = static_cast<uint16>(piece >> 16);
  return filter;
}

/// Returns a leaf's number as `SolverHit::triangle` gives it. It means nothing for a convex solid.
inline std::uint32_t pieceOf(b2Fixture& fixture, int32 child) {
  const b2Filter& filter = fixture.GetFilterData();
  if (fixture.GetType() != b2Shape::e_chain)
    return filter.categoryBits | std::uint32_t{filter.maskBits} << 16;
  return static_cast<std::uint32_t>(
      isBackSide(fixture) ? fixture.GetShape()->GetChildCount() - 1 - child : child);
}

/// Whether the fixture is an outline's chain, or an edge of a tile map.
inline bool isSegment(const b2Fixture& fixture) {
  return fixture.GetType() == b2Shape::e_chain || fixture.GetType() == b2Shape::e_edge;
}

inline std::uint32_t slotOf(b2Fixture& fixture) {
  return static_cast<std::uint32_t>(fixture.GetUserData().pointer & (kBackSide - 1));
}

inline std::uint32_t slotOf(b2Body& body) {
  return static_cast<std::uint32_t>(body.GetUserData().pointer);
}

/// Returns `kUnlisted` for the joint of a translation lock.
inline std::uint32_t slotOf(b2Joint& joint) {
  return static_cast<std::uint32_t>(joint.GetUserData().pointer - 1);
}

using keel::slotOf;

/// The contacts in which no body is awake. internals/contact_list.hpp keeps this list.
struct IdleContacts {
  b2Contact* first{};
  b2Contact* last{};
  int32 count{};
  bool apart{};  ///< Whether the list is now cut off from Box2D's.
};

struct State {
  explicit State(const SolverSettings& initial) : settings(initial), world(toB2(initial.gravity)) {
    const b2BodyDef def;
    ground = world.CreateBody(&def);
  }

  SolverSettings settings;
  b2World world;
  planar::SlotTable<BodySlot> bodies;
  planar::SlotTable<ColliderSlot> colliders;
  planar::SlotTable<JointSlot> joints;

  /// The fixtures of each tile map's edges, by the collider's slot. See
  /// internals/tile_fixtures.hpp.
  std::map<std::uint32_t, planar::EdgeIndex<b2Fixture*>> tileMaps;

  /// The slots of the bodies that Box2D simulates, for which it has no list of its own.
  detail::Vector<std::uint32_t> awake;

  /// The slots of the bodies whose contacts with sleepers are out of date.
  detail::Vector<std::uint32_t> edited;

  std::uint32_t movableCount{};  ///< The number of dynamic and kinematic bodies.

  /// The body that translation locks and joints to the world are attached to. It is static, sits at
  /// the origin, has no slot and no fixtures, and in Box2D's list comes after the bodies that
  /// can move and before the static ones.
  b2Body* ground{};

  IdleContacts idle;

  bool anyAsleep() const { return awake.size() < movableCount; }
};

using AwakeList = kit::BodyList<&State::awake, &BodySlot::awakeIndex>;
using EditedList = kit::BodyList<&State::edited, &BodySlot::editedIndex>;

/// Returns null unless `adapter` is a running Box2D adapter, or wraps one.
State* stateOf(const SolverAdapter& adapter);

inline BodyMotion motionOf(const BodySlot& slot) {
  const b2Body& body = *slot.body;
  return {.body = slot.id,
          .pose = toPose(body.GetTransform()),
          .linearVelocity = toVec3(body.GetLinearVelocity()),
          .angularVelocity = {0, 0, body.GetAngularVelocity()},
          .sleeping = body.GetType() == b2_dynamicBody && !body.IsAwake()};
}

}  // namespace keel::box2d
