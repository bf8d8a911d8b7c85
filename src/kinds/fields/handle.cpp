// The public calls on force fields.
#include "core/perform.hpp"
#include "kinds/fields/kind.hpp"

namespace keel {

using namespace detail;

Result<ForceField> PhysicsWorld::addField(const FieldDesc& desc) {
  return performAdd<Fields, ForceField>(*this, "addField", AddField{&desc});
}

bool PhysicsWorld::removeField(FieldRef field) {
  return acceptForRemoval(*this, field, "removeField", "field") &&
         performRemoval<Fields>(*this, "removeField", RemoveField{field});
}

ForceField PhysicsWorld::field(FieldRef id) { return handleIn<ForceField>(*this, id); }

std::vector<FieldId> PhysicsWorld::fields() const {
  return Fields::table(worldOf(*this).state).ids();
}

bool ForceFieldView::valid() const {
  return Fields::table(worldOf(*this).state).find(id()) != nullptr;
}

FieldDesc ForceFieldView::desc() const {
  const World& world = worldOf(*this);
  const auto* record = lookUp(world, Fields::table(world.state), id(), "desc", "field");
  return record != nullptr ? *record->desc : FieldDesc{};
}

Result<> ForceField::update(const FieldDesc& desc) const {
  return perform<Fields>(*this, "ForceField::update", UpdateField{id(), &desc});
}

}  // namespace keel
