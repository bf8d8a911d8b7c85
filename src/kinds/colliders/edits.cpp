// Editing a collider. Each kind of change takes the cheapest road that the adapter offers.
#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "core/activity.hpp"
#include "core/solver_link.hpp"
#include "core/warnings.hpp"
#include "kinds/characters/characters.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/colliders/specs.hpp"
#include "shapes/reshaping.hpp"
#include "world/desc_members.hpp"
#include "world/operations.hpp"

namespace keel::detail {
namespace {

struct Differences {
  bool geometry{}, participation{}, site{};
  const char* surface{};  // the first of its fields that differs
  bool density{};
};

Differences compare(const ColliderDesc& a, const ColliderDesc& b) {
  Differences differences{
      .geometry = a.shape != b.shape || a.offset != b.offset || a.scale != b.scale,
      .participation = a.sensor != b.sensor || a.filter != b.filter,
      .site = a.oneWay != b.oneWay || a.surfaceVelocity != b.surfaceVelocity ||
              a.contactHook != b.contactHook,
      .density = a.density != b.density || a.material != b.material,
  };
  if (a.restitution != b.restitution) differences.surface = "restitution";
  if (a.friction != b.friction) differences.surface = "friction";
  if (a.material != b.material) differences.surface = "material";
  return differences;
}

MassProperties massWith(World& world, const BodyRecord& body, const ColliderRecord& edited) {
  MassTally tally(world);
  for (const ColliderId id : body.colliders) {
    tally.add(id == edited.id ? *edited.spec : *world.state.colliders[id].spec);
  }
  return tally.total(*body.settings);
}

void commit(State& state, const ColliderRecord& edited) {
  ColliderRecord& record = state.colliders.edit(edited.id);
  record.spec = edited.spec;
  record.userData = edited.userData;
  refreshActive(state, edited.body);
}

// Where the edit changes a surface, if it does nothing else that a body could feel.
std::optional<Reshaping> reshapingOf(const ColliderSpec& before, const ColliderSpec& after) {
  ColliderDesc reshaped = before.desc;
  reshaped.shape = after.desc.shape;
  if (reshaped != after.desc) return std::nullopt;
  return Reshaping::between(before.shape, after.shape);
}

void rebuild(World& world, Checker& check, const ColliderRecord& edited) {
  const BodyRecord& body = world.state.bodies[edited.body];
  const MassProperties mass = massWith(world, body, edited);
  const ColliderSpec& old = *world.state.colliders[edited.id].spec;
  const bool wasSolid = !old.desc.sensor;
  const std::optional<Reshaping> reshaping = reshapingOf(old, *edited.spec);
  const Reshaping* part = reshaping ? &*reshaping : nullptr;

  // Only the solver can say what touches a hollow shape, so it is asked while it has the old one.
  findTouched(world, edited.id, part);
  if (body.settings->enabled) {
    const SolverCollider rebuilt = toSolver(world, edited);
    const ColliderChange change{body.id,
                                {&edited.id, 1},
                                {&rebuilt, 1},
                                solverMass(body, usableMass(body, *body.settings, mass))};
    if (!checkAdapter(world.adapter->changeColliders(change), check)) return;
  }
  warnIfOddSize(world, check, body, *edited.spec);
  wakeTouched(world, edited.id);
  commit(world.state, edited);
  adoptMass(world, check, edited.body, mass);
  markEdited(world.state, edited.id);
  findTouched(world, edited.id, part);
  wakeTouched(world, edited.id);
  if (wasSolid || !edited.desc().sensor) wakeBody(world, edited.body);
}

void tune(World& world, Checker& check, const ColliderRecord& edited,
          const Differences& differences) {
  if (differences.participation) disturb(world, edited.id);
  commit(world.state, edited);
  if (differences.participation) {
    refilter(world, edited.id, check);
    disturb(world, edited.id);
  }
  if (differences.site || differences.surface != nullptr) {
    tuneSurface(world, check, edited.id, differences.surface);
  }
  if (differences.density || differences.participation) {
    const MassProperties mass = massWith(world, world.state.bodies[edited.body], edited);
    if (tuneMass(world, check, edited.body, mass, "density")) wakeBody(world, edited.body);
  }
}

}  // namespace

void tuneSurface(World& world, const Checker& call, ColliderId collider, const char* field) {
  const ColliderRecord& record = world.state.colliders[collider];
  if (!world.state.bodies[record.body].settings->enabled) return;
  if (world.tuning == nullptr) return warnNotLive(world, call, field);
  world.tuning->setColliderMaterial(collider, materialOf(world, record.desc()));
  disturb(world, collider);
}

void updateCollider(World& world, Checker& check, ColliderId id, const ColliderDesc& desc) {
  const ColliderRecord* old = requireCollider(world, id, check);
  if (old != nullptr &&
      checkCharacterCollider(world.state, world.state.bodies[old->body], desc, check))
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

  const Differences differences = compare(old->desc(), desc);
  const bool blocksOthers =
      differences.geometry || differences.participation || old->desc().oneWay != desc.oneWay;
  const bool needsTuning = differences.participation || differences.site;
  if (differences.geometry || (needsTuning && world.tuning == nullptr)) {
    rebuild(world, check, edited);
  } else {
    tune(world, check, edited, differences);
  }
  if (!blocksOthers || !check.ok()) return;
  ++world.state.geometryRevision;
  world.state.stampIfStatic(world.state.bodies[edited.body]);
}

}  // namespace keel::detail
