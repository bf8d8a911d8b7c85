// Shrinks a convex polygon, to make up for the skin that Box2D adds to it.
#pragma once

#include <vector>

#include "planar/convex.hpp"

namespace keel::box2d {

/// Fills `corners` with the polygon's after moving every edge inward by one distance, which it
/// returns. That is `wanted`, or less if a corner would move further than `reach` or an edge would
/// lose more than half of its length.
double inset(const planar::Convex& polygon, double wanted, double reach,
             std::vector<planar::Vec2>& corners);

}  // namespace keel::box2d
