// Editing a collider. Each kind of change takes the cheapest path that the adapter offers.
#include "contacts/burial.hpp"
#include "contacts/lifting.hpp"
#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/solver_link.hpp"
#include "core/surfaces.hpp"
#include "core/warnings.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/colliders/kind.hpp"
#include "schema/same_bits.hpp"
#include "shapes/reshaping.hpp"

namespace keel::detail {
namespace {

MassProperties massWith(World& world, const BodyRecord& body, const ColliderRecord& edited) {
  MassTally tally(world);
  for (const ColliderId id : body.colliders) {
    tally.add(id == edited.id ? *edited.spec : *world.state.colliders[id].spec);
  }
  return tally.total(*body.settings);
}

void commit(World& world, const ColliderRecord& edited) {
  State& state = world.state;
  world.materialUsers.assign(edited);
  ColliderRecord& record = state.colliders.edit(edited.id);
  record.spec = edited.spec;
  record.userData = edited.userData;
  refreshActive(state, edited.body);
}

// Returns the region in which an edit changes the surface, or nothing if the edit changes more than
// the shape.
std::optional<Reshaping> reshapingOf(const ColliderSpec& before, const ColliderSpec& after) {
  ColliderDesc reshaped = before.desc;
  reshaped.shape = after.desc.shape;
  if (reshaped != after.desc) return std::nullopt;
  const auto* oldLine = before.desc.shape.as<Polyline>();
  const auto* newLine = after.desc.shape.as<Polyline>();
  if (oldLine != nullptr && newLine != nullptr && oldLine->materials != newLine->materials &&
      oldLine->points.size() == newLine->points.size())
    return std::nullopt;
  return Reshaping::between(before.shape, after.shape);
}

// Returns bounds that hold all that the edit changes, in the frame of the old shape.
std::optional<Bounds> changedPart(const ColliderSpec& before, const ColliderSpec& after,
                                  const Reshaping* part) {
  if (part != nullptr) return part->bounds();
  return merged(before.shape.bounds,
                transformed(after.shape.bounds, inverse(before.offset) * after.offset));
}

void rebuild(World& world, Checker& check, const ColliderRecord& edited) {
  const BodyRecord& body = world.state.bodies[edited.body];
  const MassProperties mass = massWith(world, body, edited);
  const ColliderSpec& old = *world.state.colliders[edited.id].spec;
  const bool wasSolid = !old.desc.sensor;
  const std::optional<Reshaping> reshaping = reshapingOf(old, *edited.spec);
  const Reshaping* part = reshaping ? &*reshaping : nullptr;

  // Only the solver can say what touches a hollow shape, so it is asked while it has the old one.
  beginLift(world);
  const std::optional<Bounds> changed = changedPart(old, *edited.spec, part);
  if (changed && !edited.desc().sensor && edited.desc().filter == old.desc.filter)
    noteWhatLiesOn(
        world, world.state.colliders[edited.id], *changed,
        part != nullptr && part->onlyHeightsDiffer() ? GroundEdit::Heights : GroundEdit::Other);
  findTouched(world, edited.id, part);
  if (body.settings->enabled) {
    const SolverCollider rebuilt = toSolver(world, edited);
    const ColliderChange change{body.id,
                                {&edited.id, 1},
                                {&rebuilt, 1},
                                solverMass(body, usableMass(body, *body.settings, mass)),
                                part != nullptr};
    if (!checkAdapter(world.adapter->changeColliders(change), check)) return;
  }
  warnIfOddSize(world, check, body, *edited.spec);
  wakeTouched(world, edited.id);
  commit(world, edited);
  adoptMass(world, check, edited.body, mass);
  markEdited(world.state, edited.id);
  liftOntoGround(world, check);
  if (changed && part != nullptr) freeFromTiles(world, check, edited.id, *changed);
  findTouched(world, edited.id, part);
  wakeTouched(world, edited.id);
  if (wasSolid || !edited.desc().sensor) wakeBody(world, edited.body);
}

void tune(World& world, Checker& check, const ColliderRecord& edited,
          const Disturbance& disturbed) {
  const bool refilters = disturbed.has(Effect::Filter);
  if (refilters) wakeBodyAndNeighbours(world, edited.id);
  commit(world, edited);
  if (refilters) {
    refilter(world, edited.id, check);
    wakeBodyAndNeighbours(world, edited.id);
  }
  if (disturbed.has(Effect::ContactSite) || disturbed.has(Effect::Surface))
    tuneSurface(world, check, edited.id, disturbed.cause(Effect::Surface));
  if (disturbed.has(Effect::Density) || refilters) {
    const MassProperties mass = massWith(world, world.state.bodies[edited.body], edited);
    if (tuneMass(world, check, edited.body, mass, "density")) wakeBody(world, edited.body);
  }
}

}  // namespace

void tuneSurface(World& world, const Checker& call, ColliderId collider, const char* field) {
  const ColliderRecord& record = world.state.colliders[collider];
  if (!world.state.bodies[record.body].settings->enabled) return;
  if (world.tuning == nullptr) return warnNotLive(world, call, field);
  world.tuning->setColliderMaterial(collider, materialOf(world, *record.spec));
  wakeBodyAndNeighbours(world, collider);
}

void updateCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc) {
  const ColliderRecord* old = requireCollider(world, id, check);
  if (old != nullptr &&
      checkEdit(world, world.state.bodies[old->body], {.collider = id, .edited = &desc}, check))
    editCollider(world, check, id, desc);
}

void editCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc) {
  const ColliderRecord* old = &world.state.colliders[id];
  ColliderRecord edited = *old;
  edited.userData = desc.userData;
  edited.spec = makeSpec(world, desc, check);
  const BodyType type = world.state.bodies[old->body].settings->type;
  if (!edited.spec || !checkFits(world, *edited.spec, type, check)) return;
  if (edited.userData == old->userData && sameBits(edited.desc(), old->desc())) return;
  if (world.rehearsed) {
    world.state.colliders.edit(id) = edited;
    return refreshActive(world.state, edited.body);
  }

  const Disturbance disturbed(old->desc(), desc, world.dimension);
  const bool reshapes = disturbed.has(Effect::Geometry);
  const bool refilters = disturbed.has(Effect::Filter);
  if (reshapes || (world.tuning == nullptr && (refilters || disturbed.has(Effect::ContactSite)))) {
    rebuild(world, check, edited);
  } else {
    tune(world, check, edited, disturbed);
  }
  if (check.ok() && (reshapes || refilters || disturbed.has(Effect::Sweeps)))
    announce(world, check, edited.body, BodyChange::Reshaped);
}

}  // namespace keel::detail
