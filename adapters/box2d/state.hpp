// The Box2D world, and all that the adapter adds to it. Whatever shapes the future is here, as
// plain values in arrays indexed by slot; the rest of the adapter holds only scratch space.
#pragma once

#include <box2d/box2d.h>

#include <cstdint>
#include <vector>

#include "convert.hpp"
#include "keel/solver/records.hpp"

namespace keel::box2d {

inline constexpr std::uint32_t kNotAwake = ~std::uint32_t{};

/// How far the search for resting islands has got with a body. `Unseen` between steps.
enum class IslandMark : std::uint8_t { Unseen, Reached, Restless };

struct BodySlot {
  b2Body* body{};  ///< Null while the slot is free. Its user data is the slot's index.
  BodyId id{};
  std::uint32_t awakeIndex{kNotAwake};  ///< Its place in `State::awake`.
  float restSeconds{};                  ///< How long it has been below the sleep thresholds.
  bool canSleep{};
  bool lockX{}, lockY{};
  bool edited{};  ///< Whether it is in `State::edited`.
  IslandMark mark{};

  bool awake() const { return awakeIndex != kNotAwake; }
};

/// A collider's true outline, which queries use. Its fixtures only approximate it.
struct ColliderSlot {
  ColliderId id{};  ///< Null while the slot is free.
  Shape shape{};
  b2Transform offset{};
  std::uint32_t body{};  ///< A slot.
  float skin{};          ///< How far outside the outline its fixtures begin to touch.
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

using keel::slotOf;

struct State {
  explicit State(const SolverSettings& initial) : settings(initial), world(toB2(initial.gravity)) {}

  SolverSettings settings;
  b2World world;
  std::vector<BodySlot> bodies;
  std::vector<ColliderSlot> colliders;

  /// The slots of the bodies that Box2D simulates, for which it has no list of its own.
  std::vector<std::uint32_t> awake;

  /// The slots of the bodies whose contacts with sleepers are out of date.
  std::vector<std::uint32_t> edited;

  std::uint32_t movableCount{};  ///< Of dynamic and kinematic bodies.

  /// What the joints of translation locks hold on to. It has no slot and no fixtures.
  b2Body* lockAnchor{};

  bool forcesApplied{};  ///< Since the last step.

  bool anyAsleep() const { return awake.size() < movableCount; }
};

/// Box2D offers this only as const, though the world that owns it is not.
inline b2ContactManager& contactManager(b2World& world) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
  return const_cast<b2ContactManager&>(world.GetContactManager());
}

inline BodyMotion motionOf(const BodySlot& slot) {
  const b2Body& body = *slot.body;
  return {.body = slot.id,
          .pose = toPose(body.GetTransform()),
          .linearVelocity = toVec3(body.GetLinearVelocity()),
          .angularVelocity = {0, 0, body.GetAngularVelocity()},
          .sleeping = body.GetType() == b2_dynamicBody && !body.IsAwake()};
}

}  // namespace keel::box2d
