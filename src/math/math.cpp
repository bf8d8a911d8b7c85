// The functions of <keel/math.hpp> that need <cmath>, which is too heavy for a public header.
#include "keel/math.hpp"

#include <cmath>

#include "keel/portable_math.hpp"
#include "math/scalar.hpp"

namespace keel {
namespace {

// Computes the length in double precision, where the square of any finite float fits.
double wideLength(Vec3 v) {
  const double x = v.x;
  const double y = v.y;
  const double z = v.z;
  return std::sqrt(x * x + y * y + z * z);
}

float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

Quat scaled(Quat q, float s) { return {q.x * s, q.y * s, q.z * s, q.w * s}; }

}  // namespace

float length(Vec3 v) { return static_cast<float>(wideLength(v)); }

Vec3 normalized(Vec3 v) {
  const double size = wideLength(v);
  if (size == 0) return {};
  return {static_cast<float>(v.x / size), static_cast<float>(v.y / size),
          static_cast<float>(v.z / size)};
}

Vec3 lerp(Vec3 from, Vec3 to, float alpha) {
  return {detail::blend(from.x, to.x, alpha), detail::blend(from.y, to.y, alpha),
          detail::blend(from.z, to.z, alpha)};
}

Quat Quat::fromAxisAngle(Vec3 axis, float radians) {
  if (axis == Vec3{}) return {};
  const Vec3 v = normalized(axis) * portable::sin(radians / 2);
  return {v.x, v.y, v.z, portable::cos(radians / 2)};
}

Quat Quat::fromAngle(float radians) {
  const float sine = portable::sin(radians / 2);
  const float cosine = portable::cos(radians / 2);
  return cosine < 0 ? Quat{0, 0, -sine, -cosine} : Quat{0, 0, sine, cosine};
}

float Quat::angle() const {
  return w < 0 ? 2 * portable::atan2(-z, -w) : 2 * portable::atan2(z, w);
}

Quat normalized(Quat q) {
  constexpr float kRounding = 1e-6F;
  const float squared = dot(q, q);
  if (std::abs(squared - 1) <= kRounding) return q;
  return squared == 0 ? Quat{} : scaled(q, 1 / std::sqrt(squared));
}

Quat slerp(Quat from, Quat to, float alpha) {
  if (alpha == 0 || from == to) return from;
  if (alpha == 1) return to;

  // Below this angle the sines lose their precision, and a chord is as good as the arc.
  constexpr float kNearlyParallel = 0.9995F;
  const float cosine = dot(from, to);
  float fromWeight = 1 - alpha;
  float toWeight = alpha;
  if (std::abs(cosine) < kNearlyParallel) {
    const float arc = portable::acos(std::abs(cosine));
    fromWeight = portable::sin(fromWeight * arc) / portable::sin(arc);
    toWeight = portable::sin(toWeight * arc) / portable::sin(arc);
  }
  const Quat a = scaled(from, fromWeight);
  const Quat b = scaled(to, cosine < 0 ? -toWeight : toWeight);
  const Quat blend = normalized(Quat{a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w});

  // Keep `w >= 0` if both inputs have it, so that blending two 2D rotations gives a valid 2D
  // rotation.
  return from.w >= 0 && to.w >= 0 && blend.w < 0 ? scaled(blend, -1) : blend;
}

Vec3 rotationBetween(Quat from, Quat to) {
  if (from == to) return {};

  // The products are doubles, because a small rotation is the small difference of products near 1.
  const auto product = [](float a, float b) { return static_cast<double>(a) * b; };
  const double x =
      product(to.x, from.w) - product(to.w, from.x) + product(to.z, from.y) - product(to.y, from.z);
  const double y =
      product(to.y, from.w) - product(to.w, from.y) + product(to.x, from.z) - product(to.z, from.x);
  const double z =
      product(to.z, from.w) - product(to.w, from.z) + product(to.y, from.x) - product(to.x, from.y);
  const double w =
      product(to.w, from.w) + product(to.x, from.x) + product(to.y, from.y) + product(to.z, from.z);
  const double sine = std::sqrt(x * x + y * y + z * z);
  if (sine == 0) return {};
  const float half = portable::atan2(static_cast<float>(sine), static_cast<float>(std::abs(w)));
  const double scale = 2 * half / (w < 0 ? -sine : sine);
  return {static_cast<float>(x * scale), static_cast<float>(y * scale),
          static_cast<float>(z * scale)};
}

Pose interpolate(const Pose& from, const Pose& to, float alpha) {
  return {lerp(from.position, to.position, alpha), slerp(from.rotation, to.rotation, alpha)};
}

}  // namespace keel
