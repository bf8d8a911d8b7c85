#include "retake/manifold.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace keel::detail {
namespace {

constexpr float kSamePlace = 1e-4F;  // metres

// Cuts off what is behind the plane, by Sutherland and Hodgman's method.
Manifold clipped(const Manifold& outline, Vec3 point, Vec3 inward) {
  Manifold kept;
  const auto keep = [&kept](Vec3 position) {
    if (kept.count < kept.points.size()) kept.points[kept.count++] = {position, 0};
  };
  for (std::size_t at = 0; at < outline.count; ++at) {
    const Vec3 from = outline.points[at].position;
    const Vec3 to = outline.points[(at + 1) % outline.count].position;
    const float before = dot(from - point, inward);
    const float after = dot(to - point, inward);
    if (before >= 0) keep(from);
    const bool isEdge = outline.count > 2 || at == 0;  // a segment has only one
    if (isEdge && (before < 0) != (after < 0))
      keep(from + (to - from) * (before / (before - after)));
  }
  return kept;
}

// Cuts the outline to what lies over a segment, and returns the normal of a plane through that.
Vec3 clipToSegment(Manifold& outline, Vec3 from, Vec3 to, Vec3 normal) {
  constexpr float kMostSkew = 0.02F;
  const Vec3 along = normalized(to - from);
  const Vec3 other = normalized(outline.points[1].position - outline.points[0].position);
  if (std::abs(dot(cross(along, other), normal)) > kMostSkew) return {};
  outline = clipped(clipped(outline, from, along), to, -along);
  return normalized(normal - along * dot(normal, along));
}

// Cuts the outline to what lies over a polygon, and returns that polygon's normal.
Vec3 clipToPolygon(Manifold& outline, std::span<const Vec3> corners, Vec3 normal) {
  Vec3 area;
  for (std::size_t at = 2; at < corners.size(); ++at)
    area += cross(corners[at - 1] - corners[0], corners[at] - corners[0]);
  const Vec3 axis = dot(area, normal) < 0 ? -normal : normal;
  for (std::size_t at = 0; at < corners.size(); ++at) {
    const Vec3 edge = corners[(at + 1) % corners.size()] - corners[at];
    outline = clipped(outline, corners[at], cross(axis, edge));
  }
  return normalized(area);
}

}  // namespace

Patch::Patch(Vec3 normal, Dimension dimension) : directions_(dimension == Dimension::Two ? 2 : 8) {
  // They are askew, so that an edge along an axis gives its ends and not some point between.
  const Vec3 first = acrossOf(normal) + cross(normal, acrossOf(normal)) * 0.3F;
  const Vec3 second = cross(normal, first);
  outwards_ = {first,          -first,         second,         -second,
               first + second, first - second, second - first, -first - second};
}

void Patch::add(Manifold::Point point) {
  if (std::exchange(empty_, false)) kept_.fill(point);
  for (std::size_t at = 0; at < directions_; ++at) {
    if (dot(point.position - kept_[at].position, outwards_[at]) > 0) kept_[at] = point;
  }
  if (point.gap < kept_.back().gap - kSamePlace) kept_.back() = point;
}

Manifold Patch::points() const {
  Manifold distinct;
  if (empty_) return distinct;
  const auto keep = [&distinct](const Manifold::Point& point) {
    const auto isSame = [&point](const Manifold::Point& other) {
      return lengthSquared(other.position - point.position) < kSamePlace * kSamePlace;
    };
    if (std::ranges::none_of(distinct, isSame)) distinct.points[distinct.count++] = point;
  };
  for (const Manifold::Point& point : std::span(kept_).first(directions_)) keep(point);
  if (kept_.back().gap <
      std::ranges::min_element(distinct, {}, &Manifold::Point::gap)->gap - kSamePlace)
    keep(kept_.back());
  return distinct;
}

Manifold sharedBy(const Facet& own, const Facet& other, Vec3 normal) {
  constexpr float kLeastFacing = 0.9F;
  if (own.count < 2 || other.count < 2) return {};
  const bool ownClips = own.count > 2 && other.count == 2;
  const Facet& window = ownClips ? own : other;
  const Facet& subject = ownClips ? other : own;
  Manifold shared{.count = subject.count};
  for (std::size_t at = 0; at < subject.count; ++at)
    shared.points[at].position = subject.corners[at];

  const Vec3 plane =
      window.count == 2
          ? clipToSegment(shared, window.corners[0], window.corners[1], normal)
          : clipToPolygon(shared, std::span(window.corners).first(window.count), normal);
  const float facing = dot(plane, normal);
  if (std::abs(facing) < kLeastFacing) return {};
  for (auto& [position, gap] : std::span(shared.points).first(shared.count)) {
    const float height = dot(position - window.corners[0], plane) / facing;
    gap = (ownClips ? -height : height) - own.radius - other.radius;
    position -= normal * (own.radius + (ownClips ? height : 0));
  }
  return shared;
}

}  // namespace keel::detail
