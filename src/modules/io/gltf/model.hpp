// The stages of reading a file: its container, its buffers and meshes through tinygltf, and its
// nodes.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <optional>
#include <string_view>

#include "keel/io/gltf.hpp"
#include "keel/result.hpp"
#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

struct Container {
  std::string_view json;
  std::optional<std::string_view> binary;  ///< A .glb's own buffer.
};

/// Finds the parts without parsing them, so that the JSON meets Keel's limits before any other
/// parser sees it.
Result<Container> openContainer(std::string_view bytes);

/// Every index in the result is in range, and every accessor lies within its buffer.
tinygltf::Model loadModel(Source& source, const Container& container,
                          const std::filesystem::path& folder, const GltfOptions& options);

/// The result is of no use if the source has failed. `model` is null if the meshes are compressed.
Gltf importNodes(Source& source, const tinygltf::Model* model, const GltfOptions& options);

}  // namespace keel::io::detail::gltf
