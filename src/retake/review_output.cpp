// Puts the review's results into the step's output, the solver and the state.
#include <algorithm>

#include "core/activity.hpp"
#include "core/step_limits.hpp"
#include "kinds/joints/joints.hpp"
#include "retake/review.hpp"

namespace keel::detail {

void Review::addJointLoads() {
  const World& world = step_.world();
  for (const JointLoad& load : retakenLoads_) {
    loads_.assign(load).seconds += step_.seconds();
  }
  for (const JointId id : jointChecks_.checked()) {
    JointLoad& load = *loads_.find(id);
    if (load.strainSeconds > 0 && !load.breaking) warnIfParted(step_, world.state.joints[id]);
    if (world.options.subSteps == 1 || retakenLoads_.find(id) != nullptr ||
        world.state.joints[id].spec->isCoreKind())
      continue;
    load.impulse = load.impulse + world.joints->reaction(id) * step_.seconds();
    load.seconds += step_.seconds();
  }
}

// Puts each group's contacts and corners in the place of the solver's, and of an earlier group's.
void Review::editOutput() {
  World& world = step_.world();
  Scratch& scratch = world.scratch;
  Vector<TouchingPair>& touching = scratch.output.touching;
  for (std::size_t index = 0; index < touching.size(); ++index) {
    if (groupOf(touching[index]) != 0) continue;
    touching[scratch.solverTouches.size()] = touching[index];
    scratch.solverTouches.push_back(index);
  }
  touching.resize(scratch.solverTouches.size());
  scratch.held.eraseIf([this](const HeldContacts::Contact& contact) {
    return contact.moment != groupOf({contact.pair.a, contact.pair.b});
  });
  for (const HeldContacts::Contact& contact : scratch.held.contacts())
    touching.push_back({contact.pair.a, contact.pair.b});

  std::erase_if(scratch.output.waypoints,
                [this](const Waypoint& at) { return groupOf(at.body) != 0; });
  for (const auto& [group, corner] : corners_) {
    if (group == groupOf(corner.body)) scratch.output.waypoints.push_back(corner);
  }
  std::erase_if(scratch.output.putBack, [this](BodyId body) { return groupOf(body) != 0; });
  for (const Retaken& body : retaken_) activate(world.state, body.id);
  for (const Shove& shove : shoves_) activate(world.state, shove.id);
  world.state.active.compact();
}

void Review::sendCorrections() {
  const World& world = step_.world();
  SolverBodyAccess& solver = *world.bodyAccess;
  sortUnique(corrected_);
  for (const BodyId id : corrected_) {
    const BodyMotion& motion = *step_.endOf(id);
    solver.setPose(id, motion.pose);
    if (world.settings.sleepEnabled && solver.readBody(id).motion.sleeping != motion.sleeping)
      solver.setSleeping(id, motion.sleeping);
    if (!motion.sleeping) solver.setVelocity(id, motion.linearVelocity, motion.angularVelocity);
  }
  corrected_.clear();
}

void Review::endStep() {
  State& state = step_.world().state;
  for (const JointLoad& load : loads_) {
    const JointReaction reaction = load.breaking.value_or(load.impulse * (1 / load.seconds));
    const bool known =
        load.seconds > 0 && length(reaction.force) + length(reaction.torque) < kMostReaction;
    storeLoad(state, load.id, known ? std::optional(reaction) : std::nullopt,
              known ? load.strainSeconds : 0);
    if (load.angleBefore && std::abs(*load.angleBefore - state.joints[load.id].nearAngle) > 1)
      state.joints.edit(load.id).nearAngle = *load.angleBefore;
    if (load.slip)  // a gear that is forced further jumps its teeth
      state.joints.edit(load.id).slip = std::abs(*load.slip) <= kPi ? *load.slip : 0;
  }
}

}  // namespace keel::detail
