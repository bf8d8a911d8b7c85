// Adding and removing bodies.
//
// A batch is drafted in full, and given to the solver, before the first record is inserted. So a
// refusal by either leaves the world as it was, ids included.
#include <algorithm>

#include "character/characters.hpp"
#include "joints/joints.hpp"
#include "support/sorted.hpp"
#include "world/access.hpp"
#include "world/activity.hpp"
#include "world/body_mass.hpp"
#include "world/colliders.hpp"
#include "world/locks.hpp"
#include "world/motion.hpp"
#include "world/operations.hpp"
#include "world/sleep.hpp"
#include "world/solver_link.hpp"
#include "world/specs.hpp"
#include "world/warnings.hpp"

namespace keel::detail {
namespace {

bool checkRoomFor(const World& world, std::span<const BodyDesc> descs, Checker& check) {
  std::size_t colliders = world.state.colliders.size();
  for (const BodyDesc& desc : descs) colliders += desc.colliders.size();
  return checkRoom(world.state.bodies.size() + descs.size(),
                   std::min(kMaxSlots, world.capabilities.limits.maxBodies), "bodies", check) &&
         checkRoom(colliders, kMaxSlots, "colliders", check);
}

bool draftBody(World& world, Checker& check, BodyId id, const BodyDesc& desc,
               Table<ColliderRecord>::Forecast& colliderIds) {
  Scratch& scratch = world.scratch;
  BodyRecord body{.id = id, .settings = makeSettings(world, settingsOf(desc), check)};
  if (!body.settings || !checkMotion(world, desc, check)) return false;

  MassTally tally(world);
  scratch.colliderIds.clear();
  for (std::size_t index = 0; index < desc.colliders.size(); ++index) {
    const Checker::Scope scope(check, {"colliders", index});
    if (!draftCollider(world, check, body, desc.colliders[index], colliderIds)) return false;
    tally.add(*scratch.newColliders.back().spec);
    scratch.colliderIds.push_back(scratch.newColliders.back().id);
  }
  body.mass = tally.total(*body.settings);
  if (!checkMass(world, *body.settings, body.mass, check)) return false;

  body.colliders = SharedArray<ColliderId>(scratch.colliderIds);
  body.name = SharedArray<char>(desc.name);
  body.userData = desc.userData;
  body.asleep = body.reportedAsleep = desc.sleeping && maySleep(world, *body.settings);
  writePose(world, body.rest, {desc.position, desc.rotation});
  if (takesVelocity(desc.type)) {
    writeLinear(world, *body.settings, body.rest, desc.linearVelocity);
    body.rest.angular = freeAngular(desc.angularVelocity, *body.settings, world.dimension);
  }
  scratch.newBodies.push_back(std::move(body));
  return true;
}

bool submitDrafts(World& world, Checker& check) {
  Scratch& scratch = world.scratch;
  scratch.solverBodies.reserve(scratch.newBodies.size());
  scratch.solverColliders.reserve(scratch.newColliders.size());
  for (const ColliderRecord& collider : scratch.newColliders) {
    scratch.solverColliders.push_back(toSolver(world, collider));
  }
  std::span<const SolverCollider> remaining = scratch.solverColliders;
  for (const BodyRecord& body : scratch.newBodies) {
    if (body.settings->enabled) {
      scratch.solverBodies.push_back(toSolver(world, body, body.rest));
      scratch.solverBodies.back().colliders = remaining.first(body.colliders.size());
    }
    remaining = remaining.subspan(body.colliders.size());
  }
  return scratch.solverBodies.empty() ||
         checkAdapter(world.adapter->createBodies(scratch.solverBodies), check);
}

void warnOfOddities(World& world, Checker& check, const BodyRecord& body) {
  check.about(body.label(), body.id);
  warnIfFar(world, check, body.rest.pose.position);
  if (body.settings->ccdPredictionDistance) {
    warnIfUnapplied(world, check, Tuning::CcdPredictionDistance, "ccdPredictionDistance");
  }
  for (const ColliderId id : body.colliders) {
    warnIfOddSize(world, check, body, *world.state.colliders[id].spec);
  }
}

// Leaves the new ids in `Scratch::bodyIds`.
void commitDrafts(World& world, Checker& check) {
  State& state = world.state;
  Scratch& scratch = world.scratch;
  const bool hadSleepers = state.sleepers > 0;
  state.geometryRevision += scratch.newBodies.size();
  for (ColliderRecord& collider : scratch.newColliders) commitCollider(state, std::move(collider));
  for (BodyRecord& body : scratch.newBodies) {
    warnOfOddities(world, check, body);
    state.stampIfStatic(body);
    const bool awake = shouldBeAwake(body, body.rest);
    state.sleepers += body.asleep ? 1 : 0;
    scratch.bodyIds.push_back(state.bodies.insert(std::move(body)));
    setAwake(state, scratch.bodyIds.back(), awake);

    // The step learns of a new sleeper through its colliders, if it has any.
    const BodyRecord& added = state.bodies[scratch.bodyIds.back()];
    if (added.asleep && added.colliders.empty()) activate(state, added.id).stirred = true;
  }
  if (!hadSleepers) return;

  // A dynamic body that is awake wakes what it meets by itself, and one added asleep is meant to
  // lie with its neighbours.
  for (const BodyId id : scratch.bodyIds) {
    if (!state.bodies[id].dynamic()) wakeNeighbours(world, id, scratch.bodyIds.front());
  }
}

bool insertBodies(World& world, Checker& check, std::span<const BodyDesc> descs, bool asList) {
  if (!checkRoomFor(world, descs, check)) return false;
  Table<BodyRecord>::Forecast bodyIds(world.state.bodies);
  Table<ColliderRecord>::Forecast colliderIds(world.state.colliders);
  world.scratch.newBodies.reserve(descs.size());
  for (std::size_t index = 0; index < descs.size(); ++index) {
    check.about(descs[index].name);
    const Checker::Scope scope(check, asList ? Field("bodies", index) : Field());
    if (!draftBody(world, check, bodyIds.next(), descs[index], colliderIds)) return false;
  }
  if (asList) check.about({});
  if (!submitDrafts(world, check)) return false;
  commitDrafts(world, check);
  return true;
}

void eraseBody(World& world, BodyId id) {
  State& state = world.state;
  const BodyRecord& body = state.bodies[id];
  for (const BodyId other : body.ignored) {
    BodyRecord& record = state.bodies.edit(other);
    record.ignored = record.ignored.without(id);
  }
  for (const ColliderId collider : body.colliders) eraseCollider(world, collider);
  state.sleepers -= body.asleep ? 1 : 0;
  eraseCharacter(state, body);
  state.active.erase(id);
  state.commands.erase(id);
  state.bodies.erase(id);
  ++state.geometryRevision;
  world.diagnostics.forget(id);
  world.dispatcher.retire(sourceOf(id));
}

}  // namespace

BodyId addBody(World& world, Checker& check, const BodyDesc& desc) {
  const DraftScope drafts(world.scratch);
  return insertBodies(world, check, {&desc, 1}, false) ? world.scratch.bodyIds.front() : BodyId{};
}

std::vector<BodyId> addBodies(World& world, Checker& check, std::span<const BodyDesc> descs) {
  const DraftScope drafts(world.scratch);
  insertBodies(world, check, descs, true);
  return world.scratch.bodyIds;
}

std::size_t removeBodies(World& world, Checker& check, std::span<const BodyId> ids) {
  const State& state = world.state;
  const DraftScope drafts(world.scratch);
  std::vector<BodyId>& doomed = world.scratch.bodyIds;
  for (const BodyId id : ids) {
    if (state.bodies.find(id) != nullptr) doomed.push_back(id);
  }
  sortUnique(doomed);
  for (const BodyId id : doomed) {
    wakeNeighbours(world, id);
    const SharedArray<JointId> joints = state.bodies[id].joints;
    for (const JointId joint : joints) eraseJoint(world, joint, check);
  }

  const auto isEnabled = [&state](BodyId id) { return state.bodies[id].settings->enabled; };
  if (std::ranges::all_of(doomed, isEnabled)) {
    if (!doomed.empty()) world.adapter->destroyBodies(doomed);
  } else {
    for (const BodyId id : doomed) withdrawBody(world, id);
  }
  for (const BodyId id : doomed) eraseBody(world, id);
  return doomed.size();
}

}  // namespace keel::detail
