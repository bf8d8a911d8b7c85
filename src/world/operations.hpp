// The writes that act on a world as a whole.
#pragma once

#include <tuple>

#include "core/operation.hpp"
#include "schema/tables/shapes.hpp"

namespace keel::detail {

struct SetGravity {
  Vec3 gravity{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(1, SetGravity, KEEL_ROW(gravity));

struct ShiftOrigin {
  Vec3 point{};
  void run(World& world, Checker& check) const;
};
KEEL_OPERATION(32, ShiftOrigin, KEEL_ROW(point));

struct WholeWorld {
  using Operations = std::tuple<SetGravity, ShiftOrigin>;
};

}  // namespace keel::detail
