// Frees what new tiles have buried and lifting could not, such as a body under a roof.
#pragma once

#include "core/world.hpp"
#include "math/bounds.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// If `ground` is a tile map, moves each body that is sunk in a tile within `changed` along the
/// map's rows or columns, to the nearest place where all of it fits.
void freeFromTiles(World& world, Checker& check, ColliderId ground, const Bounds& changed);

}  // namespace keel::detail
