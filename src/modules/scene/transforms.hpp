// Transforms through the tree. None is cached, so writing a node costs nothing for the nodes below
// it.
#pragma once

#include "modules/scene/tree.hpp"

namespace keel::scene::detail {

/// Composes two transforms. Positions are exact; a scale that would shear the child is taken along
/// the child's own axes.
Transform compose(const Transform& parent, const Transform& child);

/// Returns the node's transform in the space of `ancestor`, or in the host's space if that is null.
Transform transformIn(const Record* ancestor, const Record& node);

/// Sets the local pose that puts the node at `pose` in the host's space.
void setHostPose(Tree& tree, Record& node, Pose pose);

Result<> checkTransform(const Tree& tree, const char* call, std::string_view name,
                        const char* field, const Transform& transform);

}  // namespace keel::scene::detail
