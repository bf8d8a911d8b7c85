// What a step does for characters before the solve. A move places its character at once, so here
// each is put back where the tick began and given its end as a target, like any position-driven
// body. The solver is not told: there it stands still at that end, and the core retakes whatever
// meets it.
#include "core/activity.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/interaction.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/characters/pushers.hpp"

namespace keel::detail {
namespace {

struct Coasting {
  Vector<BodyId> bodies;
};

bool isCarriedOff(const World& world, const CharacterRecord& character) {
  const ColliderRecord* ground = world.state.colliders.find(character.groundState.ground);
  return character.momentum.knockback != Vec3{} ||
         (ground != nullptr &&
          (predictedStepOf(world, ground->body, world.state.lastDt) ||
           (character.spec->desc.ridePlatforms && ground->desc().surfaceVelocity != Vec3{})));
}

void coastUnmoved(World& world) {
  State& state = world.state;
  if (charactersOf(state).restless.size() == 0) return;
  Vector<BodyId>& unmoved = world.scratch.otherKinds.edit<Coasting>().bodies;
  unmoved.clear();
  CharacterState& characters = editCharacters(state);
  characters.restless.compact();
  for (const auto [id] : characters.restless) {
    if (characters.tickMoves.find(id) == nullptr && state.bodies[id].settings->enabled)
      unmoved.push_back(id);
  }
  for (const BodyId id : unmoved) {
    const CharacterRecord& character = characters.table.edit(state.bodies[id].controller);
    if (isCarriedOff(world, character)) coast(world, character);
  }
}

}  // namespace

void Characters::issueCommands(World& world) {
  State& state = world.state;
  if (table(state).size() == 0) return;
  coastUnmoved(world);
  pushAside(world);
  if (charactersOf(state).tickMoves.size() == 0) return;
  DenseSet<TickMove>& moves = editCharacters(state).tickMoves;
  moves.compact();
  for (const TickMove& tickMove : moves) {
    ActiveBody* entry = state.active.find(tickMove.id);
    if (entry == nullptr || entry->teleported) continue;
    Motion& motion = entry->motion;
    if (motion.gamePosition == tickMove.gameStart) continue;
    commandFor(state, tickMove.id).target = motion.gamePose();
    motion.pose.position = tickMove.start;
    motion.gamePosition = tickMove.gameStart;
  }
}

}  // namespace keel::detail
