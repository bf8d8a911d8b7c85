// The state of rolling and spinning friction, in SI units and world space.
#pragma once

#include "core/kind.hpp"
#include "keel/limits.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

/// A contact of the last step that resists its two bodies' turning.
struct RollingContact {
  Pair pair{};
  Vec3 normal{};
  float mostRolling{}, mostSpinning{};  ///< The greatest torques that it can give.
  Vec3 spring{};  ///< The lasting part of its torque on `pair.b`, which holds a body on a slope.
};
KEEL_TABLE(RollingContact, KEEL_ROW(pair), KEEL_ROW(normal, .range = within(2)),
           KEEL_ROW(mostRolling, .range = nonNegative(limits::kMaxEffort)),
           KEEL_ROW(mostSpinning, .range = nonNegative(limits::kMaxEffort)),
           KEEL_ROW(spring, .range = within(4 * limits::kMaxEffort), .form = VectorForm::Angular));

struct SavedRolling {
  Vector<RollingContact> rollingContacts{};
};
KEEL_TABLE(SavedRolling, KEEL_ROW(rollingContacts, .since = 2));

struct Rolling {
  int materials{};  ///< How many materials resist turning. If none does, a step pays nothing.
  Vector<RollingContact> contacts{};  ///< In ascending pair.
};

inline const Rolling& rollingOf(const State& state) { return state.otherKinds.get<Rolling>(); }

inline bool resistsTurning(const MaterialDesc& material) {
  return material.rollingFriction > 0.0F || material.spinningFriction > 0.0F;
}

/// Keeps `Rolling::materials` right as a material is added, edited or removed. Either may be null.
void recountRollingMaterials(State& state, const MaterialDesc* before, const MaterialDesc* after);

}  // namespace keel::detail
