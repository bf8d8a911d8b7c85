// Geometry on the ground plan, which is the XZ plane of a space whose up is +Y.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "keel/math.hpp"
#include "keel/portable_math.hpp"

namespace keel::nav::detail {

struct Vec2 {
  float x{}, z{};

  bool operator==(const Vec2&) const = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.z + b.z}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.z - b.z}; }
constexpr Vec2 operator*(Vec2 v, float s) { return {v.x * s, v.z * s}; }

constexpr Vec2 planOf(Vec3 v) { return {v.x, v.z}; }
constexpr Vec3 atHeight(Vec2 v, float y) { return {v.x, y, v.z}; }

/// The dot product.
constexpr float along(Vec2 a, Vec2 b) { return a.x * b.x + a.z * b.z; }

/// The cross product's Y, which is positive if `b` points to the left of `a`, seen from above.
constexpr float turn(Vec2 a, Vec2 b) { return a.z * b.x - a.x * b.z; }

constexpr Vec2 leftOf(Vec2 v) { return {v.z, -v.x}; }

inline float norm(Vec2 v) { return std::sqrt(along(v, v)); }

/// `v` at unit length. Zero stays zero.
inline Vec2 unit(Vec2 v) {
  const float size = norm(v);
  return size > 0 ? Vec2{v.x / size, v.z / size} : Vec2{};
}

inline Vec2 turnedLeft(Vec2 v, float radians) {
  return v * portable::cos(radians) + leftOf(v) * portable::sin(radians);
}

inline Vec2 closestOnSegment(Vec2 point, Vec2 a, Vec2 b) {
  const Vec2 edge = b - a;
  const float square = along(edge, edge);
  return square > 0 ? a + edge * std::clamp(along(point - a, edge) / square, 0.0F, 1.0F) : a;
}

/// The points for which `beyond` is not positive.
struct HalfPlane {
  float beyond(Vec2 point) const { return along(normal, point) - offset; }

  Vec2 normal{};
  float offset{};
};

/// Cuts off the part of a convex polygon where the linear function `beyond` is positive.
template <class Beyond>
void clip(std::vector<Vec3>& polygon, const Beyond& beyond) {
  const std::size_t count = polygon.size();
  for (std::size_t at = 0; at < count; ++at) {
    const Vec3 a = polygon[at];
    const Vec3 b = polygon[at + 1 < count ? at + 1 : 0];
    const float first = beyond(a);
    const float second = beyond(b);
    if (first <= 0) polygon.push_back(a);
    if (first * second < 0) polygon.push_back(a + (b - a) * (first / (first - second)));
  }
  polygon.erase(polygon.begin(), polygon.begin() + static_cast<std::ptrdiff_t>(count));
}

/// Returns the convex hull, counter-clockwise from above, by Andrew's monotone chain.
inline std::vector<Vec2> hullOf(std::vector<Vec2> points) {
  std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.z); });
  if (points.size() < 3) return points;
  std::vector<Vec2> hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t base = hull.size();
    for (const Vec2 point : points) {
      while (hull.size() >= base + 2 &&
             turn(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0) {
        hull.pop_back();
      }
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

/// A vector as Recast and Detour take it.
using Floats = std::array<float, 3>;

constexpr Floats floats(Vec3 v) { return {v.x, v.y, v.z}; }
constexpr Vec3 toVec3(const float* v) { return {v[0], v[1], v[2]}; }

}  // namespace keel::nav::detail
