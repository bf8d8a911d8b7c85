// Detour's search measures between the middles of edges, so on open ground its corridor bends round
// vertices where there is no wall. Rays find the straight ways that it missed.
#include "route.hpp"

#include <algorithm>

namespace keel::nav::detail {
namespace {

constexpr int kMaxPasses = 4;

const dtPoly& polygonOf(const Baked& baked, dtPolyRef reference) {
  const dtMeshTile* tile = nullptr;
  const dtPoly* polygon = nullptr;
  baked.mesh.getTileAndPolyByRefUnsafe(reference, &tile, &polygon);
  return *polygon;
}

bool isLink(const Baked& baked, dtPolyRef reference) {
  return polygonOf(baked, reference).getType() == DT_POLYTYPE_OFFMESH_CONNECTION;
}

// Returns the cheapest and the dearest of some polygons' areas, which are numbered in order of
// cost.
auto areaRangeOf(const Baked& baked, std::span<const dtPolyRef> polygons) {
  std::pair<int, int> range{DT_MAX_AREAS, 0};
  for (const dtPolyRef polygon : polygons) {
    const int area = polygonOf(baked, polygon).getArea();
    range = {std::min(range.first, area), std::max(range.second, area)};
  }
  return range;
}

// Appends polygons to a corridor. If one of them was lately passed, the loop is taken out.
void extend(std::vector<dtPolyRef>& corridor, std::span<const dtPolyRef> polygons) {
  constexpr std::size_t kLately = 16;
  for (const dtPolyRef polygon : polygons) {
    const auto recent =
        corridor.end() - static_cast<std::ptrdiff_t>(std::min(corridor.size(), kLately));
    corridor.erase(std::find(recent, corridor.end(), polygon), corridor.end());
    corridor.push_back(polygon);
  }
}

// Writes to `out` the corridor with each corner cut that can be. Returns whether any was.
bool cutCorners(const Baked& baked, Vec3 start, Vec3 end, std::span<const dtPolyRef> corridor,
                std::vector<dtPolyRef>& out) {
  const Corners corners = cornersOf(baked, start, end, corridor, corridor.size() + 2);
  const std::size_t count = corners.points.size();
  if (count < 3) return false;

  // Each corner lies between the polygon at its index and the one before.
  thread_local std::vector<std::size_t> indices;
  indices.assign(1, 0);
  for (const dtPolyRef polygon : corners.entered.subspan(1)) {
    const auto rest = corridor.subspan(indices.back());
    indices.push_back(indices.back() +
                      static_cast<std::size_t>(std::ranges::find(rest, polygon) - rest.begin()));
  }
  indices.back() = corridor.size();

  thread_local std::vector<dtPolyRef> shortcut;
  bool cut = false;
  out.clear();
  for (std::size_t from = 0, reached = 1; from + 1 < count && indices[from] < corridor.size();
       from = reached++) {
    const auto stretchTo = [&](std::size_t to) {
      return corridor.subspan(indices[from], indices[to] - indices[from]);
    };
    const Place eye = inset(baked, {corridor[indices[from]], corners.points[from]});
    std::span<const dtPolyRef> way = stretchTo(reached);
    for (std::size_t to = from + 2; to < count && indices[to] > indices[from]; ++to) {
      const Place target = inset(baked, {corridor[indices[to] - 1], corners.points[to]});
      const Ray ray = castRay(baked, eye, target.point);
      if (ray.crossed.empty() || ray.crossed.back() != target.polygon ||
          areaRangeOf(baked, ray.crossed).second > areaRangeOf(baked, stretchTo(to)).first) {
        break;
      }
      shortcut.assign(ray.crossed.begin(), ray.crossed.end());
      way = shortcut;
      reached = to;
    }
    cut = cut || !std::ranges::equal(way, stretchTo(reached));
    extend(out, way);
  }
  return cut;
}

}  // namespace

void straighten(const Baked& baked, Vec3 start, Vec3 end, std::vector<dtPolyRef>& corridor) {
  thread_local std::vector<dtPolyRef> straighter;
  for (int pass = 0; pass < kMaxPasses && cutCorners(baked, start, end, corridor, straighter);
       ++pass) {
    corridor = straighter;
  }
}

Leg firstLegOf(const Baked& baked, std::span<const dtPolyRef> corridor, Vec3 end) {
  const auto link = std::ranges::find_if(corridor, [&](dtPolyRef at) { return isLink(baked, at); });
  if (link == corridor.end()) return {corridor, end};
  Floats from{};
  Floats to{};
  baked.mesh.getOffMeshConnectionPolyEndPoints(*(link - 1), *link, from.data(), to.data());
  return {{corridor.begin(), link},
          toVec3(from.data()),
          baked.marks[baked.mesh.getOffMeshConnectionByRef(*link)->userId].get(),
          toVec3(to.data())};
}

Route findRoute(const Baked& baked, const Place& start, const Place& goal) {
  thread_local std::vector<dtPolyRef> route;
  thread_local std::vector<dtPolyRef> walked;

  // No way is cheaper than a straight one over plain ground.
  if (const Ray ray = castRay(baked, start, goal.point);
      !ray.crossed.empty() && ray.crossed.back() == goal.polygon &&
      areaRangeOf(baked, ray.crossed).second == 0) {
    route.assign(ray.crossed.begin(), ray.crossed.end());
    return {route, goal.point, true};
  }

  auto [rest, gaveUp] = searchCorridor(baked, start, goal);
  if (isLink(baked, rest.back())) rest = rest.first(rest.size() - 1);
  const bool complete = rest.back() == goal.polygon;
  const Vec3 end = complete ? goal.point : closestOn(baked, rest.back(), goal.point);
  route.clear();
  for (Vec3 from = start.point;;) {
    const Leg leg = firstLegOf(baked, rest, end);
    walked.assign(leg.corridor.begin(), leg.corridor.end());
    straighten(baked, from, leg.end, walked);
    route.insert(route.end(), walked.begin(), walked.end());
    if (leg.link == nullptr) return {route, end, complete, gaveUp && !complete};
    route.push_back(rest[leg.corridor.size()]);
    rest = rest.subspan(leg.corridor.size() + 1);
    from = leg.linkEnd;
  }
}

}  // namespace keel::nav::detail
