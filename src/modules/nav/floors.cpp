// Recast turns triangles into columns of voxels, whose walkable tops are the floors.
#include "floors.hpp"

#include <Recast.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "ground_planes.hpp"
#include "planar.hpp"

namespace keel::nav::detail {
namespace {

// Rounds up with a tolerance, because the character's size is often a whole number of voxels but
// for rounding error.
int unitsToCover(float length, float unit) {
  return static_cast<int>(std::ceil(length / unit - 1e-3F));
}

// Cuts a triangle into strips along X, in order of Z.
class Strips {
 public:
  Strips(Triangle triangle, float z) : corners_(triangle) {
    std::ranges::sort(corners_, {}, [](Vec3 at) { return std::tuple(at.z, at.x, at.y); });
    const auto rate = [](Vec3 edge) { return edge.z > 0 ? edge / edge.z : Vec3{}; };
    whole_ = rate(corners_[2] - corners_[0]);
    first_ = rate(corners_[1] - corners_[0]);
    second_ = rate(corners_[2] - corners_[1]);
    line_ = lineAt(z);
  }

  // Returns the bounds of the strip from the end of the last one to `z`.
  Bounds advanceTo(float z) {
    const Bounds near = std::exchange(line_, lineAt(z));
    const Bounds strip = merged(near, line_);
    return corners_[1].z >= near.low.z && corners_[1].z <= z ? merged(strip, corners_[1]) : strip;
  }

 private:
  Bounds lineAt(float z) const {
    z = std::clamp(z, corners_[0].z, corners_[2].z);
    const Vec3 a = corners_[0] + whole_ * (z - corners_[0].z);
    const Vec3 b = corners_[1] + (z < corners_[1].z ? first_ : second_) * (z - corners_[1].z);
    return {{std::min(a.x, b.x), std::min(a.y, b.y), z},
            {std::max(a.x, b.x), std::max(a.y, b.y), z}};
  }

  Triangle corners_;
  Vec3 whole_, first_, second_;  // How each edge changes with Z.
  Bounds line_;
};

class Voxelizer {
 public:
  Voxelizer(const Walker& walker, const TilePlan& tile)
      : walker_(walker),
        tile_(tile),
        border_(borderOf(walker)),
        side_(kTileCells + 2 * border_),
        height_(std::max(3, unitsToCover(walker.height, walker.voxel))),
        climb_(unitsToCover(walker.climb, walker.voxel)) {}

  // Recast's ledge filter is left out. It drops slopes that rise a step in two cells, and the
  // character is kept from ledges as it is from walls.
  std::optional<Floors> run() {
    if (!voxelize()) return std::nullopt;

    Floors floors{
        .border = border_, .base = voxels_.bmin[1] / kCell, .voxel = walker_.voxel / kCell};
    floors.all.reserve(static_cast<std::size_t>(side_) * static_cast<std::size_t>(side_));
    floors.columnStarts.reserve(floors.all.capacity() + 1);
    for (int z = 0; z < side_; ++z) {
      for (int x = 0; x < side_; ++x) addColumn(x, z, floors);
    }
    floors.columnStarts.push_back(floors.count());
    return floors;
  }

 private:
  // The voxels start half a voxel off the grid, so that a floor at a round height lies inside one.
  bool voxelize() {
    const auto start = [this](int tile) {
      return static_cast<float>(tile * kTileCells - border_) * kCell;
    };
    const float voxel = walker_.voxel;
    const float width = static_cast<float>(side_) * kCell;
    const std::array low{start(tile_.key.x), (std::floor(tile_.low / voxel) - 1.5F) * voxel,
                         start(tile_.key.z)};
    const std::array high{low[0] + width, tile_.high + walker_.height + kCell, low[2] + width};
    if (!rcCreateHeightfield(&context_, voxels_, side_, side_, low.data(), high.data(), kCell,
                             voxel)) {
      return false;
    }

    planes_.reset(side_);
    for (const TriangleRef triangle : tile_.triangles) {
      if (triangle.isGround() && !rasterizeGround(triangle.corners())) return false;
    }
    recordGround();
    for (const TriangleRef triangle : tile_.triangles) {
      if (!triangle.isGround() && !rasterize(triangle.corners())) return false;
    }
    return fillSolids();
  }

  bool rasterize(const Triangle& triangle) {
    const auto [a, b, c] = triangle;
    return rcRasterizeTriangle(&context_, floats(a).data(), floats(b).data(), floats(c).data(),
                               RC_NULL_AREA, voxels_);
  }

  // Recast clips a triangle to each cell, which for ground would be half the time of a bake. A cell
  // that a triangle covers whole needs no clipping: its heights follow from the slope. So only the
  // rows are clipped, and a cell at the end of one is given no heights beyond the row's own.
  bool rasterizeGround(Triangle triangle) {
    const Vec3 origin = toVec3(voxels_.bmin);
    for (Vec3& corner : triangle) {
      corner = keel::detail::times(corner - origin, {1 / kCell, 1 / walker_.voxel, 1 / kCell});
    }
    const Vec3 normal = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    if (normal.y <= 0) return true;
    const Vec2 slope = planOf(normal) * (-1 / normal.y);
    const float relief = (std::abs(slope.x) + std::abs(slope.z)) / 2;
    const float top = (voxels_.bmax[1] - origin.y) / walker_.voxel;
    const auto cellAt = [this](float place) {
      return static_cast<int>(std::clamp(place, 0.0F, static_cast<float>(side_)));
    };

    planes_.begin(triangle, slope);
    steepest_ = std::max(steepest_, 2 * relief);
    const Bounds extent = boundsOf(triangle);
    const int firstZ = cellAt(extent.low.z);
    Strips strips(triangle, static_cast<float>(firstZ));
    for (int z = firstZ, endZ = cellAt(std::ceil(extent.high.z)); z < endZ; ++z) {
      const auto near = static_cast<float>(z);
      const Bounds row = strips.advanceTo(near + 1);
      for (int x = cellAt(row.low.x), endX = cellAt(std::ceil(row.high.x)); x < endX; ++x) {
        const Vec2 middle{static_cast<float>(x) + 0.5F, near + 0.5F};
        const float height = triangle[0].y + along(slope, middle - planOf(triangle[0]));
        const float low = std::clamp(height - relief, row.low.y, row.high.y);
        const float high = std::clamp(height + relief, row.low.y, row.high.y);
        if (high < 0 || low > top) continue;
        const auto first = static_cast<unsigned short>(std::max(low, 0.0F));
        const auto last = static_cast<unsigned short>(std::min(high, top) + 1);
        if (!rcAddSpan(&context_, voxels_, x, z, first, last, RC_NULL_AREA, 0)) return false;
        planes_.cover(z * side_ + x, last, low, high);
      }
    }
    return true;
  }

  // Recast merges a steep face into the ground below it, and calls the top of the two walkable.
  // That would make a stair of any steep rock up to two steps high, so the ground's own height is
  // kept.
  void recordGround() {
    const std::span columns(voxels_.spans, static_cast<std::size_t>(side_ * side_));
    groundStarts_.reserve(columns.size() + 1);
    grounds_.reserve(columns.size());
    for (const rcSpan* span : columns) {
      groundStarts_.push_back(static_cast<std::uint32_t>(grounds_.size()));
      for (; span != nullptr; span = span->next)
        grounds_.push_back(static_cast<std::int16_t>(span->smax));
    }
    groundStarts_.push_back(static_cast<std::uint32_t>(grounds_.size()));
  }

  // Fills the inside of each solid. Recast sees only surfaces, so it would take the floor inside a
  // large block for a room.
  bool fillSolids() {
    for (auto first = tile_.triangles.begin(); first != tile_.triangles.end();) {
      const auto end = std::find_if(first, tile_.triangles.end(), [first](TriangleRef other) {
        return other.mesh != first->mesh;
      });
      if (first->mesh->holdsWalker && !fill({first, end})) return false;
      first = end;
    }
    return true;
  }

  bool fill(std::span<const TriangleRef> triangles) {
    ranges_.resize(static_cast<std::size_t>(side_) * static_cast<std::size_t>(side_));
    for (const TriangleRef triangle : triangles) recordHeights(triangle.corners());
    const auto voxelAt = [this](float y) {
      return static_cast<unsigned short>(
          std::clamp((y - voxels_.bmin[1]) / walker_.voxel, 0.0F, float{RC_SPAN_MAX_HEIGHT}));
    };
    bool added = true;
    for (const int column : coveredColumns_) {
      const HeightRange range = std::exchange(ranges_[static_cast<std::size_t>(column)], {});
      if (voxelAt(range.low) >= voxelAt(range.high)) continue;
      added = added && rcAddSpan(&context_, voxels_, column % side_, column / side_,
                                 voxelAt(range.low), voxelAt(range.high), RC_NULL_AREA, 0);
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

  // Adds a column's floors, and joins them to those of the columns that came before it.
  void addColumn(int x, int z, Floors& floors) {
    const int column = z * side_ + x;
    floors.columnStarts.push_back(floors.count());
    const std::uint32_t first = groundStarts_[static_cast<std::size_t>(column)];
    const std::uint32_t end = groundStarts_[static_cast<std::size_t>(column) + 1];
    std::uint32_t above = first;
    for (const rcSpan* span = voxels_.spans[column]; span != nullptr; span = span->next) {
      const auto crest = static_cast<std::int16_t>(span->smax);
      const auto ceiling =
          static_cast<std::int16_t>(span->next != nullptr ? span->next->smin : INT16_MAX);
      while (above < end && grounds_[above] <= crest) ++above;
      if (above == first || crest - grounds_[above - 1] > climb_ || ceiling - crest < height_)
        continue;
      Floor& floor = floors.all.emplace_back();
      floor.x = static_cast<std::int16_t>(x - border_);
      floor.z = static_cast<std::int16_t>(z - border_);
      floor.y = grounds_[above - 1];
      floor.ceiling = ceiling;
      floor.crest = crest;
      if (x > 0) joinLast(floors, 0, column - 1);
      if (z > 0) joinLast(floors, 3, column - side_);
    }
  }

  void joinLast(Floors& floors, std::size_t side, int column) {
    Floor& floor = floors.all.back();
    const auto first = static_cast<std::size_t>(column);
    for (FloorId id = floors.columnStarts[first]; id < floors.columnStarts[first + 1]; ++id) {
      Floor& other = floors.all[id];
      FloorId& back = other.next[(side + 2) % 4];
      const int crest = std::max(other.crest, floor.crest);
      if (back == kNoFloor && std::min(other.ceiling, floor.ceiling) - crest >= height_ &&
          canStep(floor, other)) {
        floor.next[side] = id;
        back = floors.count() - 1;
        return;
      }
    }
  }

  // Voxels leave a step in doubt by their own height, and by what a slope adds to it or takes off
  // it.
  bool canStep(const Floor& a, const Floor& b) {
    constexpr float kRounding = 0.01F;
    const float step = walker_.step / walker_.voxel + kRounding;
    const int rise = std::max(a.crest, b.crest) - std::min(a.y, b.y);
    const auto change = static_cast<float>(std::abs(a.y - b.y));
    if (rise <= climb_ && change + 1 + steepest_ <= step) return true;

    // Only ground is measured exactly, so what stands on a floor gets no benefit of the doubt.
    const bool isBare = a.crest == a.y && b.crest == b.y;
    if (rise > climb_ && !(isBare && change <= step + steepest_ + 1)) return false;
    const auto placeOf = [this](const Floor& floor) {
      return GroundPlanes::Place{floor.x + border_, floor.z + border_, floor.y};
    };
    return planes_.stepBetween(placeOf(a), placeOf(b)) <= step;
  }

  struct HeightRange {
    float low{kInfinity}, high{-kInfinity};
  };

  const Walker& walker_;
  const TilePlan& tile_;
  int border_, side_;   // in cells
  int height_, climb_;  // in voxels

  rcContext context_{false};
  rcHeightfield voxels_;
  GroundPlanes planes_;
  float steepest_{};  // The most that any of the ground rises within a cell, in voxels.
  std::vector<std::int16_t> grounds_;        // The heights of walkable triangles, column by column.
  std::vector<std::uint32_t> groundStarts_;  // Where each column begins in those, and then the end.
  std::vector<HeightRange> ranges_;          // The current solid's height range in each column.
  std::vector<int> coveredColumns_;          // The columns that the current solid covers.
};

}  // namespace

std::optional<Floors> findFloors(const Walker& walker, const TilePlan& tile) {
  return Voxelizer(walker, tile).run();
}

}  // namespace keel::nav::detail
