// Takes one move's walk into the frame of whatever carries the character. All in SI units.
//
// On the ground, the game's velocity is relative to that ground, so the character rides first. In
// the air, that velocity is all that it has. If it then runs into a body that it is keeping up
// with, such as the train that it jumped from, the walk is made again from on board.
#pragma once

#include <optional>

#include "kinds/characters/riding.hpp"
#include "kinds/characters/walker.hpp"

namespace keel::detail {

/// A move may be any part of a tick, or longer than one. In seconds.
struct MoveTime {
  float move{}, tick{};
  float elapsed{};  ///< How much of the tick the character's earlier moves have covered.
};

class Transit {
 public:
  /// Notes in `tickMove` what the character has ridden, which it does once in a tick.
  Transit(const World& world, const CharacterRecord& character, const MoveTime& time,
          TickMove& tickMove, Probe& probe, Walker& walker)
      : world_(world),
        character_(character),
        time_(time),
        tickMove_(tickMove),
        probe_(probe),
        walker_(walker),
        start_(walker.feet()) {}

  /// Rides, unless the character `flies`. What the ride runs into takes from `carried`.
  void begin(bool flies, Vec3& carried);

  /// Returns what is left of `velocity`.
  Vec3 walk(Vec3 velocity, bool snap) {
    return flies_ ? fly(velocity, snap) : walkAt(velocity, snap);
  }

 private:
  bool hasRidden() const { return tickMove_.carrier || tickMove_.drift != Vec3{}; }
  std::optional<Carriage> carriage() const;
  Vec3 walkAt(Vec3 velocity, bool snap);
  Vec3 fly(Vec3 velocity, bool snap);
  bool boardLift(Vec3 velocity);
  bool boardWhatItHit(Vec3 velocity);
  void board(const Touch& touch, Vec3 shift);
  void ride(Vec3& carried);

  const World& world_;
  const CharacterRecord& character_;
  MoveTime time_;
  TickMove& tickMove_;
  Probe& probe_;
  Walker& walker_;
  Vec3 start_;
  bool flies_{};
};

}  // namespace keel::detail
