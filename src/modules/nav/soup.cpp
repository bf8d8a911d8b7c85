#include "soup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <string>

#include "keel/triangulate.hpp"

namespace keel::nav::detail {
namespace {

// The limit on (triangle, tile) pairs, where a triangle counts for each tile that its bounds reach.
constexpr std::size_t kMaxPlacements = 4 * kMaxTriangles;

Error tooLarge(const std::string& text) { return {ErrorCode::LimitExceeded, "bake: " + text}; }

Error tooManyTriangles() {
  return tooLarge(
      fmt::format("the level has over {} triangles, which is the most; use the "
                  "character's filter to leave some out",
                  kMaxTriangles));
}

// Counts the triangles of meshes and height fields, holes included, which are known without
// triangulating.
std::size_t countTriangles(const LevelData& level) {
  std::size_t count = 0;
  for (const Piece& piece : level.pieces) {
    if (const auto* mesh = piece.shape.as<TriangleMesh>()) count += mesh->indices.size() / 3;
    if (const auto* field = piece.shape.as<HeightField>()) {
      count += std::size_t{2} * (field->columns - 1) * (field->rows - 1);
    }
  }
  return count;
}

Vec3 normalOf(const Triangle& corners) {
  return normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
}

// Adds the triangles of every piece to the soup, in world space.
Result<> addTriangles(const LevelData& level, Soup& soup) {
  if (countTriangles(level) > kMaxTriangles) return tooManyTriangles();
  for (const Piece& piece : level.pieces) {
    const Result<TriangleMesh> mesh =
        triangulate(piece.shape, {piece.scale, level.cellSize / 4, level.units});
    if (!mesh) return mesh.error();
    const std::uint32_t first = soup.size();
    if (first + mesh->indices.size() / 3 > kMaxTriangles) return tooManyTriangles();

    const auto base = static_cast<std::uint32_t>(soup.vertices.size());
    Bounds extent;
    for (const std::uint32_t index : mesh->indices) soup.indices.push_back(base + index);
    for (const Vec3 vertex : mesh->vertices) {
      extent = merged(extent, soup.vertices.emplace_back(piece.pose * vertex));
    }
    const float cells = (extent.high.y - extent.low.y) / level.cellSize;
    if (!isHollow(piece.shape.type()) && cells * kCell >= level.walker.height) {
      soup.solids.push_back({first, soup.size()});
    }
  }
  return {};
}

// Marks the walkable triangles, and returns the extent of the ground that is to be baked.
Bounds markGround(const LevelData& level, Soup& soup) {
  Bounds ground;
  soup.isGround.resize(soup.size());
  for (std::uint32_t at = 0; at < soup.size(); ++at) {
    const Triangle triangle = soup.triangle(at);
    if (normalOf(triangle).y < level.walker.minGroundNormalUp) continue;
    soup.isGround[at] = true;
    Bounds part = boundsOf(triangle);
    if (level.region) part = intersection(part, {level.region->low, level.region->high});
    if (!part.empty()) ground = merged(ground, part);
  }
  return ground;
}

// The anchor is on a grid that is fixed in the world, so that an edit does not move the cells
// elsewhere.
void moveToMeshSpace(const LevelData& level, const Bounds& ground, Soup& soup) {
  MeshSpace& space = soup.space;
  space.scale = double{kCell} / level.cellSize;
  const FixedPoint middle = toFixed(ground.center(), level.origin);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double unit = (axis == 1 ? level.walker.voxel : kTileSide) / space.scale;
    space.anchor[axis] = std::round(middle[axis] / unit) * unit;
  }
  const auto convert = [&](Vec3 point) { return space.fromFixed(toFixed(point, level.origin)); };
  for (Vec3& vertex : soup.vertices) vertex = convert(vertex);
  soup.region = {convert(ground.low), convert(ground.high)};
}

int tileAt(float place) {
  constexpr auto kFar = static_cast<float>(kMaxTileSpan);
  return static_cast<int>(std::floor(std::clamp(place / kTileSide, -kFar, kFar)));
}

class TileSorter {
 public:
  TileSorter(const Walker& walker, Soup& soup)
      : soup_(soup),
        border_(static_cast<float>(borderOf(walker)) * kCell),
        firstX_(tileAt(soup.region.low.x)),
        firstZ_(tileAt(soup.region.low.z)),
        lastX_(tileAt(soup.region.high.x)),
        lastZ_(tileAt(soup.region.high.z)),
        slots_(slotOf(lastX_, lastZ_) + 1, kNoTile) {}

  Result<> sort() {
    for (std::uint32_t at = 0; at < soup_.size(); ++at) {
      if (!soup_.isGround[at]) continue;
      const Bounds part = intersection(boundsOf(soup_.triangle(at)), soup_.region);
      if (!part.empty()) forEachTile(part, 0, [this](int x, int z) { open(x, z); });
      if (Result<> room = checkRoom(); !room) return room;
    }
    placements_ = 0;
    for (std::uint32_t at = 0; at < soup_.size(); ++at) {
      const Bounds extent = boundsOf(soup_.triangle(at));
      forEachTile(extent, border_, [&](int x, int z) { place(at, extent, x, z); });
      if (Result<> room = checkRoom(); !room) return room;
    }
    std::erase_if(soup_.tiles, [](const TilePlan& tile) { return tile.low > tile.high; });
    return {};
  }

 private:
  static constexpr std::uint32_t kNoTile = UINT32_MAX;

  std::size_t slotOf(int x, int z) const {
    const int slot = (z - firstZ_) * (lastX_ - firstX_ + 1) + x - firstX_;
    return static_cast<std::size_t>(slot);
  }

  template <class Visit>
  void forEachTile(const Bounds& extent, float margin, const Visit& visit) {
    const int fromX = std::max(firstX_, tileAt(extent.low.x - margin));
    const int toX = std::min(lastX_, tileAt(extent.high.x + margin));
    const int toZ = std::min(lastZ_, tileAt(extent.high.z + margin));
    for (int z = std::max(firstZ_, tileAt(extent.low.z - margin)); z <= toZ; ++z) {
      for (int x = fromX; x <= toX; ++x, ++placements_) visit(x, z);
    }
  }

  void open(int x, int z) {
    std::uint32_t& slot = slots_[slotOf(x, z)];
    if (slot != kNoTile) return;
    slot = static_cast<std::uint32_t>(soup_.tiles.size());
    soup_.tiles.push_back({x, z});
  }

  void place(std::uint32_t triangle, Bounds extent, int x, int z) {
    const std::uint32_t slot = slots_[slotOf(x, z)];
    if (slot == kNoTile) return;
    TilePlan& tile = soup_.tiles[slot];
    tile.triangles.push_back(triangle);
    if (!soup_.isGround[triangle]) return;

    if (extent.high.y - extent.low.y > kTileSide) narrowToTile(triangle, tile, extent);
    const float low = std::max(extent.low.y, soup_.region.low.y);
    const float high = std::min(extent.high.y, soup_.region.high.y);
    if (low > high) return;
    tile.low = std::min(tile.low, low);
    tile.high = std::max(tile.high, high);
  }

  // Narrows a triangle's height range to one tile, since a long ramp rises far less within a tile
  // than in all.
  void narrowToTile(std::uint32_t at, const TilePlan& tile, Bounds& extent) const {
    const Triangle triangle = soup_.triangle(at);
    const Vec3 normal = normalOf(triangle);
    const Vec3 middle = tile.corner() + Vec3{kTileSide / 2, 0, kTileSide / 2};
    const float height = dot(normal, triangle[0] - middle) / normal.y;
    const float relief =
        (std::abs(normal.x) + std::abs(normal.z)) / normal.y * (kTileSide / 2 + border_) + kCell;
    extent.low.y = std::max(extent.low.y, height - relief);
    extent.high.y = std::min(extent.high.y, height + relief);
  }

  Result<> checkRoom() const {
    if (soup_.tiles.size() > std::size_t{kMaxTiles}) {
      return tooLarge(fmt::format(
          "the ground covers over {} tiles, which is the most; give a region or a larger cellSize",
          kMaxTiles));
    }
    if (placements_ <= kMaxPlacements) return {};
    return tooLarge(
        fmt::format("the level's triangles reach into tiles over {} times, which is "
                    "the most; give a region or a larger cellSize",
                    kMaxPlacements));
  }

  Soup& soup_;
  float border_;
  int firstX_, firstZ_, lastX_, lastZ_;
  std::vector<std::uint32_t> slots_;
  std::size_t placements_{};
};

}  // namespace

Result<Soup> makeSoup(const LevelData& level) {
  Soup soup;
  if (const Result<> added = addTriangles(level, soup); !added) return added.error();
  const Bounds ground = markGround(level, soup);
  if (ground.empty()) return soup;

  const float span = std::max(ground.high.x - ground.low.x, ground.high.z - ground.low.z);
  const float maxSpan = level.cellSize * kTileCells * kMaxTileSpan;
  if (span > maxSpan) {
    return tooLarge(
        fmt::format("the ground is {:g} across; it must be at most {:g}, so give a "
                    "region or a larger cellSize",
                    span, maxSpan));
  }
  moveToMeshSpace(level, ground, soup);
  if (const Result<> sorted = TileSorter(level.walker, soup).sort(); !sorted) return sorted.error();

  for (const TilePlan& tile : soup.tiles) {
    const float cells = (tile.high - tile.low) / kCell;
    if (cells <= kMaxTileRelief) continue;
    const Vec3 place = soup.space.toWorld(tile.corner(), level.origin);
    return tooLarge(
        fmt::format("the ground in the tile from x = {:g}, z = {:g} has heights {:g} "
                    "apart; it must be at most {:g}, so give a region or a larger "
                    "cellSize",
                    place.x, place.z, cells * level.cellSize, level.cellSize * kMaxTileRelief));
  }
  return soup;
}

}  // namespace keel::nav::detail
