#include "soup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <unordered_map>

#include "checks.hpp"
#include "keel/triangulate.hpp"
#include "planar.hpp"
#include "support/hash.hpp"

namespace keel::nav::detail {
namespace {

// The limit on (triangle, tile) pairs, where a triangle counts for each tile that its bounds reach.
constexpr std::size_t kMaxPlacements = 4 * kMaxTriangles;

Error tooLarge(const std::string& text) {
  return {ErrorCode::LimitExceeded, text + ", so give a region or a larger cellSize"};
}

Error tooManyTriangles() {
  return {ErrorCode::LimitExceeded,
          fmt::format("the level has over {} triangles, which is the most; use the character's "
                      "filter to leave some out",
                      kMaxTriangles)};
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

Bounds regionOf(const Settings& settings, const MeshSpace& space) {
  if (!settings.region) return grown(Bounds{{}, {}}, kInfinity);
  const auto& [low, high] = *settings.region;
  return boundsOf(std::array{space.fromFixed(low), space.fromFixed(high)});
}

// Returns a piece's triangles in world space, not yet measured.
Result<PieceMesh> triangulatePiece(const Piece& piece, const Settings& settings) {
  Result<TriangleMesh> mesh =
      triangulate(piece.shape, {piece.scale, settings.cellSize / 16, settings.units});
  if (!mesh) return mesh.error();
  for (Vec3& vertex : mesh->vertices) vertex = piece.pose * vertex;
  return PieceMesh{piece, std::move(mesh->vertices), std::move(mesh->indices)};
}

// Moves a mesh from world space to the soup's, and finds its ground.
std::shared_ptr<const PieceMesh> placePiece(PieceMesh mesh, const Walker& walker,
                                            const Soup& soup) {
  for (Vec3& vertex : mesh.vertices) vertex = soup.space.fromWorld(vertex, mesh.piece.origin);
  mesh.bounds = boundsOf(mesh.vertices);
  mesh.holdsWalker =
      !isHollow(mesh.piece.shape.type()) && mesh.bounds.high.y - mesh.bounds.low.y >= walker.height;
  mesh.isGround.resize(mesh.size());
  for (std::uint32_t at = 0; at < mesh.size(); ++at) {
    const Triangle triangle = TriangleRef{&mesh, at}.corners();
    if (normalOf(triangle).y < walker.minGroundNormalUp) continue;
    mesh.isGround[at] = true;
    const Bounds part = intersection(boundsOf(triangle), soup.region);
    if (!part.empty()) mesh.ground = merged(mesh.ground, part);
  }
  return std::make_shared<const PieceMesh>(std::move(mesh));
}

// Fills a soup that has only its space. `reuse` gives a piece's mesh if it is already known.
template <class Reuse>
Result<Soup> fillSoup(const LevelData& level, const MeshSpace& space, const Reuse& reuse) {
  if (countTriangles(level) > kMaxTriangles) return tooManyTriangles();
  Soup soup{space, regionOf(level.settings, space)};
  std::size_t triangles = 0;
  for (const Piece& piece : level.pieces) {
    std::shared_ptr<const PieceMesh> mesh = reuse(piece);
    if (!mesh) {
      Result<PieceMesh> fresh = triangulatePiece(piece, level.settings);
      if (!fresh) return fresh.error();
      mesh = placePiece(std::move(*fresh), level.settings.walker, soup);
    }
    triangles += mesh->size();
    if (triangles > kMaxTriangles) return tooManyTriangles();
    soup.ground = merged(soup.ground, mesh->ground);
    soup.meshes.push_back(std::move(mesh));
  }

  const Vec3 size = soup.ground.high - soup.ground.low;
  const float span = std::max(size.x, size.z);
  if (span <= kTileSide * kMaxTileSpan) return soup;
  return tooLarge(fmt::format("the ground is {:g} across; it must be at most {:g}",
                              space.worldLength(span),
                              space.worldLength(kTileSide * kMaxTileSpan)));
}

// Returns the point near `middle` on a grid that is fixed in the world, so that where the cells and
// voxels lie does not depend on the extent of the level.
FixedPoint anchorNear(FixedPoint middle, const Settings& settings, const MeshSpace& space) {
  const Floats up = floats(settings.up);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double unit = (up[axis] != 0 ? settings.walker.voxel : kTileSide) / space.scale;
    middle[axis] = std::round(middle[axis] / unit) * unit;
  }
  return middle;
}

class TileSorter {
 public:
  TileSorter(const Walker& walker, const Soup& soup, TileRange range)
      : soup_(soup),
        border_(static_cast<float>(borderOf(walker)) * kCell),
        range_(range),
        slots_(slotOf(range.last) + 1, kNoTile) {}

  Result<std::vector<TilePlan>> sort() && {
    Result<> room = forEachTriangle([this](TriangleRef triangle, const Bounds& extent) {
      const Bounds part = intersection(extent, soup_.region);
      if (triangle.isGround() && !part.empty())
        forEachTile(part, [this](TileKey key) { open(key); });
    });
    if (!room) return room.error();
    room = forEachTriangle([this](TriangleRef triangle, const Bounds& extent) {
      forEachTile(grown(extent, border_), [&](TileKey key) { place(triangle, extent, key); });
    });
    if (!room) return room.error();
    std::erase_if(tiles_, [](const TilePlan& tile) { return tile.low > tile.high; });
    std::ranges::sort(tiles_, std::less{}, &TilePlan::key);
    return std::move(tiles_);
  }

 private:
  static constexpr std::uint32_t kNoTile = UINT32_MAX;

  std::size_t slotOf(TileKey key) const {
    const int slot =
        (key.z - range_.first.z) * (range_.last.x - range_.first.x + 1) + key.x - range_.first.x;
    return static_cast<std::size_t>(slot);
  }

  // Visits each triangle that comes near the range.
  template <class Visit>
  Result<> forEachTriangle(const Visit& visit) {
    const Bounds near = grown({range_.first.corner() + Vec3{0, -kInfinity, 0},
                               range_.last.corner() + Vec3{kTileSide, kInfinity, kTileSide}},
                              border_);
    placements_ = 0;
    for (const auto& mesh : soup_.meshes) {
      if (!overlaps(mesh->bounds, near)) continue;
      for (TriangleRef triangle{mesh.get()}; triangle.index < mesh->size(); ++triangle.index) {
        const Bounds extent = boundsOf(triangle.corners());
        if (!overlaps(extent, near)) continue;
        visit(triangle, extent);
        if (tiles_.size() > std::size_t{kMaxTiles}) return tooManyTiles();
        if (placements_ <= kMaxPlacements) continue;
        return tooLarge(
            fmt::format("the level's triangles reach into tiles over {} times, which is the most",
                        kMaxPlacements));
      }
    }
    return {};
  }

  template <class Visit>
  void forEachTile(const Bounds& extent, const Visit& visit) {
    const auto [first, last] = TileRange::of(extent).within(range_);
    for (int z = first.z; z <= last.z; ++z) {
      for (int x = first.x; x <= last.x; ++x, ++placements_) visit(TileKey{z, x});
    }
  }

  void open(TileKey key) {
    std::uint32_t& slot = slots_[slotOf(key)];
    if (slot != kNoTile) return;
    slot = static_cast<std::uint32_t>(tiles_.size());
    tiles_.push_back({key});
  }

  void place(TriangleRef triangle, Bounds extent, TileKey key) {
    const std::uint32_t slot = slots_[slotOf(key)];
    if (slot == kNoTile) return;
    TilePlan& tile = tiles_[slot];
    tile.triangles.push_back(triangle);
    if (!triangle.isGround()) return;

    if (extent.high.y - extent.low.y > kTileSide) narrowToTile(triangle.corners(), key, extent);
    const float low = std::max(extent.low.y, soup_.region.low.y);
    const float high = std::min(extent.high.y, soup_.region.high.y);
    if (low > high) return;
    tile.low = std::min(tile.low, low);
    tile.high = std::max(tile.high, high);
  }

  // Narrows a triangle's height range to one tile, since a long ramp rises far less within a tile
  // than in all.
  void narrowToTile(const Triangle& triangle, TileKey key, Bounds& extent) const {
    const Vec3 normal = normalOf(triangle);
    const Vec3 middle = key.corner() + Vec3{kTileSide / 2, 0, kTileSide / 2};
    const float height = dot(normal, triangle[0] - middle) / normal.y;
    const float relief =
        (std::abs(normal.x) + std::abs(normal.z)) / normal.y * (kTileSide / 2 + border_) + kCell;
    extent.low.y = std::max(extent.low.y, height - relief);
    extent.high.y = std::min(extent.high.y, height + relief);
  }

  const Soup& soup_;
  float border_;
  TileRange range_;
  std::vector<std::uint32_t> slots_;
  std::vector<TilePlan> tiles_;
  std::size_t placements_{};
};

}  // namespace

Error tooManyTiles() {
  return tooLarge(fmt::format("the ground covers over {} tiles, which is the most", kMaxTiles));
}

// The level is measured in a space about the world's origin. If it turns out to be far from there,
// it is triangulated again, since floats would be too coarse for its cells.
Result<Soup> makeSoup(const LevelData& level) {
  const auto soupNear = [&level](const FixedPoint& middle) {
    MeshSpace space = level.settings.spaceAt({});
    space.anchor = anchorNear(middle, level.settings, space);
    return fillSoup(level, space, [](const Piece&) { return nullptr; });
  };
  Result<Soup> soup = soupNear(level.origin);
  if (!soup || soup->ground.empty() || length(soup->ground.center()) <= 8 * kTileSide) return soup;
  return soupNear(soup->space.toFixed(soup->ground.center()));
}

Result<Soup> updateSoup(const LevelData& level, const Soup& earlier, Bounds& changed) {
  std::unordered_map<ColliderId, std::shared_ptr<const PieceMesh>> unclaimed;
  for (const auto& mesh : earlier.meshes) unclaimed.emplace(mesh->piece.id, mesh);

  std::vector<bool> reused;
  Result<Soup> soup = fillSoup(level, earlier.space, [&](const Piece& piece) {
    const auto found = unclaimed.find(piece.id);
    reused.push_back(found != unclaimed.end() &&
                     isSamePiece(found->second->piece, piece, level.settings.cellSize));
    return reused.back() ? unclaimed.extract(found).mapped() : nullptr;
  });
  if (!soup) return soup;
  for (const auto& [id, gone] : unclaimed) changed = merged(changed, gone->bounds);
  for (std::size_t at = 0; at < reused.size(); ++at) {
    if (!reused[at]) changed = merged(changed, soup->meshes[at]->bounds);
  }
  return soup;
}

Result<std::vector<TilePlan>> planTiles(const LevelData& level, const Soup& soup, TileRange range) {
  range = range.within(TileRange::of(soup.ground));
  if (range.empty()) return std::vector<TilePlan>();
  Result<std::vector<TilePlan>> tiles = TileSorter(level.settings.walker, soup, range).sort();
  if (!tiles) return tiles;
  for (const TilePlan& tile : *tiles) {
    if (tile.high - tile.low <= kCell * kMaxTileRelief) continue;
    const Vec3 place = soup.space.toWorld(tile.key.corner() + Vec3{0, tile.low, 0}, level.origin);
    return tooLarge(fmt::format(
        "the ground in the tile from {} has heights {:g} apart; it must be at most {:g}",
        describe(place), soup.space.worldLength(tile.high - tile.low),
        soup.space.worldLength(kCell * kMaxTileRelief)));
  }
  return tiles;
}

std::uint64_t digestOf(const TilePlan& tile) {
  using keel::detail::mixed;
  const auto bits = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value)}; };
  std::uint64_t digest = 0;
  for (const TriangleRef triangle : tile.triangles) {
    std::uint64_t own = triangle.mesh->holdsWalker ? 1 : 0;
    for (const Vec3 v : triangle.corners())
      own = mixed(own + bits(v.y), bits(v.x) << 32 | bits(v.z));
    digest = mixed(digest, own);
  }
  return digest;
}

}  // namespace keel::nav::detail
