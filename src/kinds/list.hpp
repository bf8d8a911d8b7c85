// The list of kinds. Whatever saves, restores, hashes, compares, shifts or steps a world walks it,
// and names none of them.
#pragma once

#include "kinds/bodies/kind.hpp"
#include "kinds/characters/kind.hpp"
#include "kinds/colliders/kind.hpp"
#include "kinds/fields/kind.hpp"
#include "kinds/joints/kind.hpp"
#include "kinds/materials/kind.hpp"
#include "kinds/vehicles/kind.hpp"

namespace keel::detail {

template <class... Kinds>
struct KindList {
  static constexpr std::size_t kCount = sizeof...(Kinds);

  /// Calls `visit(Kind{})` for each kind in order.
  static void forEach(auto&& visit) { (visit(Kinds{}), ...); }

  template <std::size_t Count = kCount>
  static void forEachInReverse(auto&& visit) {
    visit(std::tuple_element_t<Count - 1, std::tuple<Kinds...>>{});
    if constexpr (Count > 1) forEachInReverse<Count - 1>(visit);
  }

  /// Stops at the first kind for which `test` is false.
  static bool all(auto&& test) { return (test(Kinds{}) && ...); }
};

/// A kind may refer to those before it. Snapshots know a kind by its position, so a new one goes
/// last.
using AllKinds = KindList<Materials, Bodies, Colliders, Joints, Fields, Characters, Vehicles>;

/// Lets the code below this list reach every kind.
extern const BodyHooks kBodyHooks;

}  // namespace keel::detail
