// What a world's state holds about characters, beyond their bodies. Values are in SI units unless a
// comment says otherwise.
#pragma once

#include <memory>

#include "core/loading.hpp"
#include "schema/tables/characters.hpp"

namespace keel::detail {

/// A character's place in its table. A game knows a character only by its body's id.
using CharacterId = ControllerId;

/// A surface whose normal points up less than this is a wall, whatever the slope limit.
inline constexpr float kMinGroundNormalUp = 0.05F;

/// A checked character description, and the values derived from it.
struct CharacterSpec {
  CharacterDesc desc{};  ///< The authored description, less what the body and collider hold.
  Shape shape{};         ///< The shape of its collider, in game units.
  Pose offset{};         ///< The offset of its collider, in game units.

  /// cos(slopeLimit): a surface is ground if its normal points up at least this much.
  float minGroundNormalUp{};
  float stepHeight{}, skin{}, snap{}, mass{}, maxPushForce{};
};
KEEL_TABLE(CharacterSpec, KEEL_ROW(desc, .required = true, .flat = true));

/// The ground contact that one move leaves for the next. None of it is a position in world space.
struct GroundState {
  ColliderId ground{};  ///< Null in the air. The collider may have been removed since.
  Vec3 toPoint{};       ///< From the feet to the point that the character stands on.
  Vec3 normal{}, velocity{};
  Vec3 groundPlane{};  ///< The normal of the plane that the character walks along.
  Vec3 anchor{};       ///< The feet, in the frame of the ground's body.
  /// The character has begun to drop through a one-way collider that would still hold it.
  bool dropping{};
};
KEEL_TABLE(GroundState, KEEL_ROW(ground), KEEL_ROW(toPoint, .range = kSavedPosition),
           KEEL_ROW(normal, .range = within(2)), KEEL_ROW(velocity, .range = within(kFinite)),
           KEEL_ROW(groundPlane, .range = within(2)), KEEL_ROW(anchor, .range = kSavedPosition),
           KEEL_ROW(dropping));

struct CharacterRecord {
  CharacterId id{};
  BodyId body{};
  std::shared_ptr<const CharacterSpec> spec{};
  GroundState groundState{};
};
KEEL_TABLE(CharacterRecord, KEEL_ROW(id, .required = true), KEEL_ROW(body),
           KEEL_ROW(spec, .required = true, .flat = true), KEEL_ROW(groundState));

/// The moves that a character has made since the last step.
struct TickMove {
  BodyId id{};
  Vec3 start{};      ///< Where the feet were when the tick began.
  Vec3 gameStart{};  ///< `start` in game units.
  BodyId carrier{};  ///< The body whose motion in this tick the character has already ridden.
};

template <>
struct Schema<TickMove> {
  static constexpr const char* kSubject = "this tick's moves of";
  KEEL_ROWS(TickMove, KEEL_ROW(id, .required = true), KEEL_ROW(start, .range = kSavedPosition),
            KEEL_ROW(gameStart, .unit = Unit::Length, .range = kSavedPosition), KEEL_ROW(carrier));
};

struct CharacterState {
  Table<CharacterRecord> table;
  DenseSet<TickMove> tickMoves;
};

inline const CharacterState& charactersOf(const State& state) {
  return state.otherKinds.get<CharacterState>();
}
inline CharacterState& editCharacters(State& state) {
  return state.otherKinds.edit<CharacterState>();
}

}  // namespace keel::detail
