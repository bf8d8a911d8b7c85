// Opens a level in any of the formats that keel::io reads.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "keel/io/gltf.hpp"

namespace keel::cli {

struct Level {
  io::Scene scene;
  std::vector<std::string> warnings;  ///< Each starts with the file's name. A flood is cut short.
};

/// glTF or JSON, by the file's name.
Result<Level> readLevel(const std::filesystem::path& file, const io::GltfOptions& gltf);

}  // namespace keel::cli
