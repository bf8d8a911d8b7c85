// What a step does for characters before the solve. A move places its character at once, so here
// each is put back where the tick began and given its end as a target, like any position-driven
// body. The solver is not told: there it stands still at that end, and the core retakes whatever
// meets it.
#include "core/activity.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/characters/pushers.hpp"
#include "kinds/characters/riding.hpp"
#include "kinds/characters/shove_walk.hpp"
#include "kinds/fields/immersion.hpp"
#include "math/lengths.hpp"

namespace keel::detail {
namespace {

struct Coasting {
  Vector<BodyId> bodies;
};

bool isCarriedOff(const World& world, const CharacterRecord& character) {
  const State& state = world.state;
  if (coasts(character.momentum)) return true;
  const ColliderRecord* ground = state.colliders.find(character.groundState.ground);
  if (ground == nullptr) return false;
  if (state.bodies[ground->body].controller)
    return length(rideOf(world, character, state.lastDt).value_or(Ride{}).shift) > kLeastShift;
  return predictedStepOf(world, ground->body, state.lastDt) ||
         (character.spec->desc.ridePlatforms && ground->desc().surfaceVelocity != Vec3{});
}

// A swimmer has no ground to brake on, so without this it would drift for ever.
void dragInWater(World& world, BodyId id) {
  constexpr float kDrag = 4;         // per second, under water
  constexpr float kStopped = 0.01F;  // metres a second
  State& state = world.state;
  if (findCharacter(state, id)->momentum.knockback == Vec3{}) return;
  const float wet = immersionOf(world, state.bodies[id]).fraction;
  if (wet == 0) return;
  const CharacterRecord& character = editCharacters(state).table.edit(state.bodies[id].controller);
  Gait gait = character.gait();
  Vec3& knockback = gait.momentum.knockback;
  knockback = length(knockback) < kStopped ? Vec3{} : knockback / (1 + kDrag * wet * state.lastDt);
  storeGait(state, character, gait);
}

void coastRestless(World& world) {
  State& state = world.state;
  if (charactersOf(state).restless.size() == 0) return;
  Vector<BodyId>& restless = world.scratch.otherKinds.edit<Coasting>().bodies;
  restless.clear();
  CharacterState& characters = editCharacters(state);
  characters.restless.compact();
  for (const auto [id] : characters.restless) {
    if (state.bodies[id].settings->enabled) restless.push_back(id);
  }
  for (const BodyId id : restless) {
    dragInWater(world, id);
    if (characters.tickMoves.find(id) != nullptr) continue;
    const CharacterRecord& character = characters.table.edit(state.bodies[id].controller);
    if (isCarriedOff(world, character)) coast(world, character);
  }
}

// With nothing else acting on the character, this is what a retake's rows for its legs come to.
void brake(World& world, BodyId body) {
  State& state = world.state;
  const CharacterRecord& character =
      editCharacters(state).table.edit(state.bodies[body].controller);
  const CharacterSpec& spec = *character.spec;
  Gait gait = character.gait();
  Vec3& knockback = gait.momentum.knockback;
  if (knockback == Vec3{} || (!gait.groundState.ground && !spec.topDown)) return;

  const Vec3 slip = upOf(state, character).horizontal(knockback);
  const float seconds = state.lastDt / static_cast<float>(world.options.subSteps);
  Vec3 lost;
  Vec3 shift;
  for (int part = 1; part <= world.options.subSteps; ++part) {
    lost = atMost(slip, spec.brakingForce / spec.mass.mass * seconds * static_cast<float>(part));
    shift -= lost * seconds;
  }
  knockback -= lost;
  const ShoveWalk walk(world, character, shift);
  walk.keepFooting(gait);
  storeGait(state, character, gait);
  place(world, Checker("step"), body,
        {walk.feet(), state.motionOf(state.bodies[body]).pose.rotation});
}

}  // namespace

void rehearseStep(World& world, BodyId body) {
  dragInWater(world, body);
  CharacterState& characters = editCharacters(world.state);
  const CharacterRecord& character = characters.table.edit(world.state.bodies[body].controller);
  if (characters.tickMoves.find(body) == nullptr && isRestless(character) &&
      isCarriedOff(world, character))
    coast(world, character);
  pushAside(world);
  brake(world, body);
}

void Characters::issueCommands(World& world) {
  State& state = world.state;
  if (table(state).size() == 0) return;
  coastRestless(world);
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
