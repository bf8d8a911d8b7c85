// Reads and writes a constraint's impulses, which Jolt exposes only through its saved state.
#pragma once

#include <array>

#include "jolt/common/constraint.hpp"

namespace keel::jolt {

/// All that a constraint carries from one step to the next: its impulses, in an order of its own,
/// and for a spring its last direction. The rest are zero.
using WarmStart = std::array<float, 9>;

WarmStart warmStartOf(const Constraint& constraint);
void setWarmStart(const Constraint& constraint, const WarmStart& warmStart);
void forgetImpulses(const Constraint& constraint);

/// Whether the constraint could have this warm start, with no impulse above `most`.
bool isValidWarmStart(const Constraint& constraint, const WarmStart& warmStart, float most);

}  // namespace keel::jolt
