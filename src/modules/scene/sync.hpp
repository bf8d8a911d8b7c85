// Keeps nodes and bodies in sync. Each direction has a dirty list, and visits only what is on it.
#pragma once

#include "modules/scene/tree.hpp"

namespace keel::scene::detail {

Authority authorityOf(Tree& tree, const Record& node);

/// Whether the node follows its body, and not the other way round.
bool followsBody(Tree& tree, const Record& node);

/// Marks the node dirty, so that the next `sync` updates the bodies at and below it, and if
/// `reshaped` the colliders too.
void markWritten(Tree& tree, Record& node, bool reshaped = false);

/// Puts the node where its registered body is now, whatever its authority.
void moveToBody(Tree& tree, Record& node);

Transform interpolatedTransform(Tree& tree, const Record& node, float alpha);

void sync(Tree& tree);
void publish(Tree& tree);
void followRestore(Tree& tree, const RestoreReport& report);

/// Applies any `PhysicsWorld::shiftOrigin` since the last call. Every public call begins with this.
void followOrigin(Tree& tree);

}  // namespace keel::scene::detail
