#include "programs/sandbox/camera.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>

#include "math/bounds.hpp"
#include "math/up.hpp"
#include "programs/sandbox/controls.hpp"
#include "programs/sandbox/renderer.hpp"

namespace keel::sandbox {
namespace {

constexpr float kTanHalfView = 0.36F;

using detail::Bounds;

}  // namespace

void Camera::fit(PhysicsWorld& world) {
  Bounds all;
  Bounds moving;
  debugDraw(world, [&](const DebugLine& line) {
    const bool moves = line.body && world.body(line.body).type() != BodyType::Static;
    for (const Vec3 end : {line.from, line.to}) {
      all = merged(all, end);
      if (moves) moving = merged(moving, end);
    }
  });
  const float meter = world.fromSiLength(1);
  if (all.empty()) all = {Vec3{-5, -5} * meter, Vec3{5, 5} * meter};
  const bool isVast =
      !moving.empty() && length(all.halfExtents()) > 4 * length(moving.halfExtents()) + 25 * meter;
  const Bounds& framed = isVast ? moving : all;
  const Vec3 half =
      isVast ? framed.halfExtents() * 1.5F + Vec3{3, 3} * meter : framed.halfExtents();

  planar_ = world.options().dimension == Dimension::Two;
  const Vec3 up = seenUp(world);
  upright_ = detail::turnFromY(up);
  const Vec3 seen = detail::absolute(inverse(upright_) * half);
  target_ = framed.center();
  halfHeight_ = planar_ ? 1.1F * std::max(seen.y, seen.x / aspect_)
                        : std::max(std::max(0.8F, 1.08F / aspect_) * length(half), 1.3F * seen.y);

  // In a wide level, most of the volume above the floor is empty.
  if (!planar_ && 2 * seen.y < std::max(seen.x, seen.z)) target_ -= up * (seen.y / 2);
  yaw_ = planar_ ? 0 : -0.45F;
  pitch_ = planar_ ? 0 : -0.42F;
}

void Camera::follow(Vec3 target, float halfHeight) {
  target_ = target;
  halfHeight_ = halfHeight;
  yaw_ = 0;
}

Quat Camera::turn() const {
  return upright_ * Quat::fromAxisAngle({0, 1, 0}, yaw_) * Quat::fromAxisAngle({1, 0, 0}, pitch_);
}
Vec3 Camera::eye() const {
  return target_ + turn() * Vec3{0, 0, planar_ ? 0 : halfHeight_ / kTanHalfView};
}

void Camera::orbit(Vec3 drag) {
  if (planar_) return pan(drag);
  yaw_ -= 2 * drag.x;
  pitch_ = std::clamp(pitch_ + 2 * drag.y, -1.5F, 1.5F);
}

void Camera::pan(Vec3 drag) { target_ -= turn() * drag * halfHeight_; }

void Camera::zoom(float notches, Vec3 about) {
  const float wanted = std::clamp(halfHeight_ * std::pow(0.88F, notches), 1e-4F, 1e9F);
  if (planar_) target_ += upright_ * about * (halfHeight_ - wanted);
  halfHeight_ = wanted;
}

PanelCamera Camera::load() const {
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  if (planar_) {
    glOrtho(-halfHeight_ * aspect_, halfHeight_ * aspect_, -halfHeight_, halfHeight_, -1, 1);
  } else {
    const float nearest = halfHeight_ / 20;
    const float top = nearest * kTanHalfView;
    glFrustum(-top * aspect_, top * aspect_, -top, top, nearest, 400 * halfHeight_);
  }
  const Pose fromWorld = inverse(Pose{eye(), turn()});
  PanelCamera camera;
  glPushMatrix();
  transformBy(fromWorld);
  glGetFloatv(GL_PROJECTION_MATRIX, camera.worldToClip.data());
  glPopMatrix();
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  transformBy(fromWorld);
  return camera;
}

std::optional<Aabb> Camera::view() const {
  const Vec3 half = detail::absolute(upright_ * Vec3{halfHeight_ * aspect_, halfHeight_});
  return planar_ ? std::optional(Aabb{target_ - half, target_ + half}) : std::nullopt;
}

}  // namespace keel::sandbox
