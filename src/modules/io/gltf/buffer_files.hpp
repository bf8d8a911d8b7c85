// Reads a glTF file's buffers. No other code opens a file that a glTF file names: tinygltf is never
// told of a buffer or an image, so the folder guard does not depend on its version.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "keel/io/gltf.hpp"
#include "modules/io/gltf/value.hpp"

namespace keel::io::detail::gltf {

/// Reads each buffer from its data URI, from its file in `folder`, or from `binary`, the binary
/// chunk of a .glb file. Nothing more is opened once `source` has failed.
std::vector<tinygltf::Buffer> readBuffers(Source& source, std::optional<std::string_view> binary,
                                          const std::filesystem::path& folder,
                                          const GltfOptions& options);

}  // namespace keel::io::detail::gltf
