// The handle through which a game reads and edits a joint.
#pragma once

#include <optional>
#include <utility>

#include "keel/detail/handle.hpp"
#include "keel/detail/listening.hpp"
#include "keel/joint_desc.hpp"
#include "keel/result.hpp"
#include "keel/subscription.hpp"

namespace keel {

/// A read-only handle to a joint, as a const world gives. On a stale one, a getter reports it and
/// returns a neutral value.
class JointView : public detail::Handle<JointId> {
 public:
  bool valid() const;

  /// Whether the joint broke under load. It stays true once the joint is gone; removing one is not
  /// breaking it.
  bool broken() const;

  /// Returns the description as authored, with `frames` in place of anchors.
  JointDesc desc() const;

  /// Returns a hinge's angle in radians, a slider's or a wheel's offset, or the length of a
  /// pulley's rope on the side of `bodyA`. For a rope, a spring, a distance joint or a target it is
  /// the distance between the ends, and for other kinds 0.
  float position() const;

  /// Returns the joint's force and torque in the last step. They are zero before its first step and
  /// while it is inactive. Without `Feature::JointReactions`, it reports an error and returns zero.
  JointReaction reaction() const;
};

/// A handle to a joint. A joint is removed with either body, and is inactive while one is disabled.
///
/// On a stale handle, a write fails with `StaleHandle`. A write that is refused changes nothing;
/// one that changes the joint wakes its bodies.
class Joint : public JointView {
 public:
  /// Applies an edited `desc()`, all or nothing. To give anchors again, reset `frames`.
  Result<> update(const JointDesc& desc) const;

  // Each of these is a short form of `update`, and fails with `InvalidState` on another kind.

  /// Sets the limits of a hinge, a slider, a wheel or a distance joint. `std::nullopt` removes
  /// them, or makes a distance joint a rod of its present length.
  Result<> setLimits(std::optional<Limits> limits) const;

  /// Sets the motor of a hinge, a slider or a wheel. `std::nullopt` removes it.
  Result<> setMotor(std::optional<Motor> motor) const;

  /// Sets the motor of a spherical joint. `std::nullopt` removes it.
  Result<> setSphericalMotor(std::optional<SphericalMotor> motor) const;

  /// Sets the angle that a wheel joint is steered to, in radians.
  Result<> setSteering(float angle) const;

  /// Moves a target joint's target to `point`, in world space. With `holdsRotation`, `rotation` is
  /// the one that the body is to have. Omitted: the target keeps its own.
  Result<> setTarget(Vec3 point, std::optional<Quat> rotation = {}) const;

  /// Calls `listener` with this joint's `JointBreak`.
  template <detail::EventOf<detail::Emitter::Joint> Event, class F>
  Subscription on(F&& listener) const {
    return subscribe(detail::makeCallback<Event>(std::forward<F>(listener)));
  }

 private:
  Subscription subscribe(detail::Callback callback) const;
};

}  // namespace keel
