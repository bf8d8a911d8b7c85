// The data that the copies of a NavMesh share, which is immutable once baked.
#pragma once

#include <DetourNavMesh.h>

#include <cstddef>
#include <optional>

#include "soup.hpp"

namespace keel::nav::detail {

struct Baked {
  explicit Baked(const Level& from) : level(from) {}

  const Walker& walker() const { return Access::dataOf(level).walker; }

  /// Converts a query's reach to mesh space. The default is the character's height.
  float reachOf(std::optional<float> reach) const {
    return reach ? space.length(*reach) : walker().height;
  }

  Level level;
  BakeId id;
  MeshSpace space;
  Bounds extent;  ///< The bounds of all polygons, in mesh space.
  std::size_t polygons{};
  dtNavMesh mesh;
};

}  // namespace keel::nav::detail
