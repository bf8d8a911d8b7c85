// Prepares a TileMap. No check reads every tile, since each edit makes a new version to prepare.
#include <algorithm>
#include <cmath>
#include <memory>

#include "keel/limits.hpp"
#include "keel/solver/shape_cache.hpp"
#include "shapes/preparation.hpp"
#include "shapes/tile_array.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

constexpr char kTileMapOwner{};

// Along a longer side, single precision would merge the steps of a cell.
constexpr std::uint32_t kMostTilesAcross = 32'768;

bool checkTileCounts(const TileMap& map, Checker& check) {
  const auto side = [&check](const char* name, std::uint32_t count) {
    return (count >= 1 && count <= kMostTilesAcross) ||
           check.invalid(name, "is {}; it must be from 1 to {}", count, kMostTilesAcross);
  };
  const std::uint64_t count = std::uint64_t{map.columns} * map.rows;
  return side("columns", map.columns) && side("rows", map.rows) &&
         (count <= limits::kMaxTiles ||
          check.refuse(ErrorCode::LimitExceeded, {}, "has {} tiles; it must have at most {}", count,
                       limits::kMaxTiles)) &&
         (map.tiles.size() == count ||
          check.invalid("tiles", "holds {}; it must hold {}, for {} columns by {} rows",
                        map.tiles.size(), count, map.columns, map.rows));
}

bool checkTileKinds(const TileMap& map, Checker& check) {
  if (map.kinds.size() > UINT8_MAX)
    return check.invalid("kinds", "holds {}; it must hold at most {}", map.kinds.size(), UINT8_MAX);
  for (std::size_t at = 0; at < map.kinds.size(); ++at) {
    const TileKind& kind = map.kinds[at];
    const Checker::Scope scope(check, {"kinds", at});
    if (!check.number("start", kind.start, nonNegative(1)) ||
        !check.number("end", kind.end, nonNegative(1)) ||
        !check.enumerator("base", kind.base, TileSide::Right))
      return false;
    if (!kind.oneWay && std::max(kind.start, kind.end) * kTileSteps < 1)
      return check.invalid("start", "and end leave the tile no area; an empty cell is number 0");
  }
  if (map.kinds.empty() || highestOf(map.tiles) <= map.kinds.size()) return true;
  std::size_t at = 0;
  while (map.tiles[at] <= map.kinds.size()) ++at;
  return check.invalid({"tiles", at}, "is {}; it must be at most {}, the number of kinds",
                       map.tiles[at], map.kinds.size());
}

bool checkTileSize(const TileMap& map, const Preparation& job) {
  const auto side = [&job](const char* name, float size, std::uint32_t count, float factor) {
    const Range range{10 * job.rules.smallestFeature, limits::kMaxSize / static_cast<float>(count)};
    return job.check.number(name, size, range, std::abs(factor));
  };
  return side("tileSize.x", map.tileSize.x, map.columns, job.factor.x) &&
         side("tileSize.y", map.tileSize.y, map.rows, job.factor.y) &&
         job.check.number("tileSize.z", map.tileSize.z, within(limits::kMaxEffort));
}

}  // namespace

Prepared prepare(const TileMap& map, const Preparation& job) {
  if (!checkTileCounts(map, job.check) || !checkTileKinds(map, job.check) ||
      !checkTileSize(map, job))
    return std::nullopt;
  const auto geometry = cooked<Shape>(job.shape, {&kTileMapOwner, job.factor}, [&] {
    TileMap scaled = map;
    scaled.tileSize = {map.tileSize.x * job.factor.x, map.tileSize.y * job.factor.y};
    return std::make_shared<Shape>(std::move(scaled));
  });
  std::uint8_t highest = 0;
  for (const TileKind& kind : map.kinds) highest = std::max(highest, kind.material);
  const Bounds bounds =
      boundsOfCells(*geometry->as<TileMap>(), {}, {map.columns - 1, map.rows - 1});
  return PointForm{.geometry = *geometry, .bounds = bounds, .highestMaterial = highest}.prepared();
}

}  // namespace keel::detail
