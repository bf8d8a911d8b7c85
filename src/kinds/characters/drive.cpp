// What a step does for characters. A move places its character at once, so here each is put back
// where the tick began and given its end as a target. From then on it is a position-driven body
// like any other.
#include "core/activity.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/kind.hpp"

namespace keel::detail {

void Characters::issueCommands(World& world) {
  State& state = world.state;
  if (charactersOf(state).tickMoves.size() == 0) return;
  DenseSet<TickMove>& moves = editCharacters(state).tickMoves;
  moves.compact();
  for (const TickMove& tickMove : moves) {
    applyWeightToGround(world, *findCharacter(state, tickMove.id));
    ActiveBody* entry = state.active.find(tickMove.id);
    if (entry == nullptr || entry->teleported) continue;
    Motion& motion = entry->motion;
    if (motion.gamePosition == tickMove.gameStart) continue;
    commandFor(state, tickMove.id).target = motion.gamePose();
    motion.pose.position = tickMove.start;
    motion.gamePosition = tickMove.gameStart;
    world.bodyAccess->setPose(tickMove.id, motion.pose);
  }
  moves.clear();
}

}  // namespace keel::detail
