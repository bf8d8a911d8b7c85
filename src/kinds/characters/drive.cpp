// The step's part. A move places its character at once, so here each is put back where the tick
// began and given its end as a target. From then on it is a position-driven body like any other.
#include "core/activity.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/pushing.hpp"
#include "step/phases.hpp"

namespace keel::detail {

void driveCharacters(World& world) {
  State& state = world.state;
  state.tickMoves.tidy();
  for (const TickMove& tickMove : state.tickMoves) {
    weighOnGround(world, *findCharacter(state, tickMove.id));
    ActiveBody* entry = state.active.find(tickMove.id);
    if (entry == nullptr || entry->teleported) continue;
    Motion& motion = entry->motion;
    if (motion.gamePosition == tickMove.gameStart) continue;
    commandFor(state, tickMove.id).target = motion.gamePose();
    motion.pose.position = tickMove.start;
    motion.gamePosition = tickMove.gameStart;
    world.bodyAccess->setPose(tickMove.id, motion.pose);
  }
  state.tickMoves.clear();
}

}  // namespace keel::detail
