// Which colliders use each material, so that editing or removing one costs time only for those.
//
// The index is derived from the world's state. A collider with no material is not in it.
#pragma once

#include <cstdint>
#include <span>

#include "keel/ids.hpp"
#include "keel/solver/slots.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class MaterialUsers {
 public:
  /// Records the collider's material, in place of any earlier one. Null takes it out.
  void assign(ColliderId collider, MaterialId material) {
    if (slotOf(collider) < places_.size()) vacate(places_[slotOf(collider)]);
    if (!material) return;
    Vector<ColliderId>& users = slotFor(users_, material);
    slotFor(places_, collider) = {slotOf(material), static_cast<std::uint32_t>(users.size())};
    users.push_back(collider);
  }

  /// Returns the material's colliders, in an order that depends on history.
  std::span<const ColliderId> of(MaterialId material) const {
    if (slotOf(material) >= users_.size()) return {};
    return users_[slotOf(material)];
  }

 private:
  static constexpr std::uint32_t kNoMaterial = UINT32_MAX;

  struct Place {
    std::uint32_t materialSlot{kNoMaterial}, index{};
  };

  void vacate(Place& place) {
    if (place.materialSlot == kNoMaterial) return;
    Vector<ColliderId>& users = users_[place.materialSlot];
    users[place.index] = users.back();
    places_[slotOf(users.back())].index = place.index;
    users.pop_back();
    place = {};
  }

  Vector<Vector<ColliderId>> users_;  // by material slot
  Vector<Place> places_;              // by collider slot
};

}  // namespace keel::detail
