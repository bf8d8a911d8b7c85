// Reading and editing the tiles of a collider's TileMap. An edit is a new version of the shape,
// which shares nearly all of the old one.
#include <algorithm>

#include "core/perform.hpp"
#include "kinds/colliders/colliders.hpp"
#include "kinds/colliders/kind.hpp"
#include "shapes/tile_geometry.hpp"

namespace keel::detail {
namespace {

bool checkTileRegion(const TileMap& map, const TileRegion& region, Checker& check) {
  const auto fits = [&check](const char* name, const char* plural, std::uint32_t first,
                             std::uint32_t count, std::uint32_t all) {
    return (first < all ||
            check.invalid(name, "is {}; it must be below {}, the map's {}", first, all, plural)) &&
           ((count >= 1 && count <= all - first) ||
            check.invalid(plural, "is {}; it must be from 1 to {}, to stay on the map", count,
                          all - first));
  };
  const std::uint64_t cells = std::uint64_t{region.columns} * region.rows;
  return fits("column", "columns", region.column, region.columns, map.columns) &&
         fits("row", "rows", region.row, region.rows, map.rows) &&
         (region.tiles.size() == cells || region.tiles.size() == 1 ||
          check.invalid("tiles", "holds {}; it must hold {}, for {} columns by {} rows, or 1",
                        region.tiles.size(), cells, region.columns, region.rows)) &&
         (map.kinds.empty() || std::ranges::max(region.tiles) <= map.kinds.size() ||
          check.invalid("the tile", "is {}; it must be at most {}, the map's number of kinds",
                        std::ranges::max(region.tiles), map.kinds.size()));
}

const ColliderRecord* findTileMap(const ColliderView& handle, const char* call) {
  const World& world = worldOf(handle);
  const ColliderRecord* record =
      lookUp(world, world.state.colliders, handle.id(), call, "collider");
  return record != nullptr && record->desc().shape.type() == ShapeType::TileMap ? record : nullptr;
}

}  // namespace

void setTiles(World& world, Checker& check, ColliderId id, const TileRegion& region) {
  const ColliderRecord* collider = requireCollider(world, id, check);
  if (collider == nullptr) return;
  const auto* old = collider->desc().shape.as<TileMap>();
  if (old == nullptr) {
    check.refuse(ErrorCode::InvalidState, "shape", "is a {}; it must be a TileMap",
                 toString(collider->desc().shape.type()));
  }
  if (old == nullptr || !checkTileRegion(*old, region, check)) return;

  TileMap map = *old;
  std::vector<std::uint8_t> line(region.columns, region.tiles.front());
  for (std::size_t row = 0; row < region.rows; ++row) {
    if (region.tiles.size() > 1)
      std::copy_n(&region.tiles[row * region.columns], region.columns, line.begin());
    map.tiles.write((region.row + row) * map.columns + region.column, line);
  }
  ColliderDesc desc = collider->authored();
  desc.shape = std::move(map);
  editCollider(world, check, id, desc);
}

}  // namespace keel::detail

namespace keel {

std::optional<TileCell> ColliderView::cellAt(Vec3 point) const {
  const detail::ColliderRecord* record = detail::findTileMap(*this, "cellAt");
  if (record == nullptr) return std::nullopt;
  const detail::World& world = detail::worldOf(*this);
  return detail::cellHolding(*record->spec->shape.solver.geometry.as<TileMap>(),
                             inverse(world.state.poseOf(*record)) * (point * world.si.length));
}

std::uint8_t ColliderView::tile(TileCell cell) const {
  const detail::ColliderRecord* record = detail::findTileMap(*this, "tile");
  const auto* map = record != nullptr ? record->desc().shape.as<TileMap>() : nullptr;
  if (map == nullptr || cell.column >= map->columns || cell.row >= map->rows) return 0;
  return map->tiles[std::size_t{cell.row} * map->columns + cell.column];
}

Result<> Collider::setTile(TileCell cell, std::uint8_t number) const {
  const TileRegion region{.column = cell.column, .row = cell.row, .tiles = {number}};
  return detail::perform<detail::Colliders>(*this, "setTile", detail::SetTiles{id(), &region});
}

Result<> Collider::setTiles(const TileRegion& region) const {
  return detail::perform<detail::Colliders>(*this, "setTiles", detail::SetTiles{id(), &region});
}

}  // namespace keel
