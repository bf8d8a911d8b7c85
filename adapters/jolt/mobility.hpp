// How one body gives way to an impulse, with its axis locks.
#pragma once

#include "solver.hpp"

namespace keel::jolt {

/// In world space. All zero for a body that is not dynamic.
struct Mobility {
  JPH::Vec3 inverseMass = JPH::Vec3::sZero();  ///< Along each axis.
  JPH::Mat44 inverseInertia = JPH::Mat44::sZero();
};

inline Mobility mobilityOf(const JPH::Body& body) {
  if (!body.IsDynamic()) return {};
  const JPH::MotionProperties& motion = *body.GetMotionProperties();
  return {motion.LockTranslation(JPH::Vec3::sReplicate(motion.GetInverseMass())),
          body.GetInverseInertia()};
}

}  // namespace keel::jolt
