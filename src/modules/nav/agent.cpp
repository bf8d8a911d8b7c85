// An agent's corridor always leads from its polygon to the end of its path, or is empty.
#include "keel/nav/agent.hpp"

#include <algorithm>
#include <cmath>

#include "checks.hpp"
#include "search.hpp"

namespace keel::nav {
namespace {

using detail::Access;
using detail::kCell;

// How many polygons of the corridor are examined in one tick.
constexpr std::size_t kLookAhead = 64;

Vec3 horizontal(Vec3 v) { return {v.x, 0, v.z}; }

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

}  // namespace

Result<> Agent::setGoal(const NavMesh& mesh, Vec3 goal) {
  detail::Checks check("setGoal");
  if (!check.point("goal", goal)) return check.error();
  goal_ = detail::toFixed(goal, Access::originOf(mesh));
  corridor_.clear();
  return {};
}

void Agent::clearGoal() {
  goal_.reset();
  corridor_.clear();
}

// Updates the agent's place on the mesh. Sliding from the last place keeps the agent on its own
// floor, and on its own side of a wall.
void Agent::follow(const detail::Baked& baked, Vec3 feet, float reach) {
  const detail::Walker& walker = baked.walker();
  if (polygon_.bake == baked.id && length(feet - place_) <= 2 * walker.height) {
    const detail::Slide slide =
        detail::slide(baked, {static_cast<dtPolyRef>(polygon_.index), place_}, feet);
    moveStart(corridor_, slide.crossed);
    polygon_.index = slide.crossed.back();
    place_ = slide.point;

    // A character can stand off the mesh, against a wall or on the very edge of a ledge.
    const Vec3 gap = feet - place_;
    if (length(horizontal(gap)) <= walker.radius + 2 * kCell &&
        std::abs(gap.y) <= walker.height / 2 && length(gap) <= reach) {
      return;
    }
  }
  const std::optional<detail::Place> place = detail::locate(baked, feet, reach);
  const PolygonId polygon = place ? PolygonId{baked.id, place->polygon} : PolygonId{};
  if (polygon != polygon_) corridor_.clear();
  polygon_ = polygon;
  place_ = place ? place->point : Vec3{};
}

bool Agent::plan(const detail::Baked& baked, float reach) {
  if (!goal_ || !polygon_) return false;
  const auto goal = detail::locate(baked, baked.space.fromFixed(*goal_), reach);
  if (!goal) return false;
  const detail::Route route =
      detail::findRoute(baked, {static_cast<dtPolyRef>(polygon_.index), place_}, *goal);
  corridor_.assign(route.corridor.rbegin(), route.corridor.rend());
  end_ = route.end;
  complete_ = route.complete;
  return true;
}

Result<Steering> Agent::steer(const NavMesh& mesh, Vec3 position, const SteerOptions& options) {
  detail::Checks check("steer");
  if (!check.point("position", position) || !check.number("reach", options.reach, 0, kInfinity) ||
      !check.number("arrivalDistance", options.arrivalDistance, 0)) {
    return check.error();
  }
  const detail::Baked& baked = Access::bakedOf(mesh);
  const Vec3 feet = baked.space.fromFixed(detail::toFixed(position, Access::originOf(mesh)));
  const float reach = baked.reachOf(options.reach);
  follow(baked, feet, reach);
  Steering steering{.planned = corridor_.empty() && plan(baked, reach)};
  if (corridor_.empty()) return steering;
  steering.status = complete_ ? PathStatus::Complete : PathStatus::Partial;

  std::array<dtPolyRef, kLookAhead> ahead{};
  const std::size_t count = std::min(corridor_.size(), kLookAhead);
  for (std::size_t at = 0; at < count; ++at) {
    ahead[at] = static_cast<dtPolyRef>(corridor_[corridor_.size() - 1 - at]);
  }
  const detail::Corners corners = detail::cornersOf(baked, place_, end_, {ahead.data(), count}, 8);
  if (corners.points.empty()) return steering;

  // A corner is known only to a cell, so the character may be unable to come any nearer to it.
  const std::size_t last = corners.points.size() - 1;
  std::size_t next = std::min<std::size_t>(1, last);
  while (next < last && length(horizontal(corners.points[next] - feet)) <= kCell) ++next;

  const Vec3 toCorner = horizontal(corners.points[next] - feet);
  const float arrivalRadius =
      options.arrivalDistance ? baked.space.length(*options.arrivalDistance) : kCell;
  steering.arrived = next == last && corners.reachEnd && count == corridor_.size() &&
                     length(toCorner) <= arrivalRadius;
  if (steering.arrived) return steering;
  steering.direction = normalized(toCorner);
  steering.distance = static_cast<float>(length(toCorner) / baked.space.scale);
  return steering;
}

}  // namespace keel::nav
