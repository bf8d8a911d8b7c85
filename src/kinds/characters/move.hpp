// A move in progress: what the game asks for, and what a step does in its place. In SI units.
#pragma once

#include "core/world.hpp"
#include "kinds/characters/records.hpp"
#include "kinds/characters/walker.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Returns the character's moves in this tick, and begins them if it has made none.
TickMove& tickMoveOf(State& state, const BodyRecord& body);

/// Puts the character's body at `pose` at once, and returns whether that moved it.
bool place(World& world, const Checker& call, BodyId body, const Pose& pose);
bool placeInGameUnits(World& world, const Checker& call, BodyId body, const Pose& pose);

/// Returns the plane that the character walks along, if it still has ground that blocks it.
std::optional<Vec3> groundPlaneOf(const State& state, const Probe& probe,
                                  const GroundState& standing);

/// Returns what a walker that ended at `feet` stands on. `groundPose` is where the walker saw that.
GroundState groundStateOf(const World& world, const Walker& walker, Vec3 feet,
                          const Pose& groundPose);

/// Moves a character that the game has not moved in this tick, by its ground and its knockback.
void coast(World& world, const CharacterRecord& character);

/// Does to one character what a step would, apart from all that dynamic bodies and joints do.
void rehearseStep(World& world, BodyId body);

}  // namespace keel::detail
