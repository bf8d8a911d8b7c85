// Reads and writes a constraint's impulses, which Jolt exposes only through its saved state.
#pragma once

#include <array>

#include "jolt/common/constraint.hpp"

namespace keel::jolt {

/// All that a constraint carries from one step to the next: its impulses, in an order of its own,
/// and for a rope or a spring its last direction. The rest are zero.
using WarmStart = std::array<float, 9>;

WarmStart warmStartOf(const Constraint& constraint);
void setWarmStart(const Constraint& constraint, const WarmStart& warmStart);
void forgetImpulses(const Constraint& constraint);

/// Whether the constraint could have it, with no impulse above `most`.
bool isSoundWarmStart(const Constraint& constraint, const WarmStart& warmStart, float most);

/// For a hinge or a slider with a motor and limits. Takes out of its warm start what the two spend
/// on each other, which would build up step by step and take as long to undo.
void cancelStall(const Constraint& constraint);

}  // namespace keel::jolt
