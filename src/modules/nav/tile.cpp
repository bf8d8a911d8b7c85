// Triangles become floors, those on which the character fits become regions, their outlines become
// convex faces, and faces are cut until they follow the ground.
#include "tile.hpp"

#include <DetourNavMesh.h>
#include <Recast.h>

#include <algorithm>
#include <span>
#include <utility>

#include "outlines.hpp"

namespace keel::nav::detail {
namespace {

// A face is cut if the ground is over `kHeightError` from its plane, unless it is small already.
// All are in cells.
constexpr float kHeightError = 1;
constexpr float kWorstHeightError = 4;
constexpr float kSampleSpacing = 4;
constexpr float kSmallFace = 8;

std::vector<bool> floorsToKeep(const Floors& floors, Walls& walls, const Walker& walker,
                               const Bounds& region) {
  const float top = region.high.y + (walker.climb + walker.voxel) / kCell;
  std::vector<bool> kept(floors.all.size());
  for (FloorId id = 0; id < floors.count(); ++id) {
    const Floor& floor = floors.all[id];
    const auto [x, z] = floor.center();
    kept[id] = floor.inTile() && x >= region.low.x && x <= region.high.x && z >= region.low.z &&
               z <= region.high.z && floors.heightOf(floor.y) <= top && walls.fits(id);
  }
  return kept;
}

// Has Recast triangulate the outlines, and merge the triangles into convex polygons.
bool buildPolygons(const std::vector<Outline>& outlines, rcPolyMesh& polygons) {
  if (outlines.size() > UINT16_MAX) return false;
  std::vector<std::vector<int>> numbers;
  std::vector<rcContour> contours;
  for (const Outline& outline : outlines) {
    std::vector<int>& own = numbers.emplace_back();
    for (const Corner corner : outline) own.insert(own.end(), {corner.x, corner.y, corner.z, 0});
    contours.push_back({own.data(), static_cast<int>(outline.size()), nullptr, 0,
                        static_cast<unsigned short>(contours.size()), RC_WALKABLE_AREA});
  }
  rcContext context(false);
  rcContourSet set;
  set.conts = contours.data();
  set.nconts = static_cast<int>(contours.size());
  const bool built = rcBuildPolyMesh(&context, set, DT_VERTS_PER_POLYGON, polygons);
  set.conts = nullptr;  // The set would free them.
  set.nconts = 0;
  return built;
}

class FaceMaker {
 public:
  FaceMaker(const Floors& floors, const Regions& regions, float heightError, BakedTile& tile)
      : floors_(floors),
        regions_(regions),
        heightError_(heightError),
        tile_(tile),
        cutter_(tile.surface.vertices) {}

  // Recast only logs an outline that it gives up on, so the polygons' area is checked.
  void make(const std::vector<Outline>& outlines, const rcPolyMesh& polygons) {
    Outline corners;
    for (const unsigned short* v = polygons.verts; v < polygons.verts + 3 * polygons.nverts;
         v += 3) {
      corners.push_back({v[0], v[2], v[1]});
      tile_.surface.vertices.push_back(pointOf(corners.back()));
    }
    std::vector<std::int64_t> covered(outlines.size());
    for (int at = 0; at < polygons.npolys; ++at) {
      const unsigned short* first = polygons.polys + 2 * polygons.nvp * at;
      Face face{{first, std::find(first, first + polygons.nvp, RC_MESH_NULL_IDX)}};
      Outline outline;
      for (const std::uint32_t corner : face.corners) outline.push_back(corners[corner]);
      covered[polygons.regs[at]] += doubledArea(outline);
      addFitted(std::move(face), polygons.regs[at]);
    }
    for (Face& face : tile_.surface.faces) cutter_.mend(face);
    limitCorners(tile_.surface, DT_VERTS_PER_POLYGON);
    for (std::size_t at = 0; at < outlines.size(); ++at) {
      if (covered[at] < doubledArea(outlines[at])) tile_.losses.push_back(pointOf(outlines[at][0]));
    }
  }

 private:
  Vec3 pointOf(Corner corner) const {
    return {static_cast<float>(corner.x) / kCellSteps, floors_.heightOf(corner.y),
            static_cast<float>(corner.z) / kCellSteps};
  }

  void addFitted(Face face, RegionId region) {
    std::vector<Vec3>& vertices = tile_.surface.vertices;
    tile_.surface.pointsOf(face, points_);
    const Bounds box = boundsOf(points_);
    const Vec3 size = box.high - box.low;
    std::optional<Face> part;
    if (std::max(size.x, size.z) > kSmallFace && !followsGround(region)) {
      const std::size_t known = vertices.size();
      part =
          cutter_.cut(face, size.x > size.z ? HalfPlane{{1, 0}, cutBetween(box.low.x, box.high.x)}
                                            : HalfPlane{{0, 1}, cutBetween(box.low.z, box.high.z)});
      for (Vec3& added : std::span(vertices).subspan(known)) {
        added.y = regions_.heightAt(region, planOf(added));
      }
    }
    if (!part) return tile_.surface.faces.push_back(std::move(face));
    addFitted(std::move(face), region);
    addFitted(std::move(*part), region);
  }

  // Returns a round number near the middle, so that the cuts of neighbouring faces tend to meet.
  static float cutBetween(float low, float high) {
    float step = kTileCells;
    while (step > (high - low) / 2) step /= 2;
    return std::round((low + high) / 2 / step) * step;
  }

  // Compares the ground with the mean plane of the face in `points_`.
  bool followsGround(RegionId region) const {
    const Vec3 apex = points_.front();
    Vec3 normal;
    Vec3 middle;
    for (std::size_t at = 1; at < points_.size(); ++at) {
      normal += cross(points_[at - 1] - apex, points_[at] - apex);
      middle += (points_[at] - apex) / static_cast<float>(points_.size());
    }
    const auto isNear = [&](Vec3 point) {
      return std::abs(dot(normal, point - apex - middle)) <= heightError_ * normal.y;
    };
    if (!std::ranges::all_of(points_, isNear)) return false;
    for (std::size_t at = 2; at < points_.size(); ++at) {
      const Vec2 a = planOf(points_[at - 1] - apex);
      const Vec2 b = planOf(points_[at] - apex);
      const float steps = std::ceil(std::max({norm(a), norm(b), 1.0F}) / kSampleSpacing);
      for (float i = 0; i <= steps; ++i) {
        for (float j = 0; i + j <= steps; ++j) {
          const Vec2 sample = planOf(apex) + (a * i + b * j) * (1 / steps);
          if (!isNear(atHeight(sample, regions_.heightAt(region, sample)))) return false;
        }
      }
    }
    return true;
  }

  const Floors& floors_;
  const Regions& regions_;
  float heightError_;
  BakedTile& tile_;
  Cutter cutter_;
  std::vector<Vec3> points_;
};

}  // namespace

std::optional<BakedTile> bakeTile(const Walker& walker, const Bounds& region, const TilePlan& plan,
                                  int maxFaces) {
  const std::optional<Floors> floors = findFloors(walker, plan);
  if (!floors) return std::nullopt;
  Walls walls(*floors, walker, plan);
  const Bounds regionInTile{plan.key.toTile(region.low), plan.key.toTile(region.high)};
  const Regions regions(*floors, floorsToKeep(*floors, walls, walker, regionInTile));

  BakedTile tile{plan.key, digestOf(plan)};
  if (regions.count() == 0) return tile;
  const std::vector<Outline> outlines = outlineRegions(*floors, regions, walls);
  rcPolyMesh polygons;
  if (!buildPolygons(outlines, polygons)) return std::nullopt;
  for (float error = kHeightError; error <= kWorstHeightError; error *= 2) {
    tile.surface = {};
    tile.losses.clear();
    FaceMaker(*floors, regions, error, tile).make(outlines, polygons);

    // Room is left for marks, and for the edges that are divided to meet other tiles.
    if (std::ssize(tile.surface.faces) <= maxFaces / 2) break;
  }
  return tile;
}

}  // namespace keel::nav::detail
