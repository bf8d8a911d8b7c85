// Conversions between Keel's values, Box2D's, and those of the kit's plane geometry.
#pragma once

#include <box2d/box2d.h>

#include "keel/math.hpp"
#include "keel/portable_math.hpp"
#include "kit/planar/angles.hpp"
#include "kit/planar/vec2.hpp"

namespace keel::box2d {

using planar::kTurn;

inline b2Vec2 toB2(Vec3 v) { return {v.x, v.y}; }
inline b2Vec2 toB2(planar::Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }
inline Vec3 toVec3(b2Vec2 v) { return {v.x, v.y, 0}; }
inline planar::Vec2 toVec2(b2Vec2 v) { return {v.x, v.y}; }

/// Unlike `b2Rot`'s constructor, this gives the same bits whichever way Box2D's headers are set up.
inline b2Rot rotationOf(float angle) {
  b2Rot rotation;
  rotation.s = portable::sin(angle);
  rotation.c = portable::cos(angle);
  return rotation;
}

inline planar::Frame toFrame(const b2Transform& transform) {
  return {toVec2(transform.p), transform.q.c, transform.q.s};
}

inline b2Transform toTransform(const planar::Frame& frame) {
  b2Transform transform;
  transform.p = toB2(frame.origin);
  transform.q.c = static_cast<float>(frame.cos);
  transform.q.s = static_cast<float>(frame.sin);
  return transform;
}

inline Pose toPose(const b2Transform& transform) {
  return {toVec3(transform.p), planar::toQuat(transform.q.c, transform.q.s)};
}

}  // namespace keel::box2d
