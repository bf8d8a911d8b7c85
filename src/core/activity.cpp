#include "core/activity.hpp"

#include <algorithm>
#include <utility>

namespace keel::detail {
namespace {

void copyFromRecord(const State& state, ActiveBody& entry) {
  const BodyRecord& body = state.bodies[entry.id];
  entry.userData = body.userData;
  entry.type = body.settings->type;
  entry.swept =
      body.controller || (entry.type != BodyType::Static && body.settings->ccd == CcdMode::Swept);
  entry.ccd = body.settings->ccd;
  entry.mass = body.dynamic() ? body.mass->mass : 0;
  entry.offCenter = body.mass->center != Vec3{};
  entry.reach = 0;
  entry.thickness = kInfinity;
  entry.hasSensor = false;
  for (const ColliderId id : body.colliders) {
    const ColliderSpec& spec = *state.colliders[id].spec;
    entry.reach = std::max(entry.reach, spec.reach);
    if (!spec.desc.sensor) entry.thickness = std::min(entry.thickness, spec.shape.thickness);
    entry.hasSensor = entry.hasSensor || spec.desc.sensor;
  }
  entry.hasJoint = !body.joints.empty();
  entry.hasWatchedJoint = entry.hasLoadedJoint = entry.countsTurns = entry.holdsController = false;
  for (const JointId id : body.joints) {
    const JointSpec& spec = *state.joints[id].spec;
    entry.hasWatchedJoint = entry.hasWatchedJoint || spec.watched;
    entry.hasLoadedJoint = entry.hasLoadedJoint || state.joints[id].reaction;
    entry.countsTurns = entry.countsTurns || spec.countsTurns;
    for (const BodyId end : {spec.solver.bodyA, spec.solver.bodyB}) {
      const BodyRecord* joined = state.bodies.find(end);
      entry.holdsController = entry.holdsController || (joined != nullptr && joined->controller);
    }
  }
}

void reactivatePairs(State& state, ColliderId collider) {
  state.contacts.reactivate(collider);
  state.triggers.reactivate(collider);
}

}  // namespace

ActiveBody& activate(State& state, BodyId body) {
  if (ActiveBody* entry = state.active.find(body)) return *entry;
  BodyRecord& record = state.bodies.edit(body);
  for (const ColliderId collider : record.colliders) reactivatePairs(state, collider);
  ActiveBody entry;
  entry.id = body;
  entry.motion = std::exchange(record.rest, {});
  copyFromRecord(state, entry);
  return state.active.insert(entry);
}

void refreshActive(State& state, BodyId body) {
  if (ActiveBody* entry = state.active.find(body)) copyFromRecord(state, *entry);
}

void setAwake(State& state, BodyId body, bool awake) {
  if (awake == state.isAwake(body)) return;
  ActiveBody& entry = activate(state, body);
  entry.awake = awake;
  entry.mustPublish = entry.mustPublish || !awake;
}

bool shouldBeAwake(const BodyRecord& body, const Motion& motion) {
  return body.settings->enabled && (body.dynamic() ? !body.asleep : motion.moving());
}

Motion& editMotion(State& state, BodyId body) {
  ActiveBody* entry = state.active.find(body);
  return entry != nullptr ? entry->motion : state.bodies.edit(body).rest;
}

void markEdited(State& state, ColliderId collider) {
  if (state.isEdited(state.colliders[collider])) return;
  state.colliders.edit(collider).editedFor = state.stepCount + 1;
  state.edited.push_back(collider);
  reactivatePairs(state, collider);
}

void markEdited(State& state, const BodyRecord& body) {
  for (const ColliderId collider : body.colliders) markEdited(state, collider);
}

Command& commandFor(State& state, BodyId body) {
  Command* command = state.commands.find(body);
  return command != nullptr ? *command : state.commands.insert({.id = body});
}

void retireRestingBodies(World& world) {
  State& state = world.state;
  world.scratch.driven.clear();
  for (const ActiveBody& entry : state.active) {
    if (entry.awake) {
      if (entry.type == BodyType::KinematicPosition && entry.id)
        world.scratch.driven.push_back(entry.id);
    } else if (entry.id && !entry.mustPublish) {
      state.bodies.edit(entry.id).rest = entry.motion;
      state.active.erase(entry.id);
    }
  }
}

}  // namespace keel::detail
