// Adding, editing and removing materials.
//
// A collider holds only its material's id, and contacts read the values through it. So an edit has
// nothing to copy: it tells the solver, derives masses again and wakes what will feel it.
#include "contacts/sleep.hpp"
#include "core/access.hpp"
#include "kinds/colliders/body_mass.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/materials/kind.hpp"
#include "schema/check_rows.hpp"
#include "schema/same_bits.hpp"
#include "support/vectors.hpp"

namespace keel::detail {
namespace {

void deriveMassesAgain(World& world, Checker& check, std::span<const ColliderId> colliders) {
  Vector<BodyId> bodies;
  for (const ColliderId id : colliders) bodies.push_back(world.state.colliders[id].body);
  sortUnique(bodies);
  for (const BodyId id : bodies) {
    const BodyRecord& body = *requireBody(world, id, check);
    if (tuneMass(world, check, id, derivedMass(world, body, *body.settings), "density"))
      wakeBody(world, id);
  }
}

}  // namespace

MaterialId addMaterial(World& world, Checker& check, const MaterialDesc& desc) {
  check.about(desc.name);
  if (!checkRows(desc, world.si, check) ||
      !checkRoom(world.state.materials.size() + 1, kMaxSlots, "materials", check)) {
    return {};
  }
  recountRollingMaterials(world.state, nullptr, &desc);
  return world.state.materials.insert({.desc = makeShared<const MaterialDesc>(desc)});
}

void updateMaterial(World& world, Checker& check, MaterialId id, const MaterialDesc& desc) {
  const MaterialRecord* record = require(world.state.materials, id, check, "material");
  if (record == nullptr) return;
  const std::shared_ptr<const MaterialDesc> old = record->desc;
  check.about(old->name);
  if (!checkRows(desc, world.si, check) || sameBits(desc, *old)) return;

  world.state.materials.edit(id).desc = makeShared<const MaterialDesc>(desc);
  recountRollingMaterials(world.state, old.get(), &desc);
  const Vector<ColliderId> users = world.materialUsers.of(id, world.state.colliders);
  const Disturbance disturbed(*old, desc, world.dimension);
  if (disturbed.has(Effect::Density)) deriveMassesAgain(world, check, users);
  if (!disturbed.has(Effect::Surface)) return;
  for (const ColliderId user : users) {
    requireCollider(world, user, check);
    tuneSurface(world, check, user, "material");
  }
}

bool removeMaterial(World& world, Checker& check, MaterialId id) {
  const MaterialRecord* record = world.state.materials.find(id);
  if (record == nullptr) return false;
  check.about(record->desc->name);
  if (const std::size_t users = world.materialUsers.of(id, world.state.colliders).size();
      users > 0) {
    return check.refuse(ErrorCode::InvalidState, "material",
                        "is used by {} of the world's colliders; it must be used by none", users);
  }
  recountRollingMaterials(world.state, record->desc.get(), nullptr);
  world.state.materials.erase(id);
  return true;
}

}  // namespace keel::detail
