// Cuts obstacles and areas into a tile's faces. No voxels are needed, so it is quick and exact, and
// works on a loaded mesh.
#include <algorithm>
#include <utility>

#include "keel/portable_math.hpp"
#include "mark_data.hpp"

namespace keel::nav::detail {
namespace {

// The most that an obstacle's grown outline turns at one corner. Its corners then stand out from
// the true arc by under 4% of the character's radius.
constexpr float kBevelAngle = kPi / 6;

float marginOf(const MarkData& mark, const Walker& walker) {
  return mark.kind == MarkKind::Obstacle ? walker.radius : 0;
}

// The places in tile space at which a character's feet are affected by a mark.
struct Volume {
  std::vector<HalfPlane> sides;
  float low{}, high{};
};

Volume volumeOf(const MarkData& mark, Vec3 origin, const Walker& walker) {
  const float margin = marginOf(mark, walker);
  const bool blocks = mark.kind == MarkKind::Obstacle;
  Volume volume{{},
                origin.y + (mark.low - (blocks ? walker.height : walker.climb)) / kCell,
                origin.y + (mark.high + (blocks ? -walker.climb : walker.climb)) / kCell};
  const std::size_t count = mark.outline.size();
  const auto normalAfter = [&](std::size_t at) {
    return leftOf(unit(mark.outline[at % count] - mark.outline[(at + 1) % count]));
  };
  const auto addSide = [&](Vec2 normal, std::size_t at) {
    const Vec2 corner = planOf(origin) + mark.outline[at] * (1 / kCell);
    volume.sides.push_back({normal, along(normal, corner) + margin / kCell});
  };

  // The long sides come first, so that the bevels cut only what is left of the corners.
  for (std::size_t at = 0; at < count; ++at) addSide(normalAfter(at), at);
  for (std::size_t at = 0; blocks && at < count; ++at) {
    const Vec2 before = normalAfter(at + count - 1);
    const Vec2 after = normalAfter(at);
    const float angle = portable::atan2(turn(before, after), along(before, after));
    const float parts = std::ceil(angle / kBevelAngle - 0.01F);
    for (float part = 1; part < parts; ++part)
      addSide(turnedLeft(before, angle * part / parts), at);
  }
  return volume;
}

// `points` are a face's corners, and are used up.
bool reachesInto(std::vector<Vec3>& points, const Volume& volume) {
  for (const HalfPlane& side : volume.sides) {
    clip(points, [&side](Vec3 point) { return side.beyond(planOf(point)) + kCutTolerance; });
    if (points.empty()) return false;
  }
  const Bounds inside = boundsOf(points);
  return inside.high.y > volume.low && inside.low.y < volume.high;
}

}  // namespace

TileRange tilesCutBy(const MarkData& mark, const MeshSpace& space, const Walker& walker) {
  Bounds bounds;
  const Vec3 origin = space.fromFixed(mark.position);
  for (const Vec2 corner : mark.outline) bounds = merged(bounds, origin + atHeight(corner, 0));
  return TileRange::of(grown(bounds, 2 * marginOf(mark, walker)));
}

void carve(Surface& surface, TileKey tile, const MarkData& mark, const MeshSpace& space,
           const Walker& walker) {
  const Volume volume = volumeOf(mark, tile.toTile(space.fromFixed(mark.position)), walker);
  const bool blocks = mark.kind == MarkKind::Obstacle;
  Cutter cutter(surface.vertices);
  std::vector<Vec3> points;
  for (Face& face : std::exchange(surface.faces, {})) {
    surface.pointsOf(face, points);
    if ((blocks || face.cost < mark.cost) && reachesInto(points, volume)) {
      for (const HalfPlane& side : volume.sides) {
        if (auto outside = cutter.cut(face, side)) surface.faces.push_back(std::move(*outside));
      }
      if (blocks) continue;
      face.cost = mark.cost;
    }
    surface.faces.push_back(std::move(face));
  }
  for (Face& face : surface.faces) cutter.mend(face);
}

}  // namespace keel::nav::detail
