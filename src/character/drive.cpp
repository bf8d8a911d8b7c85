// The step's part. A move places its character at once, so here each is put back where the tick
// began and given its end as a target. From then on it is a position-driven body like any other.
#include "character/characters.hpp"
#include "character/pushing.hpp"
#include "world/activity.hpp"
#include "world/phases.hpp"

namespace keel::detail {

void driveCharacters(World& world) {
  State& state = world.state;
  state.strides.tidy();
  for (const Stride& stride : state.strides) {
    weighOnGround(world, *findCharacter(state, stride.id));
    ActiveBody* entry = state.active.find(stride.id);
    if (entry == nullptr || entry->teleported) continue;
    Motion& motion = entry->motion;
    if (motion.shownPosition == stride.shownDeparture) continue;
    commandFor(state, stride.id).target = motion.shownPose();
    motion.pose.position = stride.departure;
    motion.shownPosition = stride.shownDeparture;
    world.bodyAccess->setPose(stride.id, motion.pose);
  }
  state.strides.clear();
}

}  // namespace keel::detail
