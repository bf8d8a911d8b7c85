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

using Floats = std::array<float, 3>;

Floats floats(Vec3 v) { return {v.x, v.y, v.z}; }
Vec3 toVec3(const Floats& v) { return {v[0], v[1], v[2]}; }

// Returns this thread's query with `Nodes` nodes. Initialising a query clears its nodes, so the
// large one is used only for path searches.
template <int Nodes>
const dtNavMeshQuery& queryOn(const Baked& baked) {
  thread_local dtNavMeshQuery query;
  query.init(&baked.mesh, Nodes);
  return query;
}

Vec3 closestOn(const dtNavMeshQuery& query, dtPolyRef polygon, Vec3 point, bool* over = nullptr) {
  Floats closest = floats(point);
  query.closestPointOnPoly(polygon, floats(point).data(), closest.data(), over);
  return toVec3(closest);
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
      const Vec3 closest = closestOn(query_, polygon, point_, &over);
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

std::optional<Place> locate(const Baked& baked, Vec3 point, float reach) {
  const Bounds box = intersection(baked.extent, grown(Bounds{point, point}, reach + kCell));
  if (box.empty()) return std::nullopt;

  const dtNavMeshQuery& query = queryOn<kFewNodes>(baked);
  const dtQueryFilter everything;
  Nearest nearest(query, point, reach, baked.walker().climb);
  query.queryPolygons(floats(box.center()).data(), floats(box.halfExtents()).data(), &everything,
                      &nearest);
  return nearest.best;
}

// Detour's search measures between edge midpoints, so on open ground it can miss the straight line.
// A ray cast tries that line first.
Route findRoute(const Baked& baked, const Place& start, const Place& goal) {
  thread_local std::vector<dtPolyRef> corridor(kMaxNodes);
  const dtNavMeshQuery& query = queryOn<kMaxNodes>(baked);
  const dtQueryFilter everything;
  const Floats from = floats(start.point);
  const Floats to = floats(goal.point);
  int count = 0;
  const auto found = [&count] {
    return std::span(corridor).first(static_cast<std::size_t>(count));
  };

  float fraction = 0;
  Floats wall{};
  query.raycast(start.polygon, from.data(), to.data(), &everything, &fraction, wall.data(),
                corridor.data(), &count, kMaxNodes);
  if (count > 0 && found().back() == goal.polygon) return {found(), goal.point, true};

  const dtStatus status = query.findPath(start.polygon, goal.polygon, from.data(), to.data(),
                                         &everything, corridor.data(), &count, kMaxNodes);
  if (count == 0) corridor[static_cast<std::size_t>(count++)] = start.polygon;
  if (found().back() == goal.polygon) return {found(), goal.point, true};
  return {found(), closestOn(query, found().back(), goal.point), false,
          dtStatusDetail(status, DT_OUT_OF_NODES)};
}

Corners cornersOf(const Baked& baked, Vec3 start, Vec3 end, std::span<const dtPolyRef> corridor,
                  std::size_t maxPoints) {
  thread_local std::vector<float> numbers;
  thread_local std::vector<unsigned char> flags;
  thread_local std::vector<Vec3> points;
  numbers.resize(3 * maxPoints);
  flags.resize(maxPoints);
  int count = 0;
  queryOn<kFewNodes>(baked).findStraightPath(
      floats(start).data(), floats(end).data(), corridor.data(), static_cast<int>(corridor.size()),
      numbers.data(), flags.data(), nullptr, &count, static_cast<int>(maxPoints));

  points.clear();
  for (std::size_t at = 0; at < static_cast<std::size_t>(count); ++at) {
    points.push_back({numbers[3 * at], numbers[3 * at + 1], numbers[3 * at + 2]});
  }
  return {points, count > 0 && (flags[points.size() - 1] & DT_STRAIGHTPATH_END) != 0};
}

Slide slide(const Baked& baked, const Place& start, Vec3 target) {
  thread_local std::array<dtPolyRef, kFewNodes> crossed;
  const dtNavMeshQuery& query = queryOn<kFewNodes>(baked);
  const dtQueryFilter everything;
  Floats reached = floats(start.point);
  int count = 0;
  crossed.front() = start.polygon;
  query.moveAlongSurface(start.polygon, floats(start.point).data(), floats(target).data(),
                         &everything, reached.data(), crossed.data(), &count, kFewNodes);
  const auto polygons = std::span(crossed).first(static_cast<std::size_t>(std::max(count, 1)));
  return {polygons, closestOn(query, polygons.back(), toVec3(reached))};
}

}  // namespace keel::nav::detail
