// Which axes a body may move on.
#pragma once

#include "core/state.hpp"
#include "math/units.hpp"
#include "schema/tables/edits.hpp"

namespace keel::detail {

// `translationLocks` and `rotationLocks` return the locks that have an effect: those of a dynamic
// body, on the axes that its world has.

inline AxisLocks translationLocks(const BodySettings& settings, Dimension dimension) {
  if (settings.type != BodyType::Dynamic) return {};
  return locksIn(dimension, VectorForm::Linear, settings.lockTranslation);
}

inline AxisLocks rotationLocks(const BodySettings& settings, Dimension dimension) {
  if (settings.type != BodyType::Dynamic) return {};
  return locksIn(dimension, VectorForm::Angular, settings.lockRotation);
}

inline Vec3 unlockedPart(Vec3 v, AxisLocks locks) {
  return {locks.x ? 0 : v.x, locks.y ? 0 : v.y, locks.z ? 0 : v.z};
}

// `freeLinear` and `freeAngular` return the part of a velocity or a push that the body can follow.

inline Vec3 freeLinear(Vec3 v, const BodySettings& settings, Dimension dimension) {
  return unlockedPart(flatLinear(v, dimension), translationLocks(settings, dimension));
}

inline Vec3 freeAngular(Vec3 v, const BodySettings& settings, Dimension dimension) {
  return unlockedPart(flatAngular(v, dimension), rotationLocks(settings, dimension));
}

inline bool takesVelocity(BodyType type) {
  return type == BodyType::Dynamic || type == BodyType::KinematicVelocity;
}

}  // namespace keel::detail
