// The flags that `keel run` and the sandbox share.
#pragma once

#include <CLI/CLI.hpp>

#include "keel/io/gltf.hpp"

namespace keel::cli {

inline void addGltfFlags(CLI::App& command, io::GltfOptions& options) {
  command.add_flag_callback(
      "--level-meshes", [&options] { options.levelMeshes = io::LevelMeshes::All; },
      "Make a glTF file's plain meshes static colliders, even if it has physics");
  command.add_flag("--allow-outside-folder", options.allowOutsideFolder,
                   "Let a glTF file name buffers outside its own folder");
}

}  // namespace keel::cli
