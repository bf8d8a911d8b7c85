// The ForceField handle.
#include "core/access.hpp"
#include "keel/field.hpp"
#include "world/operations.hpp"

namespace keel {

bool ForceField::valid() const { return detail::worldOf(*this).state.fields.find(id()) != nullptr; }

FieldDesc ForceField::desc() const {
  const detail::World& world = detail::worldOf(*this);
  const auto* record = detail::lookUp(world, world.state.fields, id(), "desc", "field");
  return record != nullptr ? *record->desc : FieldDesc{};
}

Result<> ForceField::update(const FieldDesc& desc) const {
  return detail::perform<detail::updateField>(*this, "ForceField::update", id(), desc);
}

}  // namespace keel
