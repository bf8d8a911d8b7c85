#include "kinds/materials/kind.hpp"

#include "core/loading.hpp"
#include "core/table_changes.hpp"
#include "support/hash_bits.hpp"

namespace keel::detail {

bool Materials::load(Loading& loading, const Saved& saved, Record& material) {
  material = saved;
  return checkRows(*saved.desc, loading.world.si, loading.check);
}

bool Materials::link(Loading& loading) {
  loading.state.materials.forEach([&loading](const Record& material) {
    recountRollingMaterials(loading.state, nullptr, material.desc.get());
  });
  return true;
}

void Materials::hashExtraState(const State& state, StateSums& sums) {
  sums.newer += sumOver(rollingOf(state).contacts, [](const RollingContact& contact) {
    const Vec3 values[]{
        contact.normal, contact.spring, {contact.mostRolling, contact.mostSpinning}};
    return mixed(mixed(hashBits(values), contact.pair.a.bits()), contact.pair.b.bits());
  });
}

std::size_t Materials::extraStateBytes(const State& state, const State& /*sharedWith*/) {
  return bytesOf(rollingOf(state).contacts);
}

// A pair may name a collider that has been removed, since a step looks before it acts on one.
bool Materials::loadExtraState(Loading& loading, const ExtraState& saved) {
  return loading.each("rollingContacts", saved.rollingContacts, [&](const RollingContact& contact) {
    Vector<RollingContact>& loaded = loading.state.otherKinds.edit<Rolling>().contacts;
    const bool inOrder = loaded.empty() || loaded.back().pair < contact.pair;
    loaded.push_back(contact);
    return loading.require(inOrder && contact.pair.a < contact.pair.b, "pair", "is out of order");
  });
}

// A solver has a copy of a material's values in each collider that uses it.
void Materials::planRestore(const State& from, const State& to, RestorePlan& plan) {
  Vector<MaterialId> edited;
  from.materials.forEachDifference(to.materials, [&](const Record* a, const Record* b) {
    if (a != nullptr && b != nullptr && a->id == b->id && !sameBits(*a, *b))
      edited.push_back(a->id);
  });
  if (edited.empty()) return;
  sortUnique(edited);
  const auto isEdited = [&edited](MaterialId id) { return std::ranges::binary_search(edited, id); };
  to.colliders.forEach([&](const ColliderRecord& collider) {
    if (usesMaterial(collider.desc(), isEdited)) plan.bodies.push_back(collider.body);
  });
}

}  // namespace keel::detail
