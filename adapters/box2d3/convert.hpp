// Conversions between Keel's values, Box2D 3's, and those of the kit's plane geometry.
#pragma once

#include <box2d/box2d.h>

#include "keel/math.hpp"
#include "kit/planar/angles.hpp"
#include "kit/planar/vec2.hpp"

namespace keel::box2d3 {

inline b2Vec2 toB2(Vec3 v) { return {v.x, v.y}; }
inline b2Vec2 toB2(planar::Vec2 v) { return toB2(planar::toVec3(v)); }
inline Vec3 toVec3(b2Vec2 v) { return {v.x, v.y, 0}; }

inline planar::Frame toFrame(b2Transform at) { return {{at.p.x, at.p.y}, at.q.c, at.q.s}; }

/// Converts without going through an angle, because Box2D's own sine and cosine are rough.
inline b2Transform toTransform(const Pose& pose) {
  const planar::Frame frame = planar::toFrame(pose);
  return {toB2(pose.position), {static_cast<float>(frame.cos), static_cast<float>(frame.sin)}};
}

inline Pose toPose(b2Transform at) { return {toVec3(at.p), planar::toQuat(at.q.c, at.q.s)}; }

}  // namespace keel::box2d3
