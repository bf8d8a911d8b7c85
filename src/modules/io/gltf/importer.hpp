// Builds a scene from a glTF file's nodes.
#pragma once

#include <tiny_gltf.h>

#include "keel/io/gltf.hpp"
#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

/// The result is of no use if the source has failed. `model` is null if the meshes are compressed.
Gltf importNodes(Source& source, const tinygltf::Model* model, const GltfOptions& options);

}  // namespace keel::io::detail::gltf
