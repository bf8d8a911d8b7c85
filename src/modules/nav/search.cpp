#include "search.hpp"

#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <array>
#include <vector>

namespace keel::nav::detail {
namespace {

// Detour numbers a search's nodes in 16 bits.
constexpr int kMaxNodes = 65535;
constexpr int kFewNodes = 64;

constexpr float kInset = kCell / 8;

// The most polygons that a ray follows.
constexpr int kMaxRayPolygons = 4096;

// Returns this thread's query with `Nodes` nodes. Initialising a query clears its nodes, so the
// large one is used only for path searches.
template <int Nodes>
dtNavMeshQuery& queryOn(const Baked& baked) {
  thread_local dtNavMeshQuery query;
  query.init(&baked.mesh, Nodes);
  return query;
}

Vec3 closestPoint(const dtNavMeshQuery& query, dtPolyRef polygon, Vec3 point,
                  bool* over = nullptr) {
  Floats closest = floats(point);
  query.closestPointOnPoly(polygon, floats(point).data(), closest.data(), over);
  return toVec3(closest.data());
}

// Finds the nearest polygon. Detour's own search visits every tile that the reach could hold,
// whether it exists or not.
class Nearest final : public dtPolyQuery {
 public:
  Nearest(const dtNavMeshQuery& query, Vec3 point, float reach, float climb)
      : query_(query), point_(point), reach_(reach), climb_(climb) {}

  // The mesh only approximates the ground, so a polygon within a step above or below counts as
  // nearer than it is. Otherwise a point on a slope would slide to the edge of the next polygon.
  void process(const dtMeshTile* /*tile*/, dtPoly** /*polygons*/, dtPolyRef* references,
               int count) override {
    for (const dtPolyRef polygon : std::span(references, static_cast<std::size_t>(count))) {
      bool over = false;
      const Vec3 closest = closestPoint(query_, polygon, point_, &over);
      const float distance = length(closest - point_);
      const float score = over && distance <= climb_ ? distance - climb_ : distance;
      if (distance > reach_ || score >= bestScore_) continue;
      bestScore_ = score;
      best = {polygon, closest};
    }
  }

  std::optional<Place> best;

 private:
  const dtNavMeshQuery& query_;
  Vec3 point_;
  float reach_, climb_;
  float bestScore_{kInfinity};
};

}  // namespace

dtNavMeshQuery& localQuery(const Baked& baked) { return queryOn<kFewNodes>(baked); }

std::optional<Place> locate(const Baked& baked, Vec3 point, float reach) {
  const Bounds box =
      intersection(grown(baked.extent, kCell), grown(Bounds{point, point}, reach + kCell));
  if (box.empty()) return std::nullopt;

  const dtNavMeshQuery& query = localQuery(baked);
  Nearest nearest(query, point, reach, baked.walker.climb);
  query.queryPolygons(floats(box.center()).data(), floats(box.halfExtents()).data(), &baked.filter,
                      &nearest);
  return nearest.best;
}

Place inset(const Baked& baked, const Place& place) {
  const dtMeshTile* tile = nullptr;
  const dtPoly* polygon = nullptr;
  baked.mesh.getTileAndPolyByRefUnsafe(place.polygon, &tile, &polygon);
  Vec3 inwards;
  for (const unsigned short corner : std::span(polygon->verts, polygon->vertCount)) {
    inwards += (toVec3(&tile->verts[3 * std::size_t{corner}]) - place.point) / polygon->vertCount;
  }
  return {place.polygon, place.point + inwards * (kInset / std::max(length(inwards), kInset))};
}

Vec3 closestOn(const Baked& baked, dtPolyRef polygon, Vec3 point) {
  return closestPoint(localQuery(baked), polygon, point);
}

Ray castRay(const Baked& baked, const Place& start, Vec3 target) {
  thread_local std::vector<dtPolyRef> crossed(kMaxRayPolygons);
  float fraction = 0;
  Floats wall{};
  int count = 0;
  localQuery(baked).raycast(start.polygon, floats(start.point).data(), floats(target).data(),
                            &baked.filter, &fraction, wall.data(), crossed.data(), &count,
                            kMaxRayPolygons);
  return {std::span(crossed).first(static_cast<std::size_t>(count)), std::min(fraction, 1.0F)};
}

Search searchCorridor(const Baked& baked, const Place& start, const Place& goal) {
  thread_local std::vector<dtPolyRef> corridor(kMaxNodes);
  int count = 0;
  corridor.front() = start.polygon;
  const dtStatus status = queryOn<kMaxNodes>(baked).findPath(
      start.polygon, goal.polygon, floats(start.point).data(), floats(goal.point).data(),
      &baked.filter, corridor.data(), &count, kMaxNodes);
  return {std::span(corridor).first(static_cast<std::size_t>(std::max(count, 1))),
          dtStatusDetail(status, DT_OUT_OF_NODES)};
}

Corners cornersOf(const Baked& baked, Vec3 start, Vec3 end, std::span<const dtPolyRef> corridor,
                  std::size_t maxPoints) {
  thread_local std::vector<float> coordinates;
  thread_local std::vector<unsigned char> flags;
  thread_local std::vector<Vec3> points;
  thread_local std::vector<dtPolyRef> entered;
  entered.resize(maxPoints);
  points.reserve(maxPoints);
  coordinates.resize(3 * maxPoints);
  flags.resize(maxPoints);

  // Detour's funnel may lead backwards from a start that is in line with a portal, as a character's
  // is whenever it walks along an edge. So it is begun a little inside.
  const Vec3 inside = inset(baked, {corridor.front(), start}).point;
  int count = 0;
  localQuery(baked).findStraightPath(
      floats(inside).data(), floats(end).data(), corridor.data(), static_cast<int>(corridor.size()),
      coordinates.data(), flags.data(), entered.data(), &count, static_cast<int>(maxPoints));

  points.clear();
  for (std::size_t at = 0; at < static_cast<std::size_t>(count); ++at) {
    points.push_back(toVec3(&coordinates[3 * at]));
  }
  if (count > 0) points.front() = start;
  return {points, std::span(entered).first(points.size()),
          count > 0 && (flags[points.size() - 1] & DT_STRAIGHTPATH_END) != 0};
}

Slide slide(const Baked& baked, const Place& start, Vec3 target) {
  thread_local std::array<dtPolyRef, kFewNodes> crossed;
  const dtNavMeshQuery& query = localQuery(baked);
  Floats reached = floats(start.point);
  int count = 0;
  crossed.front() = start.polygon;
  query.moveAlongSurface(start.polygon, floats(start.point).data(), floats(target).data(),
                         &baked.filter, reached.data(), crossed.data(), &count, kFewNodes);
  const auto polygons = std::span(crossed).first(static_cast<std::size_t>(std::max(count, 1)));
  return {polygons, closestPoint(query, polygons.back(), toVec3(reached.data()))};
}

}  // namespace keel::nav::detail
