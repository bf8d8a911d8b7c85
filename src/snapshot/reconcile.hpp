// Takes a world from its state to another, and makes the solver's objects match.
//
// It compares contents and not only ids, since a rewound id may name something else. It looks only
// at the pages that the two states do not share and at their active bodies, and whatever differs in
// anything that a solver is told is destroyed and made again.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

enum class Rebuild {
  WhatDiffers,  ///< The solver's motion and contacts are left for its saved bytes to overwrite.
  Everything,   ///< The solver starts afresh.
};

/// Leaves what it did in `Scratch::restorePlan`. If the solver refuses an object, this fails the
/// world and `check`, and can be called again.
bool reconcile(World& world, const State& target, Rebuild rebuild, Checker& check);

/// Before the first step of a solver that cannot be restored exactly. The order in which a level
/// was put together could change its future, and a replay's player has only the level. So the
/// solver is given that afresh, unless it has it just as it would get it.
bool rebuildBeforeFirstStep(World& world, Checker& check);

}  // namespace keel::detail
