#include "kinds/fields/wet_bodies.hpp"

#include "contacts/each_hit.hpp"
#include "contacts/neighbours.hpp"
#include "contacts/sleep.hpp"
#include "core/loading.hpp"
#include "kinds/fields/buoyancy.hpp"
#include "kinds/fields/index.hpp"
#include "kinds/fields/laws.hpp"
#include "kinds/fields/soaking.hpp"

namespace keel::detail {
namespace {

struct WetBuffers {
  Vector<BodyId> unsure;  // the bodies that may have gone into water, or out of it
  Vector<WetBody> last;
};

bool getsWet(const BodyRecord& body) { return body.settings->type != BodyType::Static; }

// Returns whether the body or the field has changed in a way that a step would not otherwise see.
bool isOutOfDate(const State& state, const WetBody& wet) {
  const FieldRecord* field = Fields::table(state).find(wet.water);
  const BodyRecord* body = state.bodies.find(wet.body);
  return field == nullptr || field->editedFor > state.stepCount || body == nullptr ||
         !getsWet(*body) || !body->settings->enabled || body->colliders.empty();
}

// Appends at least the bodies at rest that reach into the water.
void listBodiesNear(const World& world, const FieldDesc& water, Vector<BodyId>& bodies) {
  const State& state = world.state;
  const auto offer = [&](const BodyRecord& body) {
    if (getsWet(body) && state.active.find(body.id) == nullptr) bodies.push_back(body.id);
  };
  if (!water.volume || !world.capabilities.queries.contains(QueryType::Overlap))
    return state.bodies.forEach(offer);

  // Refusing every collider makes the query one of bounds alone.
  const auto refuse = [&](ColliderId id) {
    offer(state.bodies[state.colliders[id].body]);
    return false;
  };
  EachHit sink(refuse, [](const SolverHit& /*hit*/) {});
  const Bounds inUnits = boundsOf(*water.volume, world.dimension);
  const Bounds bounds{inUnits.low * world.si.length, inUnits.high * world.si.length};
  world.adapter->overlap(
      {enclosing(world, bounds), {flatLinear(bounds.center(), world.dimension)}, kTouchingMargin},
      sink);
}

// Lists the bodies at rest that an edit may have wetted or dried.
void listStirred(const World& world, const FieldIndex& index, Vector<BodyId>& bodies) {
  const State& state = world.state;
  bodies.clear();
  for (const WetBody& wet : wetBodiesOf(state)) {
    if (isOutOfDate(state, wet)) bodies.push_back(wet.body);
  }
  if (!index.mayHaveEditedWater(state)) return;
  Fields::table(state).forEach([&](const FieldRecord& field) {
    if (field.editedFor > state.stepCount && field.desc->enabled && isWater(*field.desc))
      listBodiesNear(world, *field.desc, bodies);
  });
}

// Calls `visit(const FieldRecord&, const Soaking&)` for each water that the body is in, by id.
void forEachWaterOf(const World& world, FieldIndex& index, const BodyRecord& body, auto&& visit) {
  const Pose pose = world.state.motionOf(body).frame();
  float reach = 0;
  for (const ColliderId id : body.colliders)
    reach = std::max(reach, world.state.colliders[id].spec->reach);
  for (const FieldId id : index.watersIn(grown({pose.position, pose.position}, reach))) {
    const FieldRecord& field = Fields::table(world.state)[id];
    if (const auto soaking = soakingOf(world, *field.desc, body, pose)) visit(field, *soaking);
  }
}

void emitExit(World& world, const WetBody& wet) {
  const BodyRecord* body = world.state.bodies.find(wet.body);
  world.events.add(
      WaterExit{wet.body, body != nullptr ? body->userData : wet.userData, wet.water,
                body == nullptr || Fields::table(world.state).find(wet.water) == nullptr});
}

void emitEnter(World& world, const BodyRecord& body, FieldId water, const Soaking& soaking) {
  const Motion& motion = world.state.motionOf(body);
  const Vec3 point = centerOf(body, motion) + narrowed(soaking.solid.center());
  world.events.add(
      WaterEnter{body.id, body.userData, water, point / world.si.length,
                 velocityBeforeWater(world, body.id).value_or(motion.linear) / world.si.length});
}

}  // namespace

void wakeStirredBodies(World& world) {
  const State& state = world.state;
  FieldIndex& index = fieldIndexOf(world);
  Vector<BodyId>& stirred = world.scratch.otherKinds.edit<WetBuffers>().unsure;
  listStirred(world, index, stirred);
  for (const ActiveBody& entry : state.active) {
    if (entry.id && !entry.awake && index.mayHaveEditedWater(state)) stirred.push_back(entry.id);
  }
  sortUnique(stirred);
  for (const BodyId id : stirred) {
    const BodyRecord* body = state.bodies.find(id);
    if (body == nullptr || !body->asleep || !body->settings->enabled) continue;
    bool wakes = std::ranges::any_of(world.state.otherKinds.edit<WetBodies>().of(id),
                                     [&](const WetBody& wet) { return isOutOfDate(state, wet); });
    // A body that was added asleep, along with its water, is taken to be at rest in it.
    const bool isNew =
        !body->colliders.empty() && state.isEdited(state.colliders[*body->colliders.begin()]);
    forEachWaterOf(world, index, *body, [&](const FieldRecord& field, const Soaking& /*soaking*/) {
      wakes = wakes || (field.editedFor > state.stepCount && !isNew);
    });
    if (wakes) wakeBody(world, id);
  }
}

void collectWaterEvents(World& world) {
  State& state = world.state;
  FieldIndex& index = fieldIndexOf(world);
  Vector<BodyId>& unsure = world.scratch.otherKinds.edit<WetBuffers>().unsure;
  Vector<WetBody>& last = world.scratch.otherKinds.edit<WetBuffers>().last;
  listStirred(world, index, unsure);
  for (const ActiveBody& entry : state.active) {
    if (entry.id) unsure.push_back(entry.id);
  }
  for (const ColliderId id : state.edited) {
    if (const ColliderRecord* collider = state.colliders.find(id)) unsure.push_back(collider->body);
  }
  for (const Party& removed : state.removedColliders) unsure.push_back(removed.body);
  sortUnique(unsure);

  Vector<WetBody>& wet = state.otherKinds.edit<WetBodies>().wetBodies;
  last.swap(wet);
  wet.clear();
  auto earlier = last.begin();
  for (const BodyId id : unsure) {
    while (earlier != last.end() && earlier->body < id) wet.push_back(*earlier++);
    const auto hasEarlier = [&] { return earlier != last.end() && earlier->body == id; };
    const BodyRecord* body = state.bodies.find(id);
    if (body != nullptr && getsWet(*body)) {
      forEachWaterOf(world, index, *body, [&](const FieldRecord& field, const Soaking& soaking) {
        while (hasEarlier() && earlier->water < field.id) emitExit(world, *earlier++);
        const bool wasWet = hasEarlier() && earlier->water == field.id;
        wet.push_back(wasWet ? *earlier++ : WetBody{id, field.id});
        if (!wasWet) emitEnter(world, *body, field.id, soaking);
      });
    }
    while (hasEarlier()) emitExit(world, *earlier++);
  }
  wet.insert(wet.end(), earlier, last.end());
}

void Fields::bodyChanged(World& world, Checker& /*check*/, BodyId body, BodyChange change) {
  if (change != BodyChange::Removing || wetBodiesOf(world.state).empty()) return;
  for (WetBody& wet : world.state.otherKinds.edit<WetBodies>().of(body))
    wet.userData = world.state.bodies[body].userData;
}

void Fields::hashExtraState(const State& state, StateSums& sums) {
  sums.newer += sumOver(wetBodiesOf(state), [](const WetBody& wet) {
    return mixed(mixed(0, wet.body.bits()), wet.water.bits());
  });
}

bool Fields::loadExtraState(Loading& loading, const ExtraState& saved) {
  return loading.each("wetBodies", saved.wetBodies, [&](const WetBody& wet) {
    Vector<WetBody>& loaded = loading.state.otherKinds.edit<WetBodies>().wetBodies;
    const bool inOrder = loaded.empty() || loaded.back().key() < wet.key();
    loaded.push_back(wet);
    return loading.require(inOrder && wet.body && wet.water, "body", "is null or out of order");
  });
}

}  // namespace keel::detail
