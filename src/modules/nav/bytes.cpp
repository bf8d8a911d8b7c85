#include "bytes.hpp"

namespace keel::nav::detail {

std::uint64_t digestOf(const Shape& shape) {
  Writer out;
  const auto number = [&out](auto value) { out.number(value); };
  const auto point = [&out](Vec3 v) { numbers(out, v.x, v.y, v.z); };
  const auto round = [&out](const auto* solid) {
    if (solid != nullptr) numbers(out, solid->radius, solid->halfHeight);
  };
  number(static_cast<std::uint8_t>(shape.type()));
  round(shape.as<Capsule>());
  round(shape.as<Cylinder>());
  round(shape.as<Cone>());
  if (const auto* sphere = shape.as<Sphere>()) number(sphere->radius);
  if (const auto* box = shape.as<Box>()) point(box->halfExtents);
  if (const auto* hull = shape.as<ConvexHull>()) out.list(hull->points, point);
  if (const auto* solid = shape.as<ConvexParts>())
    out.list(solid->parts, [&](const ConvexHull& part) { out.list(part.points, point); });
  if (const auto* mesh = shape.as<TriangleMesh>()) {
    out.list(mesh->vertices, point);
    out.list(mesh->indices, number);
  }
  if (const auto* field = shape.as<HeightField>()) {
    numbers(out, field->columns, field->rows);
    out.list(field->heights, number);
    point(field->scale);
  }
  return hashOf(out.bytes);
}

}  // namespace keel::nav::detail
