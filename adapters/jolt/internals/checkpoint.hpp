// The state that Jolt carries from one step to the next, piece by piece.
//
// Put into a system that holds the same bodies under the same ids, this state continues bit for
// bit, whatever that system's capacities and thread count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "jolt/common/capacity.hpp"
#include "jolt/common/solver.hpp"
#include "keel/math.hpp"
#include "keel/solver/memory.hpp"

namespace keel::jolt {

/// A body's pose and sleep flag, which are the whole state of a body that is not awake.
struct BodyPose {
  JPH::BodyID id;
  std::uint32_t awake;  ///< 0 or 1.
  Vec3 center;          ///< The centre of mass, in world space.
  Quat rotation;
};

struct BodyDynamics {
  Vec3 linear, angular, force, torque;
  float secondsStill;
};

struct BodyState {
  BodyPose pose;
  BodyDynamics dynamics;  ///< Zero unless the body is awake.
};

BodyPose bodyPoseOf(const JPH::Body& body);
BodyDynamics dynamicsOf(const JPH::Body& body);
void restoreBody(JPH::PhysicsSystem& system, const BodyState& state);

/// The length of the last step, by which Jolt scales its warm starts. 0 before the first.
float lastStepOf(const JPH::PhysicsSystem& system);
void setLastStep(JPH::PhysicsSystem& system, float dt);

/// The state that is needed to take a step again. Joints, and the sleepers that the step wakes, are
/// saved elsewhere. A step overwrites the last step's length as it starts, and the objects only
/// once it has found its contacts, so the two are saved apart.
class Checkpoint {
 public:
  void makeRoom(std::size_t awake, ContactRoom room);

  void saveLastStep(const JPH::PhysicsSystem& system) { lastStep_ = lastStepOf(system); }
  void saveObjects(const JPH::PhysicsSystem& system, std::span<const JPH::BodyID> awake);

  /// Corrects the velocities that were saved for `awake[index]`. A step changes them before it
  /// finds contacts.
  void setVelocities(std::size_t index, Vec3 linear, Vec3 angular) {
    bodies_[index].dynamics.linear = linear;
    bodies_[index].dynamics.angular = angular;
  }

  /// Restores into a system that has at least as much room as the saved one.
  void restore(JPH::PhysicsSystem& system) const;

 private:
  float lastStep_{};
  detail::Vector<BodyState> bodies_;
  detail::Vector<std::byte> contacts_;
};

}  // namespace keel::jolt
