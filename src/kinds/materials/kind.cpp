#include "kinds/materials/kind.hpp"

#include "core/loading.hpp"
#include "core/table_changes.hpp"
#include "core/warnings.hpp"

namespace keel::detail {

bool Materials::load(Loading& loading, const Saved& saved, Record& material) {
  material = saved;
  return checkRows(*saved.desc, loading.world.si, loading.check);
}

void Materials::afterLoading(World& world, Checker& check, const Configuration& /*savedWith*/) {
  world.state.materials.forEach(
      [&](const MaterialRecord& each) { warnOfUnapplied(world, check, *each.desc); });
}

// A solver has a copy of a material's values in each collider that uses it.
void Materials::planRestore(const State& from, const State& to, RestorePlan& plan) {
  std::vector<MaterialId> edited;
  from.materials.forEachDifference(to.materials, [&](const Record* a, const Record* b) {
    if (a != nullptr && b != nullptr && a->id == b->id && !sameBits(*a, *b))
      edited.push_back(a->id);
  });
  if (edited.empty()) return;
  sortUnique(edited);
  to.colliders.forEach([&](const ColliderRecord& collider) {
    if (std::ranges::binary_search(edited, collider.desc().material))
      plan.bodies.push_back(collider.body);
  });
}

}  // namespace keel::detail
