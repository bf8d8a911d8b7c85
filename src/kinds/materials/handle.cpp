// The public calls on materials.
#include "core/perform.hpp"
#include "kinds/materials/kind.hpp"

namespace keel {

using namespace detail;

Result<Material> PhysicsWorld::addMaterial(const MaterialDesc& desc) {
  return performAdd<Materials, Material>(*this, "addMaterial", AddMaterial{&desc});
}

bool PhysicsWorld::removeMaterial(MaterialRef material) {
  return acceptForRemoval(*this, material, "removeMaterial", "material") &&
         performRemoval<Materials>(*this, "removeMaterial", RemoveMaterial{material});
}

Material PhysicsWorld::material(MaterialRef id) { return handleIn<Material>(*this, id); }

std::vector<MaterialId> PhysicsWorld::materials() const {
  return worldOf(*this).state.materials.ids();
}

bool MaterialView::valid() const { return worldOf(*this).state.materials.find(id()) != nullptr; }

MaterialDesc MaterialView::desc() const {
  const World& world = worldOf(*this);
  const auto* record = lookUp(world, world.state.materials, id(), "desc", "material");
  return record != nullptr ? *record->desc : MaterialDesc{};
}

Result<> Material::update(const MaterialDesc& desc) const {
  return perform<Materials>(*this, "Material::update", UpdateMaterial{id(), &desc});
}

}  // namespace keel
