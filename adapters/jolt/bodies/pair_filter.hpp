// Keeps the order of Jolt's list of awake bodies from deciding whether two of them meet.
//
// Jolt 5.5 pads the bounds of whichever comes first in that list, and tests them against the
// other's. The two ways round can differ by a rounding error, and the list's order follows the
// threads and the history. This drops a pair that passes only one way.
#pragma once

#include "jolt/common/solver.hpp"

namespace keel::jolt {

class Space;

/// Makes the filter for the collision group of every body that is not static. The group's id must
/// be the body's slot.
JPH::RefConst<JPH::GroupFilter> makePairFilter(const Space& space);

}  // namespace keel::jolt
