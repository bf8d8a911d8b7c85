// Conversions between Keel's values, Box2D 3's, and those of the kit's plane geometry.
//
// Box2D scales its tolerances by one length unit for the whole process, which a host may have set.
// So the adapter gives it lengths in that unit, and so too whatever is a length times a mass or a
// rate: a velocity, a force or an impulse. A torque and an inertia hold a length twice.
#pragma once

#include <box2d/box2d.h>

#include "keel/math.hpp"
#include "kit/planar/angles.hpp"
#include "kit/planar/vec2.hpp"

namespace keel::box2d3 {

inline float fromMetres(float length) { return length * b2GetLengthUnitsPerMeter(); }
inline float toMetres(float length) { return length / b2GetLengthUnitsPerMeter(); }
inline float fromSquareMetres(float area) { return fromMetres(fromMetres(area)); }
inline float toSquareMetres(float area) { return toMetres(toMetres(area)); }

inline b2Vec2 toB2(Vec3 v) { return b2GetLengthUnitsPerMeter() * b2Vec2{v.x, v.y}; }
inline b2Vec2 toB2(planar::Vec2 v) { return toB2(planar::toVec3(v)); }
inline Vec3 toVec3(b2Vec2 v) { return Vec3{v.x, v.y, 0} / b2GetLengthUnitsPerMeter(); }

inline b2Vec2 toB2Direction(planar::Vec2 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y)};
}
inline Vec3 toDirection(b2Vec2 v) { return {v.x, v.y, 0}; }

inline planar::Frame toFrame(b2Transform at) {
  return {planar::toVec2(toVec3(at.p)), at.q.c, at.q.s};
}

/// Converts without going through an angle, because Box2D's own sine and cosine are rough.
inline b2Transform toTransform(const Pose& pose) {
  const planar::Frame frame = planar::toFrame(pose);
  return {toB2(pose.position), {static_cast<float>(frame.cos), static_cast<float>(frame.sin)}};
}

inline Pose toPose(b2Transform at) { return {toVec3(at.p), planar::toQuat(at.q.c, at.q.s)}; }

}  // namespace keel::box2d3
