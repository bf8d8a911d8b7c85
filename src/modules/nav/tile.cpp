// The Recast pipeline: triangles become columns of voxels, the columns' tops become regions, and
// regions become polygons.
#include "tile.hpp"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <span>
#include <utility>

namespace keel::nav::detail {
namespace {

// Recast's tuning values, measured in cells.
constexpr float kOutlineError = 1;
constexpr int kMaxEdgeLength = 64;
constexpr int kMinRegionArea = 4;
constexpr int kMergedRegionArea = 400;
constexpr float kHeightSampleSpacing = 8;
constexpr float kHeightError = 1;

// Rounds up with a tolerance, because the character's size is often a whole number of cells but for
// rounding error.
int unitsToCover(float length, float unit) {
  return static_cast<int>(std::ceil(length / unit - 1e-3F));
}

class TileBaker {
 public:
  TileBaker(const Soup& soup, const Walker& walker, const TilePlan& tile)
      : soup_(soup),
        walker_(walker),
        tile_(tile),
        border_(borderOf(walker)),
        side_(kTileCells + 2 * border_),
        height_(std::max(3, unitsToCover(walker.height, walker.voxel))),
        climb_(unitsToCover(walker.climb, walker.voxel)) {}

  std::optional<TileData> bake() {
    const std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail*)> heights(
        rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    rcContourSet outlines;
    rcPolyMesh polygons;
    if (!heights || !voxelize() || !findFloors() ||
        !rcBuildContours(&context_, floors_, kOutlineError, kMaxEdgeLength, outlines)) {
      return std::nullopt;
    }
    if (outlines.nconts == 0) return TileData{};
    if (!rcBuildPolyMesh(&context_, outlines, DT_VERTS_PER_POLYGON, polygons)) return std::nullopt;
    if (polygons.npolys == 0) return TileData{};
    if (!rcBuildPolyMeshDetail(&context_, polygons, floors_, kHeightSampleSpacing * kCell,
                               kHeightError * kCell, *heights)) {
      return std::nullopt;
    }
    return pack(polygons, *heights);
  }

 private:
  // The voxels start half a voxel off the grid, so that a floor at a round height lies inside one.
  bool voxelize() {
    const auto start = [this](int tile) {
      return static_cast<float>(tile * kTileCells - border_) * kCell;
    };
    const float voxel = walker_.voxel;
    const float width = static_cast<float>(side_) * kCell;
    const std::array low{start(tile_.x), (std::floor(tile_.low / voxel) - 1.5F) * voxel,
                         start(tile_.z)};
    const std::array high{low[0] + width, tile_.high + walker_.height + kCell, low[2] + width};
    if (!rcCreateHeightfield(&context_, voxels_, side_, side_, low.data(), high.data(), kCell,
                             voxel)) {
      return false;
    }

    // Ground is rasterised first, because in Recast 1.5 a ground triangle makes any span that it is
    // added under walkable.
    for (const bool ground : {true, false}) {
      for (const std::uint32_t at : tile_.triangles) {
        if (soup_.isGround[at] == ground && !rasterize(soup_.triangle(at), ground)) return false;
      }
    }
    return fillSolids();
  }

  bool rasterize(const Triangle& triangle, bool ground) {
    const auto corner = [&triangle](std::size_t at) {
      return std::array{triangle[at].x, triangle[at].y, triangle[at].z};
    };
    return rcRasterizeTriangle(&context_, corner(0).data(), corner(1).data(), corner(2).data(),
                               ground ? RC_WALKABLE_AREA : RC_NULL_AREA, voxels_, climb_);
  }

  // Fills the inside of each solid. Recast sees only surfaces, so it would take the floor inside a
  // large block for a room.
  bool fillSolids() {
    std::span<const std::uint32_t> rest = tile_.triangles;
    while (!rest.empty()) {
      const auto solid =
          std::ranges::upper_bound(soup_.solids, rest.front(), {}, &Soup::Solid::end);
      if (solid == soup_.solids.end()) break;
      const auto first = std::ranges::lower_bound(rest, solid->first);
      const auto end = std::ranges::lower_bound(rest, solid->end);
      if (!fill({first, end})) return false;
      rest = {end, rest.end()};
    }
    return true;
  }

  bool fill(std::span<const std::uint32_t> triangles) {
    ranges_.resize(static_cast<std::size_t>(side_) * static_cast<std::size_t>(side_));
    for (const std::uint32_t at : triangles) recordHeights(soup_.triangle(at));
    const auto voxelAt = [this](float y) {
      return static_cast<unsigned short>(
          std::clamp((y - voxels_.bmin[1]) / walker_.voxel, 0.0F, float{RC_SPAN_MAX_HEIGHT}));
    };
    bool added = true;
    for (const int column : coveredColumns_) {
      const HeightRange range = std::exchange(ranges_[static_cast<std::size_t>(column)], {});
      if (voxelAt(range.low) >= voxelAt(range.high)) continue;
      added = added && rcAddSpan(&context_, voxels_, column % side_, column / side_,
                                 voxelAt(range.low), voxelAt(range.high), RC_NULL_AREA, climb_);
    }
    coveredColumns_.clear();
    return added;
  }

  // Records the triangle's height at the middle of each column that it covers.
  void recordHeights(Triangle triangle) {
    for (Vec3& corner : triangle) {
      corner.x = (corner.x - voxels_.bmin[0]) / kCell - 0.5F;
      corner.z = (corner.z - voxels_.bmin[2]) / kCell - 0.5F;
    }
    const auto areaTo = [&triangle](std::size_t from, double x, double z) {
      const Vec3 a = triangle[from];
      const Vec3 b = triangle[(from + 1) % 3];
      return (a.x - x) * (b.z - z) - (b.x - x) * (a.z - z);
    };
    const double whole = areaTo(0, triangle[2].x, triangle[2].z);
    if (whole == 0) return;

    const auto columnFrom = [this](float place) {
      return static_cast<int>(std::clamp(std::ceil(place), 0.0F, static_cast<float>(side_)));
    };
    const Bounds extent = boundsOf(triangle);
    const int firstX = columnFrom(extent.low.x);
    const int endX = columnFrom(std::floor(extent.high.x) + 1);
    const int endZ = columnFrom(std::floor(extent.high.z) + 1);
    for (int z = columnFrom(extent.low.z); z < endZ; ++z) {
      for (int x = firstX; x < endX; ++x) {
        const std::array weights{areaTo(1, x, z) / whole, areaTo(2, x, z) / whole,
                                 areaTo(0, x, z) / whole};
        if (std::ranges::min(weights) < 0) continue;
        const auto y = static_cast<float>(weights[0] * triangle[0].y + weights[1] * triangle[1].y +
                                          weights[2] * triangle[2].y);
        const int column = z * side_ + x;
        HeightRange& range = ranges_[static_cast<std::size_t>(column)];
        if (range.low > range.high) coveredColumns_.push_back(column);
        range = {std::min(range.low, y), std::max(range.high, y)};
      }
    }
  }

  // Recast's ledge filter is left out. It drops slopes that rise a step in two cells, and the
  // erosion keeps the character from ledges anyway.
  bool findFloors() {
    rcFilterLowHangingWalkableObstacles(&context_, climb_, voxels_);
    rcFilterWalkableLowHeightSpans(&context_, height_, voxels_);
    if (!rcBuildCompactHeightfield(&context_, height_, climb_, voxels_, floors_) ||
        !rcErodeWalkableArea(&context_, unitsToCover(walker_.radius, kCell), floors_)) {
      return false;
    }
    dropFloorsOutsideRegion();
    return rcBuildDistanceField(&context_, floors_) &&
           rcBuildRegions(&context_, floors_, border_, kMinRegionArea, kMergedRegionArea);
  }

  void dropFloorsOutsideRegion() {
    const Bounds& region = soup_.region;
    const float top = region.high.y + walker_.climb + walker_.voxel;
    for (int column = 0; column < side_ * side_; ++column) {
      const int row = column / side_;
      const float x = floors_.bmin[0] + (static_cast<float>(column % side_) + 0.5F) * kCell;
      const float z = floors_.bmin[2] + (static_cast<float>(row) + 0.5F) * kCell;
      const bool inside =
          x >= region.low.x && x <= region.high.x && z >= region.low.z && z <= region.high.z;
      const rcCompactCell cell = floors_.cells[column];
      for (unsigned at = cell.index; at < unsigned{cell.index} + cell.count; ++at) {
        const float y = floors_.bmin[1] + static_cast<float>(floors_.spans[at].y) * walker_.voxel;
        if (!inside || y > top) floors_.areas[at] = RC_NULL_AREA;
      }
    }
  }

  std::optional<TileData> pack(const rcPolyMesh& polygons, const rcPolyMeshDetail& heights) const {
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams params{};
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyFlags = polygons.flags;
    params.polyAreas = polygons.areas;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;
    params.detailMeshes = heights.meshes;
    params.detailVerts = heights.verts;
    params.detailVertsCount = heights.nverts;
    params.detailTris = heights.tris;
    params.detailTriCount = heights.ntris;
    params.tileX = tile_.x;
    params.tileY = tile_.z;
    std::copy_n(polygons.bmin, 3, params.bmin);
    std::copy_n(polygons.bmax, 3, params.bmax);
    params.walkableHeight = walker_.height;
    params.walkableRadius = walker_.radius;

    // Detour joins two tiles where their straight edges are within twice this. Over a hill they can
    // be more than a step apart, while two floors are never nearer than the character is tall.
    params.walkableClimb = 0.4F * walker_.height;
    params.cs = kCell;
    params.ch = walker_.voxel;
    params.buildBvTree = true;

    TileData data{.polygons = polygons.npolys};
    unsigned char* bytes = nullptr;
    if (!dtCreateNavMeshData(&params, &bytes, &data.size)) return std::nullopt;
    data.bytes.reset(bytes);
    return data;
  }

  struct HeightRange {
    float low{kInfinity}, high{-kInfinity};
  };

  const Soup& soup_;
  const Walker& walker_;
  const TilePlan& tile_;
  int border_, side_;   // in cells
  int height_, climb_;  // in voxels

  rcContext context_{false};
  rcHeightfield voxels_;
  rcCompactHeightfield floors_;
  std::vector<HeightRange> ranges_;  // The current solid's height range in each column.
  std::vector<int> coveredColumns_;  // The columns that the current solid covers.
};

}  // namespace

std::optional<TileData> bakeTile(const Soup& soup, const Walker& walker, const TilePlan& tile) {
  return TileBaker(soup, walker, tile).bake();
}

}  // namespace keel::nav::detail
