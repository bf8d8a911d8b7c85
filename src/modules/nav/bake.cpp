// Bakes a level a tile at a time.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "baked.hpp"
#include "tile.hpp"

namespace keel::nav {
namespace detail {
namespace {

// Detour's references have this many bits to share between a tile and a polygon in it.
constexpr int kReferenceBits = 22;

BakeId newBakeId() {
  static std::atomic<std::uint64_t> last;
  return BakeId::fromBits(++last);
}

Error tooIntricate(const Soup& soup, const TilePlan& tile, const LevelData& level, int most) {
  const Vec3 place = soup.space.toWorld(tile.corner(), level.origin);
  return {ErrorCode::LimitExceeded,
          fmt::format("bake: the tile from x = {:g}, z = {:g} is too intricate; with {} tiles each "
                      "may have {} polygons, so give a region or simplify it",
                      place.x, place.z, soup.tiles.size(), most)};
}

Result<> bakeTiles(const LevelData& level, const Soup& soup, Baked& baked) {
  const auto tiles = static_cast<int>(std::bit_ceil(soup.tiles.size()));
  const dtNavMeshParams params{.orig = {0, 0, 0},
                               .tileWidth = kTileSide,
                               .tileHeight = kTileSide,
                               .maxTiles = tiles,
                               .maxPolys = std::min((1 << kReferenceBits) / tiles, 1 << 15)};
  if (dtStatusFailed(baked.mesh.init(&params))) {
    return Error{ErrorCode::LimitExceeded, "bake: Detour has no memory for the mesh"};
  }
  for (const TilePlan& tile : soup.tiles) {
    std::optional<TileData> data = bakeTile(soup, level.walker, tile);
    if (data && !data->bytes) continue;
    if (!data || data->polygons > params.maxPolys ||
        dtStatusFailed(
            baked.mesh.addTile(data->bytes.get(), data->size, DT_TILE_FREE_DATA, 0, nullptr))) {
      return tooIntricate(soup, tile, level, params.maxPolys);
    }
    const auto& header = *reinterpret_cast<const dtMeshHeader*>(data->bytes.release());
    baked.extent = merged(baked.extent, Vec3{header.bmin[0], header.bmin[1], header.bmin[2]});
    baked.extent = merged(baked.extent, Vec3{header.bmax[0], header.bmax[1], header.bmax[2]});
    baked.polygons += static_cast<std::size_t>(data->polygons);
  }
  return {};
}

}  // namespace
}  // namespace detail

Result<NavMesh> NavMesh::bake(const Level& level) {
  const detail::LevelData& data = detail::Access::dataOf(level);
  const Result<detail::Soup> soup = detail::makeSoup(data);
  if (!soup) return soup.error();

  auto baked = std::make_shared<detail::Baked>(level);
  baked->space = soup->space;
  if (const Result<> done = detail::bakeTiles(data, *soup, *baked); !done) return done.error();
  baked->id = detail::newBakeId();
  return NavMesh(std::move(baked));
}

Result<NavMesh> NavMesh::bake(const PhysicsWorld& world, const BakeDesc& desc) {
  const Result<Level> level = Level::gather(world, desc);
  return level ? bake(*level) : level.error();
}

}  // namespace keel::nav
