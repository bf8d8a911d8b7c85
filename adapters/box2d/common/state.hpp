// The Box2D world, and all that the adapter adds to it. Whatever shapes the future is here, as
// plain values in arrays indexed by slot; the rest of the adapter holds only scratch space.
#pragma once

#include <box2d/box2d.h>

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "box2d/common/convert.hpp"
#include "keel/limits.hpp"
#include "keel/solver/adapter.hpp"
#include "keel/solver/slots.hpp"
#include "kit/planar/islands.hpp"
#include "kit/support/slot_list.hpp"
#include "kit/support/state_reader.hpp"

namespace keel::box2d {

using kit::isWithin;
using kit::kUnlisted;
using planar::IslandMark;

/// In metres or radians. No body that Keel accepts can travel this far, and Box2D's continuous
/// collision overflows not far beyond.
inline constexpr float kFarthest = 10 * limits::kMaxDistance;

/// Above any sound speed, force or impulse.
inline constexpr float kGreatest = 1e32F;

inline bool isWithin(b2Vec2 v, float bound) { return isWithin(toVec3(v), bound); }

struct BodySlot {
  b2Body* body{};  ///< Null while the slot is free. Its user data is the slot's index.
  BodyId id{};
  b2Joint* lock{};                       ///< Holds its translation locks, if it has any.
  std::uint32_t awakeIndex{kUnlisted};   ///< Its place in `State::awake`.
  std::uint32_t editedIndex{kUnlisted};  ///< Its place in `State::edited`.
  float restSeconds{};                   ///< How long it has been below the sleep thresholds.
  bool canSleep{};
  bool lockX{}, lockY{};
  IslandMark mark{};

  bool awake() const { return awakeIndex != kUnlisted; }
};

/// A collider's true outline, which queries use. Its fixtures only approximate it.
struct ColliderSlot {
  ColliderId id{};  ///< Null while the slot is free.
  Shape shape{};
  b2Transform offset{};

  float skin{};  ///< How far outside the outline its fixtures begin to touch.

  /// Its fixtures follow one another in their body's list.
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
  b2Joint* joint{};  ///< Null while the slot is free. Its user data is the slot's index plus 1.
  WarmStart (*warmStart)(b2Joint&){};  ///< The accessor for the class of `joint`.
  JointId id{};
  JointType type{};

  /// Its reaction in the last step that solved it.
  b2Vec2 force{0, 0};
  float torque{};
};

/// A fixture's user data is its collider's slot, with flags in the bits above.
using FixtureFlag = std::uintptr_t;

/// The second of a hollow shape's two chains, which queries skip.
inline constexpr FixtureFlag kBackSide = FixtureFlag{1} << kSlotBits;

/// Its contacts ask for their surface on every step. Setting this never changes a result.
inline constexpr FixtureFlag kLiveSurface = kBackSide << 1;

inline bool hasFlag(b2Fixture& fixture, FixtureFlag flag) {
  return (fixture.GetUserData().pointer & flag) != 0;
}

inline void setFlag(b2Fixture& fixture, FixtureFlag flag) { fixture.GetUserData().pointer |= flag; }

inline std::uint32_t slotOf(b2Fixture& fixture) {
  return static_cast<std::uint32_t>(fixture.GetUserData().pointer & (kBackSide - 1));
}

inline std::uint32_t slotOf(b2Body& body) {
  return static_cast<std::uint32_t>(body.GetUserData().pointer);
}

/// `kUnlisted` for a lock.
inline std::uint32_t slotOf(b2Joint& joint) {
  return static_cast<std::uint32_t>(joint.GetUserData().pointer - 1);
}

using keel::slotOf;

struct State {
  explicit State(const SolverSettings& initial) : settings(initial), world(toB2(initial.gravity)) {
    const b2BodyDef def;
    ground = world.CreateBody(&def);
  }

  SolverSettings settings;
  b2World world;
  std::vector<BodySlot> bodies;
  std::vector<ColliderSlot> colliders;
  std::vector<JointSlot> joints;

  /// The slots of the bodies that Box2D simulates, for which it has no list of its own.
  std::vector<std::uint32_t> awake;

  /// The slots of the bodies whose contacts with sleepers are out of date.
  std::vector<std::uint32_t> edited;

  std::uint32_t movableCount{};  ///< Of dynamic and kinematic bodies.

  /// What locks and joints to the world hold on to. It is static, sits at the origin, has no slot
  /// and no fixtures, and is last in Box2D's list.
  b2Body* ground{};

  bool forcesApplied{};  ///< Since the last step.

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
