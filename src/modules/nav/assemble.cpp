// Makes a Detour mesh of baked tiles and marks.
#include <DetourAlloc.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "baked.hpp"
#include "checks.hpp"
#include "search.hpp"

namespace keel::nav::detail {
namespace {

// Detour's references have this many bits to share between a tile and a polygon in it.
constexpr int kReferenceBits = 22;

BakeId newBakeId() {
  static std::atomic<std::uint64_t> last;
  return BakeId::fromBits(++last);
}

class Assembler {
 public:
  Assembler(Baked& baked, const FixedPoint& origin) : baked_(baked), origin_(origin) {}

  Result<> run() {
    if (baked_.tiles.size() > std::size_t{kMaxTiles}) return tooManyTiles();
    if (Result<> listed = listCosts(); !listed) return listed;

    const dtNavMeshParams params{.orig = {0, 0, 0},
                                 .tileWidth = kTileSide,
                                 .tileHeight = kTileSide,
                                 .maxTiles = static_cast<int>(std::bit_ceil(baked_.tiles.size())),
                                 .maxPolys = maxPolygonsWith(baked_.tiles.size())};
    if (dtStatusFailed(baked_.mesh.init(&params))) {
      return Error{ErrorCode::LimitExceeded, "Detour has no memory for the mesh"};
    }
    carveTiles();
    for (Tile& tile : baked_.tiles) {
      if (!tile.packed) tile.packed = pack(tile, {});
      if (!tile.packed || !add(*tile.packed)) return tooIntricate(baked_, tile.key(), origin_);
      baked_.polygons += tile.packed->costs.size();
    }
    return addLinks();
  }

 private:
  // Each cost is one of Detour's areas.
  Result<> listCosts() {
    for (const auto& mark : baked_.marks) costs_.push_back(mark->cost);
    std::ranges::sort(costs_);
    costs_.erase(std::unique(costs_.begin(), costs_.end()), costs_.end());
    if (costs_.size() > std::size_t{kMaxCosts} + 1) {
      return Error{
          ErrorCode::LimitExceeded,
          fmt::format("the marks have {} different costs above 1; they may have at most {}",
                      costs_.size() - 1, kMaxCosts)};
    }
    for (const float cost : costs_) baked_.filter.setAreaCost(areaOf(cost), cost);
    return {};
  }

  unsigned char areaOf(float cost) const {
    return static_cast<unsigned char>(std::ranges::lower_bound(costs_, cost) - costs_.begin());
  }

  void carveTiles() {
    std::vector<std::pair<TileRange, const MarkData*>> cuts;
    for (const auto& mark : baked_.marks) {
      if (mark->enabled)
        cuts.emplace_back(tilesCutBy(*mark, baked_.space, baked_.walker), mark.get());
    }
    for (Tile& tile : baked_.tiles) {
      if (tile.carved) continue;
      std::shared_ptr<Surface> carved;
      for (const auto& [range, mark] : cuts) {
        if (!range.contains(tile.key())) continue;
        if (!carved) carved = std::make_shared<Surface>(tile.baked->surface);
        carve(*carved, tile.key(), *mark, baked_.space, baked_.walker);
      }
      tile.carved =
          carved ? carved : std::shared_ptr<const Surface>(tile.baked, &tile.baked->surface);
    }
  }

  const Tile* find(TileKey key) const {
    const auto tile = std::ranges::lower_bound(baked_.tiles, key, std::less{}, &Tile::key);
    return tile != baked_.tiles.end() && tile->key() == key ? &*tile : nullptr;
  }

  std::shared_ptr<const PackedTile> pack(const Tile& tile,
                                         std::span<const PlacedLink> links) const {
    Neighbours neighbours{};
    for (std::size_t side = 0; side < 4; ++side) {
      const Tile* other = find({tile.key().z + kSideZ[side], tile.key().x + kSideX[side]});
      if (other != nullptr) neighbours[side] = other->carved.get();
    }
    auto packed = packTile(tile.key(), *tile.carved, neighbours, links, baked_.walker);
    return packed ? std::make_shared<const PackedTile>(std::move(*packed)) : nullptr;
  }

  // Detour writes its links into a tile's bytes, so each mesh has a copy of them.
  bool add(const PackedTile& packed) {
    if (packed.bytes.empty()) return true;
    std::unique_ptr<unsigned char, void (*)(void*)> bytes(
        static_cast<unsigned char*>(dtAlloc(packed.bytes.size(), DT_ALLOC_PERM)), dtFree);
    if (!bytes) return false;
    std::ranges::copy(packed.bytes, bytes.get());
    const auto& header = *reinterpret_cast<const dtMeshHeader*>(bytes.get());
    dtTileRef added = 0;
    if (header.polyCount > baked_.mesh.getParams()->maxPolys ||
        dtStatusFailed(baked_.mesh.addTile(bytes.get(), static_cast<int>(packed.bytes.size()),
                                           DT_TILE_FREE_DATA, 0, &added))) {
      return false;
    }
    std::ignore = bytes.release();
    baked_.extent = merged(baked_.extent, Bounds{toVec3(header.bmin), toVec3(header.bmax)});

    const dtMeshTile& tile = *baked_.mesh.getTileByRef(added);
    for (std::size_t at = 0; at < packed.costs.size(); ++at)
      tile.polys[at].setArea(areaOf(packed.costs[at]));
    for (int at = 0; at < header.offMeshConCount; ++at) {
      const dtOffMeshConnection& link = tile.offMeshCons[at];
      tile.polys[link.poly].setArea(areaOf(baked_.marks[link.userId]->cost));
    }
    return true;
  }

  // The result is a little inside its polygon, so that there is no doubt which tile it is in.
  std::optional<Vec3> placeEnd(const MarkData& link, bool isStart) {
    const FixedPoint& position = isStart ? link.position : link.end;
    const auto place = locate(baked_, baked_.space.fromFixed(position), baked_.walker.height);
    if (place) return inset(baked_, *place).point;
    baked_.looseEnds.push_back({link.id, isStart, position});
    return std::nullopt;
  }

  // Detour looks for the ground at a link's end in one tile only, and silently drops a link that
  // has none. So the ends are placed on the finished mesh, and their tiles are then replaced.
  Result<> addLinks() {
    std::map<TileKey, std::vector<PlacedLink>> links;
    for (std::uint32_t at = 0; at < baked_.marks.size(); ++at) {
      const MarkData& mark = *baked_.marks[at];
      if (mark.kind != MarkKind::Link || !mark.enabled) continue;
      const std::optional<Vec3> start = placeEnd(mark, true);
      const std::optional<Vec3> end = placeEnd(mark, false);
      if (!start || !end) continue;
      const TileKey first = tileAt(*start);
      const TileKey last = tileAt(*end);
      if (std::abs(first.x - last.x) > 1 || std::abs(first.z - last.z) > 1) {
        baked_.looseEnds.push_back({mark.id, false, mark.end});
        continue;
      }
      links[first].push_back({*start, *end, mark.twoWay, at});
      if (last != first) links[last].push_back(links[first].back());
    }
    for (const auto& [key, own] : links) {
      const Tile* tile = find(key);
      if (tile == nullptr) continue;
      baked_.mesh.removeTile(baked_.mesh.getTileRefAt(key.x, key.z, 0), nullptr, nullptr);
      const auto packed = pack(*tile, own);
      if (!packed || !add(*packed)) return tooIntricate(baked_, key, origin_);
    }
    return {};
  }

  Baked& baked_;
  const FixedPoint& origin_;
  std::vector<float> costs_{1};  // In ascending order.
};

}  // namespace

void Parts::invalidate(TileRange range) {
  if (range.empty()) return;
  const TileRange around{{range.first.z - 1, range.first.x - 1},
                         {range.last.z + 1, range.last.x + 1}};
  auto tile = std::ranges::lower_bound(tiles, around.first, std::less{}, &Tile::key);
  for (; tile != tiles.end() && tile->key().z <= around.last.z; ++tile) {
    if (range.contains(tile->key())) tile->carved = nullptr;
    if (around.contains(tile->key())) tile->packed = nullptr;
  }
}

int maxPolygonsWith(std::size_t tiles) {
  return std::min((1 << kReferenceBits) / static_cast<int>(std::bit_ceil(tiles)), 1 << 15);
}

Error tooIntricate(const Parts& parts, TileKey key, const FixedPoint& origin) {
  return {ErrorCode::LimitExceeded,
          fmt::format("the tile from {} is too intricate; with {} tiles each may have {} polygons, "
                      "so give a region or simplify it",
                      describe(parts.space.toWorld(key.corner(), origin)), parts.tiles.size(),
                      maxPolygonsWith(parts.tiles.size()))};
}

Result<std::shared_ptr<const Baked>> assemble(Parts parts, const FixedPoint& origin) {
  auto baked = std::make_shared<Baked>(std::move(parts));
  if (const Result<> done = Assembler(*baked, origin).run(); !done) return done.error();
  baked->id = newBakeId();
  return std::shared_ptr<const Baked>(std::move(baked));
}

}  // namespace keel::nav::detail
