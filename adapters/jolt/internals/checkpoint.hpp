// The state that Jolt carries from one step to the next, piece by piece.
//
// Put into a system that holds the same bodies under the same ids, it continues bit for bit,
// whatever that system's capacities and thread count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "jolt/common/solver.hpp"
#include "keel/math.hpp"

namespace keel::jolt {

/// All that there is to a body that is not awake.
struct Placement {
  JPH::BodyID id;
  std::uint32_t awake;  ///< 0 or 1.
  Vec3 center;          ///< Of mass.
  Quat rotation;
};

struct Movement {
  Vec3 linear, angular, force, torque;
  float secondsStill;
};

struct BodyState {
  Placement placement;
  Movement movement;  ///< Zero unless it is awake.
};

Placement placementOf(const JPH::Body& body);
Movement movementOf(const JPH::Body& body);
void restoreBody(JPH::PhysicsSystem& system, const BodyState& state);

/// The length of the last step, by which Jolt scales its warm starts. 0 before the first.
float lastStepOf(const JPH::PhysicsSystem& system);
void setLastStep(JPH::PhysicsSystem& system, float dt);

/// What a change of system loses, and what a step changes, apart from its joints and the sleepers
/// that it wakes. It is saved in two parts because a step overwrites the first as it starts, and
/// the second only once it has found its contacts.
class Checkpoint {
 public:
  void saveLastStep(const JPH::PhysicsSystem& system) { lastStep_ = lastStepOf(system); }
  void saveObjects(const JPH::PhysicsSystem& system, std::span<const JPH::BodyID> awake);

  /// Corrects what was saved for `awake[index]`, which a step changes before it finds contacts.
  void setVelocities(std::size_t index, Vec3 linear, Vec3 angular) {
    bodies_[index].movement.linear = linear;
    bodies_[index].movement.angular = angular;
  }

  /// Into a system with at least as much room.
  void restore(JPH::PhysicsSystem& system) const;

 private:
  float lastStep_{};
  std::vector<BodyState> bodies_;
  std::vector<std::byte> contacts_;
};

}  // namespace keel::jolt
