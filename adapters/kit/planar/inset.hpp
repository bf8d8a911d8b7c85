// Shrinks a convex polygon, to make up for the skin that Box2D adds to it.
#pragma once

#include <vector>

#include "kit/planar/convex.hpp"

namespace keel::planar {

/// Fills `corners` with the polygon's after moving every edge inward by one distance, which it
/// returns. That is `wanted`, or less if a corner would move further than `reach` or an edge would
/// lose more than half of its length.
double inset(const Convex& polygon, double wanted, double reach, std::vector<Vec2>& corners);

}  // namespace keel::planar
