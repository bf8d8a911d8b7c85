#include "stress/distance.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace keel::stress {
namespace {

float toSegment(Vec3 point, Vec3 from, Vec3 to) {
  const Vec3 along = to - from;
  const float share = from == to ? 0 : dot(point - from, along) / lengthSquared(along);
  return length(point - from - along * std::clamp(share, 0.0F, 1.0F));
}

float toOutline(Vec3 point, std::span<const Vec3> corners, bool closed) {
  float least = closed ? toSegment(point, corners.back(), corners.front()) : kInfinity;
  for (std::size_t at = 1; at < corners.size(); ++at)
    least = std::min(least, toSegment(point, corners[at - 1], corners[at]));
  return least;
}

// Whether the point is over a flat convex face that is wound about `normal`.
bool isOver(Vec3 point, std::span<const Vec3> corners, Vec3 normal) {
  Vec3 from = corners.back();
  return std::ranges::all_of(corners, [&](Vec3 to) {
    const Vec3 start = std::exchange(from, to);
    return dot(cross(to - start, point - start), normal) >= 0;
  });
}

float toPolygon(Vec3 point, std::span<const Vec3> corners) {
  bool inside = false;
  Vec3 from = corners.back();
  for (const Vec3 to : corners) {
    if ((from.y > point.y) != (to.y > point.y) &&
        (cross(to - from, point - from).z > 0) == (to.y > from.y))
      inside = !inside;
    from = to;
  }
  return toOutline(point, corners, true) * (inside ? -1.0F : 1.0F);
}

float toTriangle(Vec3 point, Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 corners[] = {a, b, c};
  const Vec3 normal = normalized(cross(b - a, c - a));
  if (normal != Vec3{} && isOver(point, corners, normal)) return std::abs(dot(point - a, normal));
  return toOutline(point, corners, true);
}

float toTetrahedron(Vec3 point, std::span<const Vec3> corners) {
  float least = kInfinity;
  bool inside = true;
  for (std::size_t apex = 0; apex < 4; ++apex) {
    const auto corner = [&](std::size_t ahead) { return corners[(apex + ahead) % 4]; };
    const Vec3 normal = cross(corner(2) - corner(1), corner(3) - corner(1));
    inside = inside && dot(point - corner(1), normal) * dot(corner(0) - corner(1), normal) > 0;
    least = std::min(least, toTriangle(point, corner(1), corner(2), corner(3)));
  }
  return inside ? -least : least;
}

float toMesh(Vec3 point, const TriangleMesh& mesh) {
  float least = kInfinity;
  for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
    const auto corner = [&](std::size_t which) { return mesh.vertices[mesh.indices[at + which]]; };
    least = std::min(least, toTriangle(point, corner(0), corner(1), corner(2)));
  }
  return least;
}

float toBox(Vec3 point, Vec3 half) {
  const Vec3 past = Vec3{std::abs(point.x), std::abs(point.y), std::abs(point.z)} - half;
  return length({std::max(past.x, 0.0F), std::max(past.y, 0.0F), std::max(past.z, 0.0F)}) +
         std::min(std::max({past.x, past.y, past.z}), 0.0F);
}

float toShape(Vec3 point, const Shape& shape) {
  const Vec3 profile{std::hypot(point.x, point.z), point.y};
  if (const auto* circle = shape.as<Circle>()) return length(point) - circle->radius;
  if (const auto* sphere = shape.as<Sphere>()) return length(point) - sphere->radius;
  if (const auto* box = shape.as<Box>()) return toBox(point, box->halfExtents);
  if (const auto* box = shape.as<Rectangle>())
    return toBox(point, {box->halfExtents.x, box->halfExtents.y, kInfinity});
  if (const auto* pill = shape.as<Capsule>())
    return toSegment(point, {0, -pill->halfHeight}, {0, pill->halfHeight}) - pill->radius;
  if (const auto* drum = shape.as<Cylinder>())
    return toBox(profile, {drum->radius, drum->halfHeight, kInfinity});
  if (const auto* cone = shape.as<Cone>()) {
    const float y = cone->halfHeight;
    return toPolygon(profile, {{Vec3{-cone->radius, -y}, Vec3{cone->radius, -y}, Vec3{0, y}}});
  }
  if (const auto* polygon = shape.as<Polygon>()) return toPolygon(point, polygon->points);
  if (const auto* line = shape.as<Polyline>()) return toOutline(point, line->points, false);
  if (const auto* chain = shape.as<Chain>()) return toOutline(point, chain->points, true);
  if (const auto* hull = shape.as<ConvexHull>()) return toTetrahedron(point, hull->points);
  if (const auto* solid = shape.as<ConvexParts>()) {
    return std::min(toTetrahedron(point, solid->parts[0].points),
                    toTetrahedron(point, solid->parts[1].points));
  }
  return toMesh(point, *shape.as<TriangleMesh>());
}

}  // namespace

std::optional<Distance> Distance::to(Collider collider) {
  const ColliderDesc desc = collider.desc();
  const float size = std::abs(desc.scale.x);
  const bool even = size == std::abs(desc.scale.y) && size == std::abs(desc.scale.z);
  if (!even || size < 0.1F || size > 10) return {};
  if (desc.shape.as<HeightField>() != nullptr || desc.shape.as<TileMap>() != nullptr) return {};
  if (length(collider.body().position()) + length(desc.offset.position) > 200) return {};

  Distance distance;
  distance.shape_ = desc.shape;
  distance.scale_ = desc.scale;

  // A rotation reads back as it was written, which may be only nearly of unit length.
  const auto rigid = [](const Pose& pose) {
    return Pose{pose.position, normalized(pose.rotation)};
  };
  distance.fromWorld_ = inverse(rigid(collider.body().pose()) * rigid(desc.offset));
  return distance;
}

float Distance::operator()(Vec3 point) const {
  const Vec3 local = fromWorld_ * point;
  return std::abs(scale_.x) *
         toShape({local.x / scale_.x, local.y / scale_.y, local.z / scale_.z}, shape_);
}

}  // namespace keel::stress
