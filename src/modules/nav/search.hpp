// Detour queries, in mesh space.
//
// Each thread has its own scratch space, which is what makes a mesh safe to share. A span that is
// returned is valid until that thread next calls the same function.
#pragma once

#include <optional>
#include <span>

#include "baked.hpp"

namespace keel::nav::detail {

struct Place {
  dtPolyRef polygon{};
  Vec3 point{};
};

std::optional<Place> locate(const Baked& baked, Vec3 point, float reach);

/// Moves a place a little towards the middle of its polygon, off any edge that it is on.
Place inset(const Baked& baked, const Place& place);

/// Returns the nearest point of a polygon.
Vec3 closestOn(const Baked& baked, dtPolyRef polygon, Vec3 point);

struct Ray {
  std::span<const dtPolyRef> crossed{};  ///< The polygons from the start on.
  float fraction{};                      ///< How far it came: 1, unless it met an edge of the mesh.
};

/// Follows the ground in a straight line, as seen from above.
Ray castRay(const Baked& baked, const Place& start, Vec3 target);

struct Search {
  std::span<const dtPolyRef> corridor{};  ///< The polygons from the start on. Never empty.
  bool gaveUp{};
};

/// Detour's A* search. If the goal is cut off, the corridor ends as near to it as it can.
Search searchCorridor(const Baked& baked, const Place& start, const Place& goal);

struct Corners {
  std::span<const Vec3> points{};        ///< The first point is the start.
  std::span<const dtPolyRef> entered{};  ///< The polygon entered at each point, or 0 at the end.
  bool reachEnd{};
};

/// String pulling: returns up to `maxPoints` points of the shortest line through a corridor that
/// has no links.
Corners cornersOf(const Baked& baked, Vec3 start, Vec3 end, std::span<const dtPolyRef> corridor,
                  std::size_t maxPoints);

struct Slide {
  std::span<const dtPolyRef> crossed{};  ///< The polygons from the start on. Never empty.
  Vec3 point{};
};

/// Moves a short distance towards `target`, sliding along walls.
Slide slide(const Baked& baked, const Place& start, Vec3 target);

/// Returns this thread's query for small searches, set to `baked`.
dtNavMeshQuery& localQuery(const Baked& baked);

}  // namespace keel::nav::detail
