#include "kinds/characters/shove_walk.hpp"

#include "kinds/characters/characters.hpp"
#include "kinds/characters/move.hpp"
#include "kinds/characters/riding.hpp"

namespace keel::detail {

Vec3 targetOf(const World& world, BodyId character) {
  const Command* command = world.state.commands.find(character);
  if (command != nullptr && command->target) return command->target->position * world.si.length;
  return world.state.motionOf(world.state.bodies[character]).pose.position;
}

ShoveWalk::ShoveWalk(World& world, const CharacterRecord& character, Vec3 shift, BodyId pusher)
    : world_(world),
      from_(targetOf(world, character.body)),
      probe_(world, character, colliderOf(world.state, character), from_),
      walker_(probe_, from_, groundPlaneOf(world.state, probe_, character.groundState)) {
  const State& state = world.state;
  probe_.setBlockers(Blockers::Level);
  probe_.setDropping(Dropping::No, character.groundState.droppedFrom);
  probe_.passThrough(pusher);
  const ColliderRecord* ground = state.colliders.find(character.groundState.ground);
  isOnLevel_ = ground != nullptr && ground->body != pusher && !state.bodies[ground->body].yields();
  if (!isOnLevel_) {
    walker_.ride(shift);
    return;
  }
  if (pusher) probe_.lookAhead(ground->body, predictedStepOf(world, ground->body, state.lastDt));
  walker_.shove(shift);
}

void ShoveWalk::keepFooting(Gait& gait) const {
  const State& state = world_.state;
  const auto endOf = [&](ColliderId ground) {
    const BodyRecord& body = state.bodies[state.colliders[ground].body];
    return predictedStepOf(world_, body.id, state.lastDt).value_or(Pose{}) *
           state.motionOf(body).frame();
  };
  GroundState& standing = gait.groundState;
  if (isOnLevel_ && walker_.ground()) {
    const Vec3 velocity = standing.velocity;
    standing = groundStateOf(world_, walker_, feet(), endOf(walker_.ground()->collider));
    if (standing.carries) standing.velocity = velocity;
  } else if (isOnLevel_) {
    // One side of a wedge may be a body, which this walk does not see. So a nudge proves nothing.
    if (!standing.wedged || length(travel()) > probe_.spec().skin) standing = {};
  } else if (state.colliders.find(standing.ground) != nullptr &&
             gait.momentum.knockback != Vec3{}) {
    standing.anchor +=
        flatLinear(inverse(endOf(standing.ground).rotation) * probe_.up().horizontal(travel()),
                   world_.dimension);
  }
}

}  // namespace keel::detail
