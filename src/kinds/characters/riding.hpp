// Where moving ground will be after the next step, and how far that carries a character.
//
// A move comes before the step, so a rider goes to where its ground is going to be. For the rest of
// the tick it sees that body there, and likewise all else that goes along. All in SI units.
#pragma once

#include <optional>

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "kinds/characters/touch.hpp"

namespace keel::detail {

inline bool isLightFor(const CharacterSpec& spec, const BodyRecord& body) {
  return body.dynamic() && spec.weighs && body.mass->mass < spec.mass.mass;
}

/// Returns whether a character goes wherever this ground goes. On a body lighter than itself it
/// keeps its own `Momentum::carried`, which the step changes by their masses.
bool rides(const CharacterSpec& spec, const BodyRecord& ground);

inline bool canCarry(const BodyRecord& body, const ColliderRecord& surface) {
  return body.settings->type != BodyType::Static || surface.desc().surfaceVelocity != Vec3{};
}

/// Returns the velocity of a conveyor's surface, along the plane with this normal.
Vec3 beltVelocity(const World& world, const ColliderRecord& ground, Vec3 normal);

/// Returns the velocity of the ground's surface at `point`, including a conveyor's.
Vec3 groundVelocity(const World& world, const ColliderRecord& ground, Vec3 point, Vec3 normal,
                    float dt);

/// Returns the velocity at which a character is being carried, to which its walk adds.
Vec3 carriedVelocity(const State& state, const CharacterSpec& spec, const Gait& gait);

/// Returns the transform that a step of `dt` will apply to every point of the body, or nothing if
/// the body will not move or is gone.
std::optional<Pose> predictedStepOf(const World& world, BodyId body, float dt);

struct Ride {
  Vec3 shift{};  ///< How far the character is carried.
  Vec3 drift{};  ///< How far its surroundings go. The rest makes up for what earlier rides missed.
};

/// Returns the character's ride in a tick of `dt`. Returns nothing if nothing carries it, or if its
/// ground is no longer under it, as after a teleport.
std::optional<Ride> rideOf(const World& world, const CharacterRecord& character, float dt);

/// Returns how far the touched body would carry a character that met it from the air, in a tick of
/// `dt`. Returns zero if it cannot be boarded.
Vec3 boardingShiftOf(const World& world, const CharacterRecord& character, const Touch& touch,
                     float dt);

/// Returns whether a motion is more like `shared` than like standing still.
inline bool keepsUp(Vec3 own, Vec3 shared) { return 2 * dot(own, shared) > lengthSquared(shared); }

/// What goes along with a rider in one tick.
struct Carriage {
  Pose motion{};
  BodyId carrier{};  ///< A body that is aboard in any case, or null.
  Vec3 feet{};       ///< Where the rider is.
  float dt{};        ///< If 0, nothing else is aboard.
};

/// Returns nothing if the character with these moves has not been carried anywhere.
std::optional<Carriage> carriageOf(const World& world, const CharacterSpec& spec,
                                   const TickMove& move, float dt);

enum class Passenger {
  No,
  Behind,  ///< It has yet to make its move in this tick.
  Ahead,   ///< It is a character that has made its move already.
};

/// A body is aboard if it keeps up with the carriage.
Passenger passengerOf(const World& world, const Carriage& carriage, const BodyRecord& body);

}  // namespace keel::detail
