// Where a joint stands between two bodies in flight, and how far that is from holding.
#pragma once

#include <algorithm>
#include <optional>

#include "core/world.hpp"
#include "keel/detail/joint_rows.hpp"
#include "retake/flight.hpp"
#include "support/dense_set.hpp"

namespace keel::detail {

/// The reach of a body with no collider, which has the inertia of a ball 1 m across.
inline constexpr float kReachOfNothing = 0.5F;

/// What a joint has done in the step so far, if the solver's own reaction does not say.
struct JointLoad {
  JointId id{};
  JointReaction impulse{};
  float seconds{};                          ///< How much of the step `impulse` covers.
  std::optional<JointReaction> breaking{};  ///< The load that broke the joint.
  float strainSeconds{};

  /// For a hinge that counts turns: the angle from which its last spin would have brought it to
  /// where it is. The count goes by that spin.
  std::optional<float> angleBefore{};

  std::optional<float> slip{};  ///< A gear's slip so far, once the core has stepped it.
};

using JointLoads = DenseSet<JointLoad>;

inline JointReaction operator+(const JointReaction& a, const JointReaction& b) {
  return {a.force + b.force, a.torque + b.torque};
}

inline JointReaction operator*(const JointReaction& reaction, float factor) {
  return {reaction.force * factor, reaction.torque * factor};
}

/// Returns an impulse as a multiple of the most that the joint can pass on in a step.
float overloadOf(const World& world, const JointSpec& spec, const JointReaction& impulse);

/// The world is a `Flight{}`.
jacobian::JointPose poseBetween(const SolverJoint& joint, const Flight& a, const Flight& b);

/// Returns the angle near which `rowsOf` must take the joint's, as the step begins.
float nearAngleOf(const JointRecord& joint);

/// Returns the part of `v` that is at right angles to the unit vector `axis`.
inline Vec3 partAcross(Vec3 v, Vec3 axis) { return v - axis * dot(v, axis); }

/// Returns the angle from `from` to `to`, as they are seen along the unit vector `axis`.
float angleAbout(Vec3 axis, Vec3 from, Vec3 to);

/// Returns how fast a hinge turns.
float spinAbout(const jacobian::JointPose& pose, const Flight& a, const Flight& b);

/// Returns the greatest error of any row, as a multiple of what would go unseen between bodies of
/// this reach.
float strainOf(const SolverJoint& joint, const jacobian::Rows& rows, float reach);

/// Returns the gap that would go unseen in a joint, in metres.
inline float unseenGap(float reach) { return std::clamp(0.03F * reach, 0.0003F, 0.01F); }

/// Returns the least moment with which a body resists being swung by an arm, in world space.
float swingMomentOf(const MassProperties& mass, Quat rotation, Vec3 arm, Dimension dimension);

}  // namespace keel::detail
