// Opens a level in any of the formats that keel::io reads.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "keel/io/gltf.hpp"

namespace keel::cli {

struct Level {
  io::Scene scene;
  /// Messages that start with the file's name. A long list is truncated.
  std::vector<std::string> warnings;
};

/// Reads a glTF file or a JSON scene, chosen by the file's name.
Result<Level> readLevel(const std::filesystem::path& file, const io::GltfOptions& gltf);

}  // namespace keel::cli
