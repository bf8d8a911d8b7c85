// Wakes the sleeping bodies that force fields push. Water wakes its own: see wet_bodies.hpp.
#pragma once

#include "kinds/fields/index.hpp"

namespace keel::detail {

/// Wakes the sleepers whose push differs between two fields, either of which may be null, and those
/// that `after` pushes if it `wakesSleepers`.
void wakeForChange(World& world, const FieldDesc* before, const FieldDesc* after);

/// Wakes the sleepers that a field with `wakesSleepers` pushes in this step.
void wakePushedSleepers(World& world, FieldIndex& fields);

}  // namespace keel::detail
