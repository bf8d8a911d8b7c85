// The Material handle.
#include "keel/material.hpp"

#include "core/access.hpp"
#include "world/operations.hpp"

namespace keel {

bool Material::valid() const {
  return detail::worldOf(*this).state.materials.find(id()) != nullptr;
}

MaterialDesc Material::desc() const {
  const detail::World& world = detail::worldOf(*this);
  const auto* record = detail::lookUp(world, world.state.materials, id(), "desc", "material");
  return record != nullptr ? *record->desc : MaterialDesc{};
}

Result<> Material::update(const MaterialDesc& desc) const {
  return detail::perform<detail::updateMaterial>(*this, "Material::update", id(), desc);
}

}  // namespace keel
