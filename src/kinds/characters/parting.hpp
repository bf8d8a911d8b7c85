// How characters that are inside each other come apart.
//
// Pushing each pair apart would take a crowd that starts on one spot minutes, since a push has to
// pass down a whole row. Instead, one that finds itself inside another walks on through them all,
// in one direction, until it has a place of its own.
#pragma once

#include "core/world.hpp"
#include "kinds/characters/records.hpp"

namespace keel::detail {

class Probe;
class Walker;

inline bool isParting(const CharacterRecord& character) {
  return character.parting.direction != Vec3{};
}

/// Returns the shortest way out of `other` for a character at `feet`, or zero if it is not inside.
Vec3 crowdingOf(const State& state, const CharacterRecord& character, Vec3 feet,
                const CharacterRecord& other, Vec3 otherFeet);

/// Takes `walker` part of the way out of the characters in the probe's crowd, and returns how to go
/// on.
Parting part(const World& world, const CharacterRecord& character, const Probe& probe, float dt,
             Walker& walker);

}  // namespace keel::detail
