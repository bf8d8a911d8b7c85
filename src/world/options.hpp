// A new world's options: their checks, their defaults, and the solver's settings.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Sets the world's dimension and units, without which no other option can be read.
bool adoptSpace(World& world, Checker& check);

/// Checks the options other than dimension and units, and fills in those that were omitted.
bool adoptOptions(World& world, Checker& check);

}  // namespace keel::detail
