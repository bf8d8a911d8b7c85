// Takes a world from its state to another, and makes the solver's objects match.
//
// Reconciling compares contents and not only ids, since a rewound id may name something else. It
// looks only at the pages that the two states do not share and at their active bodies, and whatever
// differs in anything that a solver is told is destroyed and made again.
#pragma once

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

enum class Rebuild {
  WhatDiffers,  ///< The solver's motion and contacts are left for its saved bytes to overwrite.
  WhatMoved,    ///< What differs, and each body whose motion does.
  Everything,   ///< The solver starts afresh.
};

/// Makes `target` the world's state, and leaves what it did in `Scratch::restorePlan`. If the
/// solver refuses an object, this fails the world and `check`, and can be called again.
bool reconcile(World& world, const State& target, Rebuild rebuild, Checker& check);

/// Rebuilds the solver's objects before the first step, on a solver without exact restore. The
/// order of the edits that built a level could change that solver's results, and a replay's player
/// has only the finished level. The rebuild is skipped if bodies were only ever added, which is how
/// the player builds it.
bool rebuildBeforeFirstStep(World& world, Checker& check);

}  // namespace keel::detail
