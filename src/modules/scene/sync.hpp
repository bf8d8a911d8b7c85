// Keeps nodes and bodies together. Each direction has a list, and visits only what is on it.
#pragma once

#include "modules/scene/tree.hpp"

namespace keel::scene::detail {

Authority authorityOf(Tree& tree, const Record& node);

/// Whether the node follows its body, and not the other way round.
bool followsBody(Tree& tree, const Record& node);

/// The next `sync` looks at the bodies at and below the node, and if `reshaped` at the colliders.
void markWritten(Tree& tree, Record& node, bool reshaped = false);

/// Puts the node where its registered body is now, whatever its authority.
void moveToBody(Tree& tree, Record& node);

Transform interpolatedTransform(Tree& tree, const Record& node, float alpha);

void sync(Tree& tree);
void publish(Tree& tree);
void followRestore(Tree& tree, const RestoreReport& report);

/// Catches up with `PhysicsWorld::shiftOrigin`. Every public call begins with it.
void followOrigin(Tree& tree);

}  // namespace keel::scene::detail
