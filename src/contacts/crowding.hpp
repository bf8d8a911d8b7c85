// Refuses a step in which so many colliders overlap that solving it would take minutes.
//
// N bodies on one spot make N²/2 pairs, and a solver keeps kilobytes for each. Only an add or an
// edit can put them there, so only those are looked at. A sensor's pairs are cheap, and do not
// count.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Returns false after refusing. It changes nothing.
bool checkCrowding(World& world, Checker& check);

}  // namespace keel::detail
