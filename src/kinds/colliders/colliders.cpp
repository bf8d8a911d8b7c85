// Adding colliders to a body, and removing them.
#include "kinds/colliders/colliders.hpp"

#include <algorithm>
#include <iterator>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/solver_link.hpp"
#include "core/warnings.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/kind.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// Checks a collider, and appends its record to `Scratch::newColliders`, under the id that it will
// get.
bool prepareCollider(World& world, Checker& check, const BodyRecord& body, const ColliderDesc& desc,
                     Table<ColliderRecord>::Forecast& ids) {
  std::shared_ptr<const ColliderSpec> spec = makeSpec(world, desc, check);
  if (!spec || !checkFits(world, *spec, body.settings->type, check)) return false;
  world.scratch.newColliders.push_back({ids.next(), body.id, desc.userData, std::move(spec)});
  return true;
}

bool prepareColliders(World& world, Checker& check, const BodyRecord& body,
                      std::span<const ColliderDesc> descs, bool asList) {
  if (!checkRoom(world.state.colliders.size() + descs.size(), kMaxSlots, "colliders", check))
    return false;
  Table<ColliderRecord>::Forecast ids(world.state.colliders);
  for (std::size_t index = 0; index < descs.size(); ++index) {
    const Checker::Scope scope(check, asList ? Field("colliders", index) : Field());
    if (!prepareCollider(world, check, body, descs[index], ids)) return false;
  }
  return true;
}

// Returns the new ids, which are the last of the body's.
std::span<const ColliderId> attach(World& world, Checker& check, BodyId id,
                                   std::span<const ColliderDesc> descs, bool asList) {
  State& state = world.state;
  Scratch& scratch = world.scratch;
  const BatchScope batch(scratch);
  const BodyRecord* body = requireBody(world, id, check);
  if (body == nullptr || descs.empty() || !prepareColliders(world, check, *body, descs, asList))
    return {};

  MassTally tally(world);
  tally.addAll(*body);
  for (const ColliderRecord& collider : scratch.newColliders) {
    tally.add(*collider.spec);
    scratch.solverColliders.push_back(toSolver(world, collider));
    scratch.colliderIds.push_back(collider.id);
  }
  const MassProperties mass = tally.total(*body->settings);
  const ColliderChange change{
      id, {}, scratch.solverColliders, solverMass(*body, usableMass(*body, *body->settings, mass))};
  if (body->settings->enabled && !checkAdapter(world.adapter->changeColliders(change), check))
    return {};

  for (ColliderRecord& collider : scratch.newColliders) {
    warnIfOddSize(world, check, *body, *collider.spec);
    introduceCollider(world, state.colliders.insert(std::move(collider)));
  }
  BodyRecord& record = state.bodies.edit(id);

  record.colliders = SharedArray<ColliderId>(record.colliders.span(), scratch.colliderIds);
  adoptMass(world, check, id, mass);
  refreshActive(state, id);
  for (const ColliderId collider : scratch.colliderIds) {
    announce(world, check, id, BodyChange::Reshaped);
    wakeBodyAndNeighbours(world, collider);
  }
  return record.colliders.span().last(descs.size());
}

// Removes colliders from a body. `removed` are some of one body's colliders, in ascending id.
bool detach(World& world, Checker& check, BodyId id, std::span<const ColliderId> removed) {
  State& state = world.state;
  for (const ColliderId collider : removed) wakeBodyAndNeighbours(world, collider);

  const BodyRecord& body = *requireBody(world, id, check);
  Vector<ColliderId> kept;
  std::set_difference(body.colliders.begin(), body.colliders.end(), removed.begin(), removed.end(),
                      std::back_inserter(kept));
  MassTally tally(world);
  for (const ColliderId collider : kept) tally.add(*state.colliders[collider].spec);
  const MassProperties mass = tally.total(*body.settings);
  if (body.settings->enabled) {
    const Result<> changed = world.adapter->changeColliders(
        {id, removed, {}, solverMass(body, usableMass(body, *body.settings, mass))});
    if (!changed) return failSolver(world, changed.error(), check);
  }

  for (const ColliderId collider : removed) eraseCollider(world, collider);
  state.bodies.edit(id).colliders = SharedArray<ColliderId>(kept);
  for (std::size_t left = removed.size(); left > 0; --left)
    announce(world, check, id, BodyChange::Reshaped);
  adoptMass(world, check, id, mass);
  refreshActive(state, id);
  return true;
}

}  // namespace

void introduceCollider(World& world, ColliderId collider) {
  markEdited(world.state, collider);
  world.materialUsers.assign(world.state.colliders[collider]);
  world.dispatcher.introduce(sourceOf(collider));
}

void eraseCollider(World& world, ColliderId collider) {
  State& state = world.state;
  markEdited(state, collider);
  if (!state.contacts.empty() || !state.triggers.empty()) {
    state.removedColliders.push_back(state.partyOf(state.colliders[collider]));
  }

  state.colliders.erase(collider);
  world.sensors.remove(collider);
  world.materialUsers.remove(collider);
  world.dispatcher.retire(sourceOf(collider));
}

ColliderId addCollider(World& world, Checker& check, BodyId body, const ColliderDesc& desc) {
  const std::span<const ColliderId> added = attach(world, check, body, {&desc, 1}, false);
  return added.empty() ? ColliderId{} : added.front();
}

std::vector<ColliderId> AddColliders::run(World& world, Checker& check) const {
  const std::span<const ColliderId> added = attach(world, check, body, descs, true);
  return {added.begin(), added.end()};
}

std::size_t removeColliders(World& world, Checker& check, std::span<const ColliderId> ids) {
  Vector<std::pair<BodyId, ColliderId>> live;
  for (const ColliderId id : ids) {
    if (const ColliderRecord* collider = world.state.colliders.find(id))
      live.emplace_back(collider->body, id);
  }
  sortUnique(live);
  for (const auto& [body, collider] : live) {
    if (!checkEdit(world, *requireBody(world, body, check), {.collider = collider}, check))
      return 0;
  }
  check.about({});

  Vector<ColliderId> ofBody;
  for (std::size_t index = 0; index < live.size(); ++index) {
    const auto [body, collider] = live[index];
    ofBody.push_back(collider);
    if (index + 1 < live.size() && live[index + 1].first == body) continue;
    if (!detach(world, check, body, ofBody)) break;
    ofBody.clear();
  }
  return live.size();
}

}  // namespace keel::detail
