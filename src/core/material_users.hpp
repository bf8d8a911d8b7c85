// Which colliders use each material, so that editing or removing one costs time only for those.
//
// The index is derived from the world's state. A collider with no material is not in it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/records.hpp"
#include "keel/ids.hpp"
#include "keel/solver/slots.hpp"
#include "support/table.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// Returns whether `test` holds for any material that the collider names.
template <class Test>
bool usesMaterial(const ColliderDesc& collider, const Test& test) {
  return test(collider.material) || std::ranges::any_of(collider.materials, test);
}

class MaterialUsers {
 public:
  /// Records the collider's materials, in place of any earlier ones.
  void assign(const ColliderRecord& collider) {
    remove(collider.id);
    const ColliderDesc& desc = collider.desc();
    if (!desc.material && desc.materials.empty()) return;
    const std::uint32_t list = desc.materials.empty() ? listOf(desc.material) : kSeveral;
    if (list >= users_.size()) users_.resize(list + 1);
    slotFor(places_, collider.id) = {list, static_cast<std::uint32_t>(users_[list].size())};
    users_[list].push_back(collider.id);
  }

  void remove(ColliderId collider) {
    if (slotOf(collider) < places_.size()) vacate(places_[slotOf(collider)]);
  }

  /// Returns the material's colliders, in ascending id.
  Vector<ColliderId> of(MaterialId material, const Table<ColliderRecord>& colliders) const {
    Vector<ColliderId> found;
    if (listOf(material) < users_.size()) found = users_[listOf(material)];
    if (users_.empty()) return found;
    for (const ColliderId id : users_[kSeveral]) {
      if (usesMaterial(colliders[id].desc(),
                       [material](MaterialId own) { return own == material; }))
        found.push_back(id);
    }
    sortUnique(found);
    return found;
  }

 private:
  static constexpr std::uint32_t kNoMaterial = UINT32_MAX;
  static constexpr std::uint32_t kSeveral = 0;  // the list of the colliders that have `materials`

  static std::uint32_t listOf(MaterialId material) { return slotOf(material) + 1; }

  struct Place {
    std::uint32_t list{kNoMaterial}, index{};
  };

  void vacate(Place& place) {
    if (place.list == kNoMaterial) return;
    Vector<ColliderId>& users = users_[place.list];
    users[place.index] = users.back();
    places_[slotOf(users.back())].index = place.index;
    users.pop_back();
    place = {};
  }

  Vector<Vector<ColliderId>> users_;  // by `listOf`
  Vector<Place> places_;              // by collider slot
};

}  // namespace keel::detail
