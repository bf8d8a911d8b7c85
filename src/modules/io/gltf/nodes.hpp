// The file's nodes as a forest, with their transforms.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "modules/io/gltf/placement.hpp"
#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

inline constexpr std::string_view kPhysics = "KHR_physics_rigid_bodies";
inline constexpr std::string_view kInstancing = "EXT_mesh_gpu_instancing";

struct Node {
  Value json;
  Value physics;  ///< The node's KHR_physics_rigid_bodies object.
  std::optional<std::size_t> parent;
  std::vector<std::size_t> children;
  Placement local, world;
  bool inScene{};
  bool animated{};  ///< Whether an animation sets the node's local transform.
  bool physicsAnimated{};
};

struct Forest {
  std::vector<Node> nodes;
  std::vector<std::size_t> parentsFirst;  ///< Every node, each after its parent.
};

/// Reads the node hierarchy. The result is empty if the import fails, as it does on a cycle.
Forest readForest(Source& source, std::optional<std::size_t> scene);

}  // namespace keel::io::detail::gltf
