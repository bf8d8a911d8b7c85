// Moves some points of a polyline in place. Making its two chains again would take every segment
// out of Box2D's tree and put it back.
#pragma once

#include "box2d/common/state.hpp"
#include "keel/solver/records.hpp"

namespace keel::box2d {

/// Makes the change and returns true, if it only moves points of a static body's polyline. The
/// fixtures and their leaves end as they would have been made.
bool bendInPlace(State& state, const ColliderChange& change);

}  // namespace keel::box2d
