// Bakes a level a tile at a time, and bakes again the tiles whose geometry has changed.
#include <algorithm>
#include <utility>

#include "baked.hpp"
#include "checks.hpp"

namespace keel::nav {
namespace detail {
namespace {

constexpr TileRange kEveryTile{{-kMaxTileSpan, -kMaxTileSpan}, {kMaxTileSpan, kMaxTileSpan}};

// Brings the tiles in `range` up to date with the parts' soup, and returns how many it baked.
Result<std::size_t> bakeTiles(const LevelData& level, TileRange range, Parts& parts) {
  const Result<std::vector<TilePlan>> plans = planTiles(level, *parts.soup, range);
  if (!plans) return plans.error();

  std::vector<Tile> tiles;
  std::vector<TileKey> changed;
  for (const Tile& tile : parts.tiles) {
    const auto plan = std::ranges::lower_bound(*plans, tile.key(), std::less{}, &TilePlan::key);
    const bool planned = plan != plans->end() && plan->key == tile.key();
    if (!range.contains(tile.key()) || (planned && digestOf(*plan) == tile.baked->digest)) {
      tiles.push_back(tile);
    } else {
      changed.push_back(tile.key());
    }
  }
  std::vector<const TilePlan*> due;
  for (const TilePlan& plan : *plans) {
    if (!std::ranges::binary_search(tiles, plan.key, std::less{}, &Tile::key)) due.push_back(&plan);
  }

  parts.tiles = std::move(tiles);
  const int maxFaces = maxPolygonsWith(parts.tiles.size() + due.size());
  for (const TilePlan* plan : due) {
    std::optional<BakedTile> tile = bakeTile(parts.walker, parts.soup->region, *plan, maxFaces);
    if (!tile) return tooIntricate(parts, plan->key, level.origin);
    parts.tiles.push_back({std::make_shared<const BakedTile>(std::move(*tile))});
    changed.push_back(plan->key);
  }
  std::ranges::sort(parts.tiles, std::less{}, &Tile::key);
  for (const TileKey key : changed) parts.invalidate({key, key});
  return due.size();
}

Result<std::size_t> bakeAll(const LevelData& level, Parts& parts) {
  Result<Soup> soup = makeSoup(level);
  if (!soup) return soup.error();
  parts.space = soup->space;
  parts.soup = std::make_shared<const Soup>(std::move(*soup));
  parts.tiles.clear();
  return bakeTiles(level, kEveryTile, parts);
}

// A loaded mesh has no soup, so all of its tiles are compared, by their digests.
Result<std::size_t> bakeChanges(const LevelData& level, Parts& parts) {
  if (parts.tiles.empty()) return bakeAll(level, parts);
  Bounds changed;
  Result<Soup> soup = parts.soup ? updateSoup(level, *parts.soup, changed)
                                 : updateSoup(level, Soup{parts.space}, changed);
  if (!soup) return soup.error();
  if (!contains(grown(Bounds{{}, {}}, kTileSide * kMaxTileSpan), soup->ground) &&
      !soup->ground.empty()) {
    return bakeAll(level, parts);
  }
  const float border = static_cast<float>(borderOf(parts.walker)) * kCell;
  const TileRange range = parts.soup ? TileRange::of(grown(changed, border)) : kEveryTile;
  parts.soup = std::make_shared<const Soup>(std::move(*soup));
  return bakeTiles(level, range, parts);
}

bool checkHasShapes(const LevelData& level, Checks& check) {
  return level.stamp != 0 ||
         check.invalid(
             "the level is that of a loaded mesh, and has no shapes; it must be gathered "
             "from a world");
}

}  // namespace
}  // namespace detail

Result<NavMesh> NavMesh::bake(const Level& level) {
  const detail::LevelData& data = detail::Access::dataOf(level);
  detail::Checks check("bake");
  detail::Parts parts{data.settings.walker};
  if (!detail::checkHasShapes(data, check) || !check.step(detail::bakeAll(data, parts)))
    return check.error();
  const auto baked = assemble(std::move(parts), data.origin);
  if (!check.step(baked)) return check.error();
  return NavMesh(*baked, level);
}

Result<NavMesh> NavMesh::bake(const PhysicsWorld& world, const BakeDesc& desc) {
  const Result<Level> level = Level::gather(world, desc);
  return level ? bake(*level) : level.error();
}

Result<std::size_t> NavMesh::update(const PhysicsWorld& world) {
  detail::Checks check("update");
  if (!check.world(world, detail::Access::dataOf(level_).settings)) return check.error();
  if (level_.changed(world)) return update(*level_.regather(world));
  origin_ = world.origin();
  return 0;
}

Result<std::size_t> NavMesh::update(const Level& level) {
  const detail::LevelData& data = detail::Access::dataOf(level);
  detail::Checks check("update");
  if (data.settings != detail::Access::dataOf(level_).settings) {
    check.invalid(
        "the level has other settings than the mesh; it must come from the regather of "
        "the mesh's level");
    return check.error();
  }
  if (!detail::checkHasShapes(data, check)) return check.error();

  detail::Parts parts = baked_->parts();
  Result<std::size_t> count = detail::bakeChanges(data, parts);
  if (!check.step(count)) return check.error();
  const auto baked = assemble(std::move(parts), data.origin);
  if (!check.step(baked)) return check.error();
  *this = NavMesh(*baked, level);
  return count;
}

}  // namespace keel::nav
