// What turns the game's values into the solver's: the units, and in 2D the plane.
#pragma once

#include "keel/limits.hpp"
#include "keel/math.hpp"
#include "keel/options.hpp"

namespace keel::detail {

/// Multiply a quantity by its factor to get SI, and divide to come back.
struct SiFactors {
  SiFactors() = default;
  SiFactors(Units units, Dimension dimension)
      : length(units.metersPerLength),
        mass(units.kilogramsPerMass),
        force(mass * length),
        torque(force * length),
        density(mass / (length * length) / (dimension == Dimension::Two ? 1 : length)) {}

  float length{1};  ///< For length, speed and acceleration.
  float mass{1};    ///< For mass, stiffness and drag.
  float force{1};   ///< For force and impulse.
  float torque{1};  ///< For torque, angular impulse and inertia.
  float density{1};
};

/// The factors to SI of a joint's axis, which differ between one that moves and one that turns.
struct AxisMeasure {
  float most{};  ///< The greatest limit, in SI units.
  float position{1}, gain{1}, effort{1};
};

inline AxisMeasure linearMeasure(const SiFactors& si) {
  return {limits::kMaxSize, si.length, si.mass, si.force};
}
inline AxisMeasure angularMeasure(const SiFactors& si) { return {kPi, 1, si.torque, si.torque}; }

// Each `flat` function removes, in 2D, the rounding noise that a Checker forgave.

constexpr Vec3 flatLinear(Vec3 v, Dimension dimension) {
  return dimension == Dimension::Two ? Vec3{v.x, v.y, 0} : v;
}

constexpr Vec3 flatAngular(Vec3 v, Dimension dimension) {
  return dimension == Dimension::Two ? Vec3{0, 0, v.z} : v;
}

constexpr Quat flatRotation(Quat q, Dimension dimension) {
  if (dimension != Dimension::Two) return q;
  return q.w < 0 ? Quat{0, 0, -q.z, -q.w} : Quat{0, 0, q.z, q.w};
}

constexpr Pose flatPose(const Pose& pose, Dimension dimension) {
  return {flatLinear(pose.position, dimension), flatRotation(pose.rotation, dimension)};
}

/// Converts an authored pose to the solver's form: in SI units, with a unit rotation.
inline Pose toSolverPose(const Pose& authored, Dimension dimension, const SiFactors& si) {
  const Pose flat = flatPose(authored, dimension);
  return {flat.position * si.length, normalized(flat.rotation)};
}

}  // namespace keel::detail
