// How deep the origin is in the Minkowski difference of two cores, by the expanding polytope method
// of G. van den Bergen, "Proximity queries and penetration depth computation" (2001).
#pragma once

#include <span>

#include "proximity/convex_pair.hpp"

namespace keel::detail {

/// A plane that touches the difference, and has all of it on one side.
struct NearestFace {
  Precise normal{};
  double height{};
};

/// `start` holds the origin. On a curved surface the search may end early, and the plane is then
/// the nearest that it has seen.
NearestFace findNearestFace(const ConvexPair& pair, std::span<const ConvexPair::Corner> start);

}  // namespace keel::detail
