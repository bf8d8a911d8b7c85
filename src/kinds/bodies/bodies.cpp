// Adding and removing bodies.
//
// A batch goes straight into the tables as it is checked, and from there to the solver. Only then
// does the rest of the world hear of it, so a refusal by either is undone by taking the records
// back, ids included.
#include <algorithm>

#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/locks.hpp"
#include "core/solver_link.hpp"
#include "kinds/bodies/motion.hpp"
#include "kinds/bodies/operations.hpp"
#include "kinds/bodies/settings.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/colliders.hpp"
#include "schema/same_bits.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

// Checks bodies and inserts their records. A crowd is mostly copies of one body, so whatever
// matches the previous body is shared with it.
class BodyInserter {
 public:
  BodyInserter(World& world, Checker& check) : world_(world), state_(world.state), check_(check) {}

  bool add(const BodyDesc& desc) {
    BodyRecord body{.id = Table<BodyRecord>::Forecast(state_.bodies).next()};
    sameAsLast_ = last_ != nullptr && sameRows<BodySettings>(*last_->settings, desc);
    body.settings = sameAsLast_ ? last_->settings : makeSettings(world_, desc, check_);
    if (!body.settings || !checkMotion(world_, desc, check_) || !addColliders(body, desc) ||
        !assignMass(body)) {
      return false;
    }

    const BodySettings& settings = *body.settings;
    body.name = SharedArray<char>(desc.name);
    body.userData = desc.userData;
    body.asleep = body.reportedAsleep = desc.sleeping && maySleep(world_, settings);
    writePose(world_, body.rest, {desc.position, desc.rotation});
    if (takesVelocity(desc.type)) {
      writeLinear(world_, settings, body.rest, desc.linearVelocity);
      body.rest.angular = freeAngular(desc.angularVelocity, settings, world_.dimension);
    }
    world_.scratch.bodyIds.push_back(state_.bodies.insert(std::move(body)));
    last_ = &state_.bodies[world_.scratch.bodyIds.back()];
    return true;
  }

 private:
  bool addColliders(BodyRecord& body, const BodyDesc& desc) {
    Vector<ColliderId>& ids = world_.scratch.colliderIds;
    ids.clear();
    sameAsLast_ = sameAsLast_ && last_->colliders.size() == desc.colliders.size();
    for (const ColliderDesc& collider : desc.colliders) {
      const Checker::Scope scope(check_, {"colliders", ids.size()});
      const auto* known =
          sameAsLast_ ? &state_.colliders[last_->colliders.span()[ids.size()]].spec : nullptr;
      sameAsLast_ = known != nullptr && describes(**known, collider) &&
                    !HandleAccess::isForeign(world_, collider.material) &&
                    collider.materials.empty();
      std::shared_ptr<const ColliderSpec> spec =
          sameAsLast_ ? *known : makeSpec(world_, collider, check_);
      if (!spec || !(sameAsLast_ || checkFits(world_, *spec, desc.type, check_))) return false;
      ids.push_back(state_.colliders.insert({{}, body.id, collider.userData, std::move(spec)}));
    }
    body.colliders = SharedArray<ColliderId>(ids);
    return true;
  }

  bool assignMass(BodyRecord& body) {
    if (sameAsLast_) {
      body.mass = last_->mass;
      return true;
    }
    body.mass = shareMass(world_, derivedMass(world_, body, *body.settings));
    return checkMass(world_, *body.settings, *body.mass, check_);
  }

  World& world_;
  State& state_;
  Checker& check_;
  const BodyRecord* last_{};
  bool sameAsLast_{};  // whether the body being added has matched `last_` so far
};

bool insertRecords(World& world, Checker& check, std::span<const BodyDesc> descs, bool asList) {
  BodyInserter inserter(world, check);
  world.scratch.bodyIds.reserve(descs.size());
  for (std::size_t index = 0; index < descs.size(); ++index) {
    check.about(descs[index].name);
    const Checker::Scope scope(check, asList ? Field("bodies", index) : Field());
    if (!inserter.add(descs[index])) return false;
  }
  if (asList) check.about({});
  return true;
}

void announceNewBodies(World& world, Checker& check, std::size_t colliders, std::size_t movers) {
  State& state = world.state;
  Scratch& scratch = world.scratch;
  const bool hadSleepers = state.sleepers > 0;

  if (movers > 0) state.active.reserve(state.active.size() + movers, state.bodies.slotCount());
  reserveSlots(state.edited, state.edited.size() + colliders);

  for (const BodyId id : scratch.bodyIds) {
    const BodyRecord& body = state.bodies[id];
    warnAboutNewBody(world, check, body);
    world.dispatcher.introduce(sourceOf(id));
    for (const ColliderId collider : body.colliders) introduceCollider(world, collider);
    state.sleepers += body.asleep ? 1 : 0;
    if (shouldBeAwake(body, body.rest)) setAwake(state, id, true);

    // The step learns of a new sleeper through its colliders, if it has any.
    if (body.asleep && body.colliders.empty()) activate(state, id).mustPublish = true;
    announce(world, check, id, BodyChange::Added);
  }
  if (!hadSleepers) return;

  // A dynamic body that is awake wakes what it meets by itself, and one added asleep is meant to
  // lie with its neighbours.
  for (const BodyId id : scratch.bodyIds) {
    if (!state.bodies[id].dynamic()) wakeNeighbours(world, id, scratch.bodyIds.front());
  }
}

// Leaves the new ids in `Scratch::bodyIds`.
bool insertBodies(World& world, Checker& check, std::span<const BodyDesc> descs, bool asList) {
  State& state = world.state;
  std::size_t colliders = 0;
  std::size_t movers = 0;
  for (const BodyDesc& desc : descs) {
    colliders += desc.colliders.size();
    movers += desc.type == BodyType::Static ? 0 : 1;
  }
  if (!checkRoom(state.bodies.size() + descs.size(),
                 std::min(kMaxSlots, world.capabilities.limits.maxBodies), "bodies", check) ||
      !checkRoom(state.colliders.size() + colliders, kMaxSlots, "colliders", check)) {
    return false;
  }

  const auto bodyMark = state.bodies.mark();
  const auto colliderMark = state.colliders.mark();
  if (insertRecords(world, check, descs, asList) &&
      checkAdapter(createInSolver(world, world.scratch.bodyIds), check)) {
    announceNewBodies(world, check, colliders, movers);
    return true;
  }
  state.bodies.retract(bodyMark);
  state.colliders.retract(colliderMark);
  world.scratch.bodyIds.clear();
  return false;
}

void eraseBody(World& world, Checker& check, BodyId id) {
  State& state = world.state;
  const BodyRecord& body = state.bodies[id];
  for (const BodyId other : body.ignored) {
    BodyRecord& record = state.bodies.edit(other);
    record.ignored = record.ignored.without(id);
  }
  announce(world, check, id, BodyChange::Erasing);
  state.sleepers -= body.asleep ? 1 : 0;

  state.active.erase(id);
  state.commands.erase(id);
  state.bodies.erase(id);

  world.diagnostics.forget(id);
  world.dispatcher.retire(sourceOf(id));
}

}  // namespace

BodyId addBody(World& world, Checker& check, const BodyDesc& desc) {
  const BatchScope batch(world.scratch);
  return insertBodies(world, check, {&desc, 1}, false) ? world.scratch.bodyIds.front() : BodyId{};
}

std::vector<BodyId> AddBodies::run(World& world, Checker& check) const {
  const BatchScope batch(world.scratch);
  insertBodies(world, check, descs, true);
  return {world.scratch.bodyIds.begin(), world.scratch.bodyIds.end()};
}

std::size_t removeBodies(World& world, Checker& check, std::span<const BodyId> ids) {
  const State& state = world.state;
  const BatchScope batch(world.scratch);
  Vector<BodyId>& removed = world.scratch.bodyIds;
  for (const BodyId id : ids) {
    if (state.bodies.find(id) != nullptr) removed.push_back(id);
  }
  sortUnique(removed);
  for (const BodyId id : removed) {
    wakeNeighbours(world, id);
    announce(world, check, id, BodyChange::Removing);
  }

  const auto isEnabled = [&state](BodyId id) { return state.bodies[id].settings->enabled; };
  if (std::ranges::all_of(removed, isEnabled)) {
    if (!removed.empty()) world.adapter->destroyBodies(removed);
  } else {
    for (const BodyId id : removed) withdrawBody(world, check, id);
  }
  for (const BodyId id : removed) eraseBody(world, check, id);
  return removed.size();
}

}  // namespace keel::detail
