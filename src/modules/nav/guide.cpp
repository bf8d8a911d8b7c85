// A corridor always leads from the character's polygon to the end of its path, or is empty.
#include "guide.hpp"

#include <algorithm>
#include <cmath>

#include "route.hpp"

namespace keel::nav::detail {
namespace {

// How many polygons of the corridor, and how many of their corners, are examined in one tick.
constexpr std::size_t kLookAhead = 64;
constexpr std::size_t kCornersAhead = 6;
constexpr std::size_t kCatchUpPolygons = 8;

// A character that is this near to a corner makes for the next. It may be unable to come nearer.
constexpr float kCornerReach = kCell / 2;

// A character that is further than this off the mesh goes straight back. It may be sliding round
// another character towards a drop, and no slide can take it against its heading.
constexpr float kMaxStray = 0.75F * kCell;

// A point that is this near to a polygon counts as on it.
constexpr float kOnEdge = kCell / 16;

// Moves the corridor's start along `crossed`, which begins in the corridor. The new corridor
// continues from the last polygon that the two have in common.
void moveStart(std::vector<std::uint64_t>& corridor, std::span<const dtPolyRef> crossed) {
  if (corridor.empty()) return;
  const auto ahead = std::span(corridor).last(std::min(corridor.size(), kLookAhead));
  const auto shared = std::ranges::find_first_of(ahead, crossed);
  const auto rest = std::ranges::find(crossed, *shared);
  corridor.resize(corridor.size() - static_cast<std::size_t>(ahead.end() - shared));
  corridor.insert(corridor.end(), rest, crossed.end());
}

// Returns the near part of the corridor, up to its first link.
Leg legAhead(const Progress& progress, const Baked& baked) {
  thread_local std::array<dtPolyRef, kLookAhead> ahead;
  const std::size_t count = std::min(progress.corridor.size(), kLookAhead);
  std::transform(progress.corridor.rbegin(),
                 progress.corridor.rbegin() + static_cast<std::ptrdiff_t>(count), ahead.begin(),
                 [](std::uint64_t polygon) { return static_cast<dtPolyRef>(polygon); });
  return firstLegOf(baked, {ahead.data(), count}, progress.end);
}

// Puts the character on the nearest of the corridor's next polygons, if that is within a distance.
bool catchUp(Progress& progress, const Baked& baked, Vec3 feet, float within) {
  const std::span<const dtPolyRef> ahead = legAhead(progress, baked).corridor;
  const std::size_t size = progress.corridor.size();
  bool found = false;
  for (std::size_t at = 0; at < std::min(ahead.size(), kCatchUpPolygons); ++at) {
    const Vec3 point = closestOn(baked, ahead[at], feet);
    const float distance = norm(planOf(point - feet));
    if (distance > within || std::abs(point.y - feet.y) > baked.walker.height / 2) continue;
    within = distance;
    found = true;
    progress.corridor.resize(size - at);
    progress.polygon.index = ahead[at];
    progress.place = point;
  }
  return found;
}

// Slides the character's place to its feet. Two things would send it back to a corner that it has
// passed: walking along an edge of the corridor may count as being beyond that edge, and a slide
// stops at a corner that the character has cut.
void slideTo(Progress& progress, const Baked& baked, Vec3 feet) {
  const Slide slid = slide(baked, placeOf(progress), feet);
  if (slid.crossed.size() > 1 && catchUp(progress, baked, feet, kOnEdge)) return;
  moveStart(progress.corridor, slid.crossed);
  progress.polygon.index = slid.crossed.back();
  progress.place = slid.point;
  const float shortBy = norm(planOf(feet - slid.point));
  if (shortBy > kOnEdge) catchUp(progress, baked, feet, shortBy);
}

// Updates the character's place on the mesh. Sliding from the last place keeps it on its own floor,
// and on its own side of a wall.
void follow(Progress& progress, const Baked& baked, Vec3 feet, float reach) {
  const Walker& walker = baked.walker;
  if (progress.polygon.bake == baked.id && length(feet - progress.place) <= 2 * walker.height) {
    slideTo(progress, baked, feet);

    // A character can stand off the mesh, against a wall or on the very edge of a ledge.
    const Vec3 gap = feet - progress.place;
    if (norm(planOf(gap)) <= walker.radius + 2 * kCell && std::abs(gap.y) <= walker.height / 2 &&
        length(gap) <= reach) {
      return;
    }
  }
  const std::optional<Place> place = locate(baked, feet, reach);
  const PolygonId polygon = place ? PolygonId{baked.id, place->polygon} : PolygonId{};
  if (polygon != progress.polygon) progress.corridor.clear();
  progress.polygon = polygon;
  progress.place = place ? place->point : Vec3{};
}

bool plan(Progress& progress, const Baked& baked, float reach) {
  if (!progress.goal || !progress.polygon) return false;
  const auto goal = locate(baked, baked.space.fromFixed(*progress.goal), reach);
  if (!goal) return false;
  const Route route = findRoute(baked, placeOf(progress), *goal);
  progress.corridor.reserve(route.corridor.size() + kLookAhead);
  progress.corridor.assign(route.corridor.rbegin(), route.corridor.rend());
  progress.end = route.end;
  progress.complete = route.complete;
  return true;
}

// A character that has strayed, or has come to a corner, may see a straighter way from there.
void straightenAhead(Progress& progress, const Baked& baked) {
  thread_local std::vector<dtPolyRef> polygons;
  const Leg leg = legAhead(progress, baked);
  polygons.reserve(2 * kLookAhead);
  polygons.assign(leg.corridor.begin(), leg.corridor.end());
  straighten(baked, progress.place, leg.end, polygons);
  progress.corridor.resize(progress.corridor.size() - leg.corridor.size());
  progress.corridor.insert(progress.corridor.end(), polygons.rbegin(), polygons.rend());
}

// Returns the index of the corner to make for. One that was given up for the next is not taken up
// again while it is still near, or the character would turn back each time that it drew away.
std::size_t nextCorner(const Progress& progress, std::span<const Vec3> corners, Vec3 feet,
                       float radius) {
  const std::size_t last = corners.size() - 1;
  const auto firstBeyond = [&](float distance) {
    std::size_t at = std::min<std::size_t>(1, last);
    while (at < last && norm(planOf(corners[at] - feet)) <= distance) ++at;
    return at;
  };
  const std::size_t next = firstBeyond(kCornerReach);
  for (std::size_t at = firstBeyond(radius); at > next; --at) {
    if (corners[at] == progress.corner) return at;
  }
  return next;
}

// Moves the corridor's start to the polygon beyond a corner. The way on from there may run along an
// edge of the polygon before it, which the character would then never be seen to leave.
void passCorner(Progress& progress, const Leg& leg, const Place& corner) {
  const auto beyond = std::ranges::find(leg.corridor, corner.polygon);
  if (beyond == leg.corridor.end()) return;
  progress.corridor.resize(progress.corridor.size() -
                           static_cast<std::size_t>(beyond - leg.corridor.begin()));
  progress.polygon.index = corner.polygon;
  progress.place = corner.point;
}

bool hasCrossed(const Progress::OnLink& link, const Baked& baked, Vec3 feet) {
  const Vec3 gap = baked.space.fromFixed(link.to) - feet;
  return norm(planOf(gap)) <= baked.walker.radius &&
         std::abs(gap.y) <= baked.walker.climb + 2 * kCell &&
         length(gap) <= length(baked.space.fromFixed(link.from) - feet);
}

}  // namespace

Guidance guide(Progress& progress, const Baked& baked, Vec3 feet, const Tolerances& tolerances) {
  const auto status = [&progress] {
    return progress.complete ? PathStatus::Complete : PathStatus::Partial;
  };
  if (progress.onLink) {
    if (!hasCrossed(*progress.onLink, baked, feet)) return {status()};
    endCrossing(progress);
  }
  const std::size_t before = progress.corridor.size();
  const PolygonId polygon = progress.polygon;
  follow(progress, baked, feet, tolerances.reach);
  Guidance guidance{.planned =
                        progress.corridor.empty() && plan(progress, baked, tolerances.reach)};
  if (progress.corridor.empty()) return guidance;
  guidance.status = status();
  const bool strayed = progress.polygon != polygon && progress.corridor.size() >= before;
  const bool turning = progress.corner && norm(planOf(*progress.corner - feet)) <= kCornerReach;
  if (!guidance.planned && (strayed || turning)) straightenAhead(progress, baked);

  const Vec2 toMesh = planOf(progress.place - feet);
  const Leg leg = legAhead(progress, baked);
  const Corners corners = cornersOf(baked, progress.place, leg.end, leg.corridor, kCornersAhead);
  if (corners.points.empty()) return guidance;
  const std::size_t next = nextCorner(progress, corners.points, feet, baked.walker.radius);
  progress.corner = corners.points[next];

  const Vec2 toCorner = planOf(corners.points[next] - feet);
  const bool seesEnd = leg.link != nullptr || leg.corridor.size() == progress.corridor.size();
  guidance.toEnd = seesEnd && corners.reachEnd && next + 1 == corners.points.size();
  if (next > 1) passCorner(progress, leg, {corners.entered[next - 1], corners.points[next - 1]});
  if (guidance.toEnd && leg.link != nullptr && norm(toCorner) <= kCell) {
    progress.onLink = {leg.link->id, leg.link->userData, baked.space.toFixed(leg.end),
                       baked.space.toFixed(leg.linkEnd)};
  } else if (guidance.toEnd && leg.link == nullptr && norm(toCorner) <= tolerances.arrival) {
    guidance.arrived = true;
  } else {
    guidance.returning = norm(toMesh) > kMaxStray;
    guidance.toEnd = guidance.toEnd && !guidance.returning;
    guidance.direction = unit(guidance.returning ? toMesh : toCorner);
    guidance.distance = norm(guidance.returning ? toMesh : toCorner);
  }
  return guidance;
}

Steering steeringOf(const Guidance& guidance, const Progress& progress, const NavMesh& mesh) {
  const MeshSpace& space = Access::bakedOf(mesh).space;
  Steering steering{guidance.status, space.upright.undo(atHeight(guidance.direction, 0)),
                    space.worldLength(guidance.distance), guidance.arrived, guidance.planned};
  if (const auto& link = progress.onLink) {
    const FixedPoint& origin = Access::originOf(mesh);
    steering.link = {link->link, link->userData, fromFixed(link->from, origin),
                     fromFixed(link->to, origin)};
  }
  return steering;
}

}  // namespace keel::nav::detail
