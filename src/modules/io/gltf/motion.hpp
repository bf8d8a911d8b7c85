// Converts a node's `motion` to a body description.
#pragma once

#include "keel/body_desc.hpp"
#include "modules/io/gltf/nodes.hpp"
#include "modules/io/gltf/notes.hpp"

namespace keel::io::detail::gltf {

/// Sets the type, mass and motion of a body that stands at the node's pose.
void readMotion(Value motion, const Node& node, BodyDesc& body, Notes& notes);

}  // namespace keel::io::detail::gltf
