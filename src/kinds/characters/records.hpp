// What a world's state holds about characters, beyond their bodies. In SI units unless it says not.
#pragma once

#include <memory>

#include "keel/character.hpp"

namespace keel::detail {

/// A character's place in its table. A game knows a character only by its body's id.
using CharacterId = Id<struct CharacterTag>;

/// A normal whose `y` is under this is that of a wall, whatever the slope limit.
inline constexpr float kMinGroundNormalUp = 0.05F;

/// A checked description and what follows from it.
struct CharacterSpec {
  CharacterDesc desc{};  ///< As authored, without what its body and its collider hold.
  Shape shape{};         ///< Its collider's, in the world's units like the next.
  Pose offset{};
  float minGroundNormalUp{};  ///< Of the normal of ground.
  float stepHeight{}, skin{}, snap{}, mass{}, maxPushForce{};
};

/// What a move leaves for the next. None of it is a position in world space.
struct GroundState {
  ColliderId ground{};  ///< Null in the air. It may have been removed since.
  Vec3 toPoint{};       ///< From the feet.
  Vec3 normal{}, velocity{};
  Vec3 tread{};     ///< The normal of the plane that it walks along.
  Vec3 anchor{};    ///< The feet, in the frame of the ground's body.
  bool dropping{};  ///< It has begun to drop through a one-way collider that would still hold it.
};

struct CharacterRecord {
  CharacterId id{};
  BodyId body{};
  std::shared_ptr<const CharacterSpec> spec{};
  GroundState groundState{};
};

/// A character that has moved since the last step.
struct TickMove {
  BodyId id{};
  Vec3 start{};      ///< Where the tick began.
  Vec3 gameStart{};  ///< The same in the world's units.
  BodyId carrier{};  ///< The body whose motion in this tick it has already ridden.
};

}  // namespace keel::detail
