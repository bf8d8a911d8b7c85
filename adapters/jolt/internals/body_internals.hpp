// The calls on a body that Jolt 5.5 marks as internal.
#pragma once

#include "jolt/common/convert.hpp"
#include "kit/joints/row_solver.hpp"

namespace keel::jolt {

/// Whether the body is awake and Jolt looked for its contacts in the step that has just ended.
inline bool wasSolved(const JPH::Body& body) {
  return body.IsActive() &&
         body.GetMotionProperties()->GetIslandIndexInternal() != JPH::Body::cInactiveIndex;
}

inline void restartSleepTimer(JPH::Body& body) {
  body.GetMotionProperties()->ResetSleepTestTimer();
}

/// Sets and clears the flag that stops Jolt from reusing the body's cached contacts. Unlike the
/// public call, these do not add the body to a list that Jolt would neither show nor save.
inline void invalidateContactCache(JPH::Body& body) { body.InvalidateContactCacheInternal(); }
inline void validateContactCache(JPH::Body& body) { body.ValidateContactCacheInternal(); }

/// Changes the velocities of a constraint's two bodies, during the velocity solve.
inline void applyImpulse(JPH::Body& a, JPH::Body& b, const kit::PreparedRow& row, float impulse) {
  if (a.IsDynamic()) {
    a.GetMotionProperties()->SubLinearVelocityStep(toJolt(row.linearA) * impulse);
    a.GetMotionProperties()->SubAngularVelocityStep(toJolt(row.angularA) * impulse);
  }
  if (b.IsDynamic()) {
    b.GetMotionProperties()->AddLinearVelocityStep(toJolt(row.linearB) * impulse);
    b.GetMotionProperties()->AddAngularVelocityStep(toJolt(row.angularB) * impulse);
  }
}

/// Moves a constraint's two bodies, during the position solve.
inline void applyPseudoImpulse(JPH::Body& a, JPH::Body& b, const kit::PreparedRow& row,
                               float amount) {
  if (a.IsDynamic()) {
    a.SubPositionStep(toJolt(row.linearA) * amount);
    a.SubRotationStep(toJolt(row.angularA) * amount);
  }
  if (b.IsDynamic()) {
    b.AddPositionStep(toJolt(row.linearB) * amount);
    b.AddRotationStep(toJolt(row.angularB) * amount);
  }
}

}  // namespace keel::jolt
