// Loads the buffers, accessors, meshes and skins of a file, through tinygltf.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>

#include "keel/io/gltf.hpp"
#include "modules/io/gltf/container.hpp"
#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

/// Every index in the result is in range, and every accessor lies within its buffer.
tinygltf::Model loadModel(Source& source, const Container& container,
                          const std::filesystem::path& folder, const GltfOptions& options);

}  // namespace keel::io::detail::gltf
