// Conversions between Keel's values, the kit's and Jolt's. Both are right-handed and in SI units,
// so no bit changes.
#pragma once

#include <cstdint>

#include "jolt/common/solver.hpp"
#include "keel/ids.hpp"
#include "kit/spatial/inverse_mass.hpp"

namespace keel::jolt {

inline JPH::Vec3 toJolt(Vec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat toJolt(Quat q) { return {q.x, q.y, q.z, q.w}; }
inline Vec3 toKeel(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline Quat toKeel(JPH::QuatArg q) { return {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}; }
inline JPH::Vec3 toJolt(kit::Vec3f v) { return {v.x, v.y, v.z}; }
inline kit::Vec3f toKit(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline kit::Vec3f toKit(Vec3 v) { return kit::vectorCast<kit::Vec3f>(v); }

inline kit::InverseMass inverseMassOf(const JPH::Body& body) {
  if (!body.IsDynamic()) return {};
  const JPH::MotionProperties& motion = *body.GetMotionProperties();
  const JPH::Mat44 inertia = body.GetInverseInertia();
  return {toKit(motion.LockTranslation(JPH::Vec3::sReplicate(motion.GetInverseMass()))),
          {toKit(inertia.GetAxisX()), toKit(inertia.GetAxisY()), toKit(inertia.GetAxisZ())}};
}

/// Jolt solves contacts in an order that depends on every bit of the bodies' ids, so those must
/// follow from the core's and not from what Jolt has seen before.
inline JPH::BodyID toJolt(BodyId id) {
  return JPH::BodyID(slotOf(id), static_cast<std::uint8_t>(serialOf(id)));
}

}  // namespace keel::jolt
