#include "projection.hpp"

#include <cmath>

#include "math/bounds.hpp"

namespace keel {

PanelCamera PanelCamera::flat(Vec3 topLeft, Vec3 bottomRight) {
  const Vec3 middle = (topLeft + bottomRight) / 2;
  const float x = 2 / (bottomRight.x - topLeft.x);
  const float y = 2 / (topLeft.y - bottomRight.y);
  return {{x, 0, 0, 0, 0, y, 0, 0, 0, 0, -1, 0, -middle.x * x, -middle.y * y, 0, 1}};
}

namespace detail::panel {

Projection::Projection(const PanelCamera& camera, Vec3 corner, Vec3 size)
    : corner_(corner), size_(size) {
  const float* entry = camera.worldToClip.data();
  for (Plane* row : {&x_, &y_, &z_, &w_}) {
    *row = {{entry[0], entry[4], entry[8]}, entry[12]};
    ++entry;
  }
}

bool Projection::isUsable() const {
  const Ray ray = rayThrough(center());
  return size_.x > 0 && size_.y > 0 && isFinite(ray.origin) && lengthSquared(ray.direction) > 0;
}

std::optional<Vec3> Projection::pixelOf(Vec3 point) const {
  const float w = w_.at(point);
  const Vec3 pixel = center() + times(Vec3{x_.at(point), -y_.at(point)} / w, size_ / 2);
  return w > 0 && isFinite(pixel) ? std::optional(pixel) : std::nullopt;
}

// The ray is where two planes cross: that of the pixel's column, and that of its row.
Ray Projection::rayThrough(Vec3 pixel) const {
  const auto unit = [](Vec3 normal, float offset) {
    return Plane{normal / length(normal), offset / length(normal)};
  };
  const auto holding = [&](const Plane& row, float value) {
    return unit(row.normal - w_.normal * value, row.offset - w_.offset * value);
  };
  const Plane a = holding(x_, 2 * (pixel.x - center().x) / size_.x);
  const Plane b = holding(y_, 2 * (center().y - pixel.y) / size_.y);
  const Plane c = isPerspective() ? unit(w_.normal, w_.offset) : unit(z_.normal, z_.offset);
  const Vec3 origin = (cross(b.normal, c.normal) * a.offset + cross(c.normal, a.normal) * b.offset +
                       cross(a.normal, b.normal) * c.offset) /
                      -dot(a.normal, cross(b.normal, c.normal));
  const Vec3 direction = normalized(cross(b.normal, a.normal));
  if (isPerspective()) return {origin, dot(direction, w_.normal) < 0 ? -direction : direction};
  return {origin - direction / length(z_.normal), direction};
}

std::optional<Vec3> Projection::pointOn(Vec3 pixel, Vec3 origin, Vec3 normal) const {
  constexpr float kGrazing = 0.01F;
  const Ray ray = rayThrough(pixel);
  const float slope = dot(ray.direction, normal);
  const float distance = dot(origin - ray.origin, normal) / slope;
  if (std::abs(slope) < kGrazing || (isPerspective() && distance <= 0)) return {};
  const Vec3 point = ray.origin + ray.direction * distance;
  return point - normal * dot(point - origin, normal);
}

float Projection::pixelSizeAt(Vec3 point) const {
  return 2 * std::abs(w_.at(point)) / (size_.y * length(y_.normal));
}

}  // namespace detail::panel
}  // namespace keel
