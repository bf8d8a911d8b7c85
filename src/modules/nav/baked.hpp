// The data that the copies of a NavMesh share.
//
// It is immutable. A change copies the `Parts`, which share whatever they can, and assembles a new
// Detour mesh from them. Detour's answers depend on the order in which tiles were added, so this
// also makes them independent of the changes by which a mesh was reached.
#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "mark_data.hpp"
#include "pack.hpp"
#include "tile.hpp"

namespace keel::nav::detail {

/// One tile at each of its stages. The later two are null until they are assembled.
struct Tile {
  TileKey key() const { return baked->key; }

  std::shared_ptr<const BakedTile> baked{};
  std::shared_ptr<const Surface> carved{};     ///< With obstacles and areas.
  std::shared_ptr<const PackedTile> packed{};  ///< Without links.
};

struct Parts {
  /// Has the tiles in `range` carved again, and those beside them packed again.
  void invalidate(TileRange range);

  Walker walker{};
  MeshSpace space{};
  std::shared_ptr<const Soup> soup{};  ///< What the tiles were baked from. Null in a loaded mesh.
  std::vector<Tile> tiles{};           ///< In order of key.
  std::vector<std::shared_ptr<const MarkData>> marks{};  ///< In order of id.
  std::uint64_t lastMark{};
};

/// An end of a link that has no ground within reach.
struct LooseEnd {
  MarkId link{};
  bool isStart{};
  FixedPoint position{};
};

struct Baked : Parts {
  explicit Baked(Parts from) : Parts(std::move(from)) {}

  const Parts& parts() const { return *this; }

  /// Converts a query's reach to mesh space. The default is the character's height.
  float reachOf(std::optional<float> reach) const {
    return reach ? space.length(*reach) : walker.height;
  }

  BakeId id;
  Bounds extent;  ///< The bounds of all polygons, in mesh space.
  std::size_t polygons{};
  std::vector<LooseEnd> looseEnds;
  dtNavMesh mesh;
  dtQueryFilter filter;  ///< Holds the cost of each of Detour's areas.
};

/// Returns how many polygons and links each tile may have, in a mesh of so many tiles.
int maxPolygonsWith(std::size_t tiles);

/// `origin` is the frame in which an error names a place.
Result<std::shared_ptr<const Baked>> assemble(Parts parts, const FixedPoint& origin);

Error tooIntricate(const Parts& parts, TileKey key, const FixedPoint& origin);

}  // namespace keel::nav::detail
