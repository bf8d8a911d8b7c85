// Tracks which of the world's bodies and colliders belong to which nodes.
#pragma once

#include "modules/scene/tree.hpp"

namespace keel::scene::detail {

/// `bodyOf` and `colliderOf` return a handle that is not `valid()` unless the node's own component
/// is registered.
RigidBody bodyOf(Tree& tree, const Record& node);
Collider colliderOf(Tree& tree, Record& node);

/// Returns `desc` as a collider of the node's body, with the node's offset in that body, its scale
/// and its tag.
ColliderDesc fitted(const Tree& tree, Record& node, ColliderDesc desc);

/// Gives the node a body component, or with null takes it away.
void setBodyComponent(Tree& tree, Record& node, const BodyDesc* desc);

/// Removes the colliders at and below the node that would share its body.
void removeColliders(Tree& tree, Record& node);

/// Removes every body at and below the node.
void removeBodies(Tree& tree, Record& node);

Result<RigidBody> addBody(Tree& tree, Record& node);
Result<Collider> addCollider(Tree& tree, Record& node);
Result<> adoptBody(Tree& tree, Record& node, BodyId id);
bool removeBody(Tree& tree, Record& node);

/// Describes the body as a component, which has no pose and only the colliders that have no node.
BodyDesc componentOf(RigidBody body);

/// Copies edits of the node's registered collider back to its component.
void keepColliderEdits(Tree& tree, Record& node);

}  // namespace keel::scene::detail
