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

struct Route {
  std::span<const dtPolyRef> corridor{};  ///< The polygons from the start on. Never empty.
  Vec3 end{};
  bool complete{}, gaveUp{};
};

Route findRoute(const Baked& baked, const Place& start, const Place& goal);

struct Corners {
  std::span<const Vec3> points{};  ///< The first point is the start.
  bool reachEnd{};
};

/// String pulling: returns up to `maxPoints` points of the shortest line through the corridor.
Corners cornersOf(const Baked& baked, Vec3 start, Vec3 end, std::span<const dtPolyRef> corridor,
                  std::size_t maxPoints);

struct Slide {
  std::span<const dtPolyRef> crossed{};  ///< The polygons from the start on. Never empty.
  Vec3 point{};
};

/// Moves a short distance towards `target`, sliding along walls.
Slide slide(const Baked& baked, const Place& start, Vec3 target);

}  // namespace keel::nav::detail
