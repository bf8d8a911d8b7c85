// Routes: corridors of polygons and links, in mesh space.
#pragma once

#include <span>
#include <vector>

#include "search.hpp"

namespace keel::nav::detail {

struct Route {
  /// The polygons and links from the start on. It begins and ends with a polygon, and is valid
  /// until this thread next finds a route.
  std::span<const dtPolyRef> corridor{};
  Vec3 end{};
  bool complete{}, gaveUp{};
};

Route findRoute(const Baked& baked, const Place& start, const Place& goal);

/// The part of a corridor that is walked before its first link.
struct Leg {
  std::span<const dtPolyRef> corridor{};
  Vec3 end{};              ///< The near end of the link, or else the end of the route.
  const MarkData* link{};  ///< Null if the corridor has none.
  Vec3 linkEnd{};
};

Leg firstLegOf(const Baked& baked, std::span<const dtPolyRef> corridor, Vec3 end);

/// Takes the needless bends out of a corridor that has no links. It keeps its first polygon and its
/// last, and comes to cost no more.
void straighten(const Baked& baked, Vec3 start, Vec3 end, std::vector<dtPolyRef>& corridor);

}  // namespace keel::nav::detail
