#include "programs/cli/tally.hpp"

#include <algorithm>

#include "math/up.hpp"

namespace keel::cli {

// A body that fell in the snapshot's last step is removed by the next, with no further event.
Tallier::Tallier(PhysicsWorld& world, bool resumed, bool listsEvents) {
  if (listsEvents) tally_.events.emplace();
  learnNames(world);
  const std::optional<float> limit = world.options().destroyBelowHeight;
  if (!resumed || !limit) return;
  for (const BodyId id : world.bodies()) {
    const RigidBody body = world.body(id);
    if ((body.type() == BodyType::Dynamic || world.character(id).valid()) && body.enabled() &&
        detail::isBelow(*world.options().up, body.position(), world.origin(), *limit))
      noteFall(world, id);
  }
}

void Tallier::countStep(PhysicsWorld& world) {
  if (tally_.events) listEvents(world, names_, *tally_.events);
  tally_.collisions += world.events<CollisionStart>().size();
  tally_.triggers += world.events<TriggerEnter>().size();
  for (const FellOutOfWorld& fall : world.events<FellOutOfWorld>()) noteFall(world, fall.body);
  for (const JointBreak& snap : world.events<JointBreak>()) {
    const Loss joint{names_.joints[snap.joint], serialOf(snap.joint), world.stepCount()};
    tally_.broken.push_back({joint, snap.force, snap.torque});
  }
}

// A body that is still there fell in the last step, or was lifted back.
RunTally Tallier::finish(PhysicsWorld& world) const {
  RunTally tally = tally_;
  for (const auto& [id, loss] : falls_) {
    if (!world.body(id).valid()) tally.fallen.push_back(loss);
  }
  std::ranges::stable_sort(tally.fallen, {}, &Loss::step);
  return tally;
}

void Tallier::learnNames(PhysicsWorld& world) {
  names_.learnJoints(world);
  if (tally_.events) names_.learnBodies(world);
}

void Tallier::noteFall(PhysicsWorld& world, BodyId body) {
  falls_[body] = {std::string(world.body(body).name()), serialOf(body), world.stepCount()};
}

}  // namespace keel::cli
