#include "gap.hpp"

#include <span>

namespace keel::jolt {
namespace {

double volume(JPH::DVec3Arg a, JPH::DVec3Arg b, JPH::DVec3Arg c) { return a.Dot(b.Cross(c)); }

// The nearest point to the origin of a vertex, an edge, a triangle or a tetrahedron, unless that is
// on its boundary.
std::optional<JPH::DVec3> nearestWithin(std::span<const JPH::DVec3> p) {
  if (p.size() == 1) return p[0];
  const JPH::DVec3 edge = p[1] - p[0];
  if (p.size() == 2) {
    if (edge.Dot(p[0]) >= 0 || edge.Dot(p[1]) <= 0) return std::nullopt;
    return p[0] - edge * (edge.Dot(p[0]) / edge.LengthSq());
  }

  const JPH::DVec3 normal = edge.Cross(p[2] - p[0]);
  if (p.size() == 3) {
    if (volume(normal, p[0], p[1]) <= 0 || volume(normal, p[1], p[2]) <= 0 ||
        volume(normal, p[2], p[0]) <= 0)
      return std::nullopt;
    return normal * (normal.Dot(p[0]) / normal.LengthSq());
  }

  const double whole = normal.Dot(p[3] - p[0]);
  const bool inside = whole * volume(p[1], p[2], p[3]) > 0 &&
                      whole * volume(p[0], p[3], p[2]) > 0 &&
                      whole * volume(p[0], p[1], p[3]) > 0 && whole * volume(p[0], p[2], p[1]) > 0;
  return inside ? std::optional(JPH::DVec3::sZero()) : std::nullopt;
}

}  // namespace

// Whatever is nearer must have the new point as a corner, which leaves at most eight parts to try.
bool Simplex::advance(JPH::DVec3Arg point) {
  const Simplex old = *this;
  for (unsigned kept = 0; kept < 1U << old.count_; ++kept) {
    Simplex part(point);
    for (std::size_t i = 0; i < old.count_; ++i) {
      if ((kept >> i & 1) != 0) part.points_[part.count_++] = old.points_[i];
    }
    const auto nearest = nearestWithin(std::span(part.points_).first(part.count_));
    if (!nearest || nearest->LengthSq() >= nearest_.LengthSq()) continue;
    part.nearest_ = *nearest;
    *this = part;
  }
  return nearest_ != old.nearest_;
}

}  // namespace keel::jolt
