// What a world's state holds about characters, beyond their bodies. Values are in SI units unless a
// comment says otherwise.
#pragma once

#include <memory>

#include "core/loading.hpp"
#include "math/up.hpp"
#include "schema/tables/characters.hpp"

namespace keel::detail {

/// A character's place in its table. A game knows a character only by its body's id.
using CharacterId = ControllerId;

/// A surface whose normal points up less than this is a wall, whatever the slope limit.
inline constexpr float kMinGroundNormalUp = 0.05F;

/// A checked character description, and the values derived from it.
struct CharacterSpec {
  CharacterDesc desc{};  ///< The authored description, less what the record and its body hold.
  Shape shape{};         ///< The shape of its collider, in game units.
  Pose offset{};         ///< The offset of its collider, in game units.

  /// cos(slopeLimit): a surface is ground if its normal points up at least this much.
  float minGroundNormalUp{};
  float stepHeight{}, skin{}, snap{}, maxPushForce{};
  float halfWidth{}, halfHeight{};  ///< The width is the least across the shape.
  float outerRadius{};              ///< No point of the shape is further than this from its axis.
  bool topDown{};

  MassProperties mass{};  ///< What the core's solver takes the character for.
  bool weighs{};
  float brakingForce{}, crushForce{};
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
  /// The one-way collider that it stood on when it began to drop. `anchor` is still on that.
  ColliderId droppedFrom{};
  bool carries{};         ///< The ground is of a kind that can move.
  std::uint32_t piece{};  ///< Kept only for ground whose pieces differ in more than their place.
  bool wedged{};          ///< The ground is too steep, but something holds the character on it.
};
KEEL_TABLE(GroundState, KEEL_ROW(ground), KEEL_ROW(toPoint, .range = kSavedPosition),
           KEEL_ROW(normal, .range = within(2)), KEEL_ROW(velocity, .range = within(kFinite)),
           KEEL_ROW(groundPlane, .range = within(2)), KEEL_ROW(anchor, .range = kSavedPosition),
           KEEL_ROW(dropping), KEEL_ROW(droppedFrom, .since = 2), KEEL_ROW(carries, .since = 2),
           KEEL_ROW(piece, .since = 2), KEEL_ROW(wedged, .since = 2));

/// How a character is moving, and how it is being pushed about.
struct Momentum {
  Vec3 velocity{};      ///< What the game's last move left of the velocity that it asked for.
  double movedUntil{};  ///< The world's time up to which the game's moves have taken the character.
  Vec3 knockback{};     ///< The next move hands its vertical part to the game.
  float pressure{};     ///< The force that has lately squeezed the character.
  bool crushed{};
  ColliderId pushed{};  ///< A body's collider that the last move brought up to its speed,
  Vec3 pushedTo{};      ///< and that velocity.
  Vec3 owed{};          ///< The impulse that its feet have yet to give dynamic ground.
  Vec3 carried{};  ///< The velocity that it shares with a body that bears it but cannot drive it.
};
KEEL_TABLE(Momentum, KEEL_ROW(velocity, .range = within(kFinite)), KEEL_ROW(movedUntil),
           KEEL_ROW(knockback, .range = within(limits::kMaxSpeed)),
           KEEL_ROW(pressure, .range = nonNegative(kFinite)), KEEL_ROW(crushed), KEEL_ROW(pushed),
           KEEL_ROW(pushedTo, .range = within(kFinite)), KEEL_ROW(owed, .range = within(kFinite)),
           KEEL_ROW(carried, .range = within(limits::kMaxSpeed)));

/// A character that is inside another walks out, and until then other characters pass through it.
struct Parting {
  Vec3 direction{};       ///< Zero unless it is on its way out.
  std::uint32_t turns{};  ///< How often the level has blocked it.
};
KEEL_TABLE(Parting, KEEL_ROW(direction, .range = within(2)), KEEL_ROW(turns));

/// Which way a character stands and looks, as authored.
struct Bearing {
  std::optional<Vec3> up{}, facing{};
};
KEEL_TABLE(Bearing, KEEL_ROW(up, .form = VectorForm::Direction),
           KEEL_ROW(facing, .form = VectorForm::Direction));

/// All that a move reads of the last one, and leaves for the next.
struct Gait {
  GroundState groundState{};
  Momentum momentum{};
  Parting parting{};
};

/// Returns whether the character has a velocity of its own, which only a step can change.
inline bool coasts(const Momentum& momentum) {
  return momentum.knockback != Vec3{} || momentum.carried != Vec3{};
}

inline bool isRestless(const Gait& gait) {
  return gait.groundState.carries || coasts(gait.momentum) || gait.momentum.pressure > 0;
}

struct CharacterRecord : Gait {
  const Gait& gait() const { return *this; }

  CharacterId id{};
  BodyId body{};
  std::shared_ptr<const CharacterSpec> spec{};
  Bearing bearing{};
};
KEEL_TABLE(CharacterRecord, KEEL_ROW(id, .required = true), KEEL_ROW(body),
           KEEL_ROW(spec, .required = true, .flat = true), KEEL_ROW(groundState, .hidden = true),
           KEEL_ROW(momentum, .since = 2, .hidden = true),
           KEEL_ROW(parting, .since = 2, .hidden = true), KEEL_ROW(bearing, .since = 2));

/// The moves that a character has made since the last step.
struct TickMove {
  BodyId id{};
  Vec3 start{};      ///< Where the feet were when the tick began.
  Vec3 gameStart{};  ///< `start` in game units.
  BodyId carrier{};  ///< The body whose motion in this tick the character has already ridden.
  float landing{};   ///< How fast it was falling when it came down on a dynamic body.
  Vec3 drift{};      ///< How far its ground and what rides there go in this tick.
};

template <>
struct Schema<TickMove> {
  static constexpr const char* kSubject = "this tick's moves of";
  KEEL_ROWS(TickMove, KEEL_ROW(id, .required = true), KEEL_ROW(start, .range = kSavedPosition),
            KEEL_ROW(gameStart, .unit = Unit::Length, .range = kSavedPosition), KEEL_ROW(carrier),
            KEEL_ROW(landing, .since = 2, .range = nonNegative(limits::kMaxSpeed)),
            KEEL_ROW(drift, .since = 2, .range = within(kFinite)));
};

struct Restless {
  BodyId id{};
};

struct CharacterState {
  Table<CharacterRecord> table;
  DenseSet<TickMove> tickMoves;
  DenseSet<Restless>
      restless;  ///< Those that a step must visit even if the game did not move them.
};

inline const CharacterState& charactersOf(const State& state) {
  return state.otherKinds.get<CharacterState>();
}
inline CharacterState& editCharacters(State& state) {
  return state.otherKinds.edit<CharacterState>();
}

/// Returns the direction in which the character stands, whatever its mode.
inline Vec3 axisOf(const State& state, const Bearing& bearing) {
  return bearing.up ? normalized(*bearing.up) : state.up;
}

inline Up upOf(const State& state, const CharacterRecord& character) {
  return {character.spec->topDown ? Vec3{} : axisOf(state, character.bearing)};
}

}  // namespace keel::detail
