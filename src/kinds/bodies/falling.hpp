// What the rest of the core needs of falling.cpp, beside the phases of a step.
#pragma once

#include "core/world.hpp"

namespace keel::detail {

/// Makes the next step announce the sleepers that are below `destroyBelowHeight`. It visits every
/// body.
void noticeFallenSleepers(World& world);

}  // namespace keel::detail
