// The handle through which a game reads and drives a body.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "keel/body_desc.hpp"
#include "keel/detail/handle.hpp"
#include "keel/detail/listening.hpp"
#include "keel/ids.hpp"
#include "keel/math.hpp"
#include "keel/result.hpp"
#include "keel/subscription.hpp"

namespace keel {

/// How a body lies in a `WaterField`. It is blank for one that is dry.
struct Immersion {
  FieldId water{};
  float depth{};     ///< How far its lowest point is below the surface. Infinite if there is none.
  float fraction{};  ///< How much of its solid colliders' volume is in the water, from 0 to 1.
  Vec3 center{};     ///< The centre of that part, where the lift acts.

  bool operator==(const Immersion&) const = default;
};

/// Whether a write wakes the body that it changes. Other sleepers that it disturbs wake either way.
enum class Wake { Yes, No };

struct ControlModeOptions {
  /// Two poses of an animation, `dt` apart, whose motion the body takes on. Give both or neither,
  /// and only when the new type is `Dynamic` or `KinematicVelocity`.
  std::optional<Pose> previousTarget{}, currentTarget{};
  /// The time between the poses, in seconds. Omitted: the last step's, if there was one.
  std::optional<float> dt{};
  Wake wake{};
};

/// A read-only handle to a body, as a const world gives. Vectors are in world space and in the
/// world's units, and angular velocities in radians per second.
///
/// On a stale handle, a getter reports it and returns a neutral value. A restore or `dispose` ends
/// every span and string view that a getter gave.
class RigidBodyView : public detail::Handle<BodyId> {
 public:
  bool valid() const;

  /// Returns the description as authored, with the present pose, velocities, sleep state and
  /// colliders.
  BodyDesc desc() const;

  /// The name is valid until the body is renamed or removed.
  std::string_view name() const;
  BodyType type() const;
  std::uint64_t userData() const;
  bool enabled() const;

  Pose pose() const;
  Vec3 position() const;
  Quat rotation() const;

  /// Returns a pose between those before (0) and after (1) the last step, for drawing. `alpha` is
  /// clamped to that range. A teleport resets it.
  Pose interpolatedPose(float alpha) const;

  /// Returns the velocity of the centre of mass, or of a kinematic body's origin. Pending impulses
  /// are not in it yet.
  Vec3 linearVelocity() const;
  Vec3 angularVelocity() const;
  float angularVelocityZ() const { return angularVelocity().z; }
  Vec3 velocityAtPoint(Vec3 point) const;

  /// Returns the authored or derived mass, whatever the body's type; 0 if there is nothing to
  /// derive it from.
  float mass() const;

  /// The inverse mass is 0 unless the body is dynamic.
  float inverseMass() const;

  /// Returns the inertia tensor about the centre of mass, in the body's frame.
  Mat3 inertia() const;

  /// Returns the centre of mass in world space.
  Vec3 centerOfMass() const;

  /// Only dynamic bodies sleep.
  bool sleeping() const;

  /// How the body lies in water now. Where it is in several, this is the one that holds most of it.
  Immersion immersion() const;

  /// Returns the colliders in creation order. Valid until the body gains or loses a collider.
  std::span<const ColliderId> colliders() const;

  /// Returns the joints in creation order. Valid until the body gains or loses a joint.
  std::span<const JointId> joints() const;

  /// The bodies that this one ignores, in creation order. Valid until that set changes.
  std::span<const BodyId> ignoredBodies() const;
};

/// A handle to a body, which can change it as well as read it.
///
/// On a stale handle a write fails with `StaleHandle`. A value that is not finite, is past
/// `keel::limits` or leaves a 2D world's plane fails with `InvalidArgument`. A write that is
/// refused changes nothing, and so does writing back what a getter returned.
class RigidBody : public RigidBodyView {
 public:
  /// Applies an edited `desc()`, all or nothing, apart from `colliders`, which is ignored. A
  /// changed pose is a teleport, and a changed `sleeping` takes effect at once.
  Result<> update(const BodyDesc& desc) const;

  /// Works as `update` does, and applies `colliders` too, all or nothing. They are matched with the
  /// body's by order, and those that are matched keep their ids.
  Result<> updateWithColliders(const BodyDesc& desc) const;

  /// @name Commands
  /// Commands are buffered until the next step, and calls made before then add up. A force or
  /// torque lasts that one step. A push wakes its body unless it is zero, and does nothing to one
  /// that is disabled or not dynamic. A push at a point is split into a linear and an angular part
  /// at the call, so a teleport afterwards does not change the spin.
  /// @{

  Result<> applyForce(Vec3 force) const;
  Result<> applyForceAtPoint(Vec3 force, Vec3 point) const;
  Result<> applyImpulse(Vec3 impulse) const;
  Result<> applyImpulseAtPoint(Vec3 impulse, Vec3 point) const;
  Result<> applyTorque(Vec3 torque) const;
  Result<> applyAngularImpulse(Vec3 impulse) const;
  Result<> applyTorqueZ(float torque) const { return applyTorque({0, 0, torque}); }
  Result<> applyAngularImpulseZ(float impulse) const {
    return applyAngularImpulse({0, 0, impulse});
  }

  /// The body ends the next step on `target`, however far that is, and pushes what it meets. The
  /// last target before the step wins, and the body stops when no new one comes. Fails with
  /// `InvalidState` unless the body is `KinematicPosition`.
  Result<> setKinematicTarget(Pose target) const;

  /// Among `wake`, `sleep` and a waking write, the last one before the step wins. A body that is
  /// put to sleep loses its velocity. `sleep` fails with `InvalidState` on a body that cannot
  /// sleep, and with `Unsupported` without `Feature::Sleep`.
  Result<> wake() const;
  Result<> sleep() const;

  /// @}

  /// @name Tuning
  /// Tuning values read back at once, and reach the solver at the top of the next step, before
  /// forces.
  /// @{

  /// `std::nullopt` derives the mass from the colliders again.
  Result<> setMass(std::optional<float> mass, Wake wake = {}) const;
  Result<> setLinearDamping(float damping) const;
  Result<> setAngularDamping(float damping) const;
  Result<> setGravityScale(float scale, Wake wake = {}) const;
  Result<> setCcd(CcdMode mode) const;

  /// @}

  /// @name Immediate writes
  /// Getters and queries see these writes without a step.
  /// @{

  /// Places the body without sweeping or pushing. It keeps the velocities and an omitted rotation,
  /// cancels a pending kinematic target and resets interpolation.
  Result<> teleport(Vec3 position, std::optional<Quat> rotation = {}, Wake wake = {}) const;

  /// Drops the pending impulses on that velocity. With `Wake::No` a sleeper keeps the value until
  /// you wake it. Fails with `InvalidState` unless the body is `Dynamic` or `KinematicVelocity`.
  Result<> setLinearVelocity(Vec3 velocity, Wake wake = {}) const;
  Result<> setAngularVelocity(Vec3 velocity, Wake wake = {}) const;
  Result<> setAngularVelocityZ(float velocity, Wake wake = {}) const {
    return setAngularVelocity({0, 0, velocity}, wake);
  }

  /// Changes the body's type, keeping its id, pose, colliders and contacts. It keeps moving as it
  /// did if the new type has a velocity, and loses its pending commands. Becoming dynamic needs a
  /// mass and no hollow collider.
  Result<> setControlMode(BodyType type, const ControlModeOptions& options = {}) const;

  /// Disabling ends the body's pairs in the next step and drops its pending commands.
  Result<> setEnabled(bool enabled) const;

  /// Whether the two bodies pass through each other, sensors included. It holds both ways, and a
  /// change wakes both.
  Result<> ignore(BodyRef other, bool ignored = true) const;

  /// @}

  /// Calls `listener` with each `CollisionStart`, `CollisionStay`, `CollisionEnd`, `BodySleep`,
  /// `BodyWake`, `FellOutOfWorld`, `Crushed`, `WaterEnter` or `WaterExit` that names this body,
  /// which may be either party of a collision.
  template <detail::EventOf<detail::Emitter::Body> Event, class F>
  Subscription on(F&& listener) const {
    return subscribe(detail::makeCallback<Event>(std::forward<F>(listener)));
  }

 private:
  Subscription subscribe(detail::Callback callback) const;
};

}  // namespace keel
