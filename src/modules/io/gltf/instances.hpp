// The copies of a node that EXT_mesh_gpu_instancing makes.
#pragma once

#include <tiny_gltf.h>

#include <vector>

#include "modules/io/gltf/nodes.hpp"

namespace keel::io::detail::gltf {

inline bool hasInstances(const Node& node) {
  return static_cast<bool>(node.json["extensions"][kInstancing]["attributes"]);
}

/// Returns each instance's place in the node's frame. A node without instances is its own only one.
std::vector<Placement> instancesOf(Source& source, const tinygltf::Model& model, const Node& node);

}  // namespace keel::io::detail::gltf
