// The solver's part of a step, in as many sub-steps as the world has, each checked by the core.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Leaves the whole step's result in `Scratch::output`. Returns false if the solver failed.
bool solve(World& world, Checker& check);

/// Tells the solver of the motion that the core corrected. Its contacts cannot be read after this.
void sendCorrections(World& world);

}  // namespace keel::detail
