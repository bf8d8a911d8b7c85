// Shapes that tests of several formats store. A stored file holds each, so they never change.
#pragma once

#include <cstdint>

#include "keel/shapes.hpp"

namespace keel::conformance {

/// Uneven ground from the origin to x = 4, and in 3D to z = 4, with materials 0 and 1.
inline Shape patchedGround(bool planar) {
  if (planar) {
    return TileMap{.columns = 4,
                   .rows = 2,
                   .tiles = {3, 0, 2, 1, 1, 1, 1, 1},
                   .kinds = {{}, {.start = 0, .material = 1}, {.oneWay = true}}};
  }
  TriangleMesh mesh;
  for (std::uint32_t at = 0; at < 25; ++at) {
    const std::uint32_t column = at % 5;
    const std::uint32_t row = at / 5;
    mesh.vertices.push_back(
        {static_cast<float>(column), static_cast<float>(at % 3) / 8, static_cast<float>(row)});
    if (column == 4 || row == 4) continue;
    mesh.indices.insert(mesh.indices.end(), {at, at + 5, at + 6, at, at + 6, at + 1});
    mesh.materials.insert(mesh.materials.end(), {0, 1});
  }
  return mesh;
}

}  // namespace keel::conformance
