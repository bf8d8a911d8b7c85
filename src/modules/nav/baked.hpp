// What the copies of a NavMesh share. Nothing in it changes once it is baked.
#pragma once

#include <DetourNavMesh.h>

#include <cstddef>
#include <optional>

#include "soup.hpp"

namespace keel::nav::detail {

struct Baked {
  explicit Baked(const Level& from) : level(from) {}

  const Walker& walker() const { return Access::dataOf(level).walker; }

  /// In mesh space.
  float reachOf(std::optional<float> reach) const {
    return reach ? space.length(*reach) : walker().height;
  }

  Level level;
  BakeId id;
  MeshSpace space;
  Extent extent;  ///< Of every polygon, in mesh space.
  std::size_t polygons{};
  dtNavMesh mesh;
};

}  // namespace keel::nav::detail
