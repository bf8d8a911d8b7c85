// Creates, edits and destroys Jolt's constraints, and does their part of a step.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/internals/warm_start.hpp"
#include "jolt/joints/constraint.hpp"

namespace keel::jolt {

struct JointRecord {
  /// The record as `normalizeJoint` returns it. The id is null in a vacant slot.
  SolverJoint joint{};

  Constraint constraint{};
  JointReaction reaction{};
};

class Joints final : public SolverJointAccess {
 public:
  Joints(Space& space, Bodies& bodies) : space_(space), bodies_(bodies) {}

  Result<> createJoint(const SolverJoint& joint) override;
  void destroyJoint(JointId id) override;
  void retuneJoint(const SolverJoint& joint) override;
  void setMotor(JointId id, std::optional<SolverMotor> motor) override;
  JointReaction reaction(JointId id) const override { return records_[slotOf(id)].reaction; }

  std::uint32_t count() const { return count_; }

  /// The joints, indexed by slot.
  std::span<JointRecord> records() { return records_; }
  std::span<const JointRecord> records() const { return records_; }

  /// Wakes every body that is jointed, however indirectly, to one that is awake. Jolt 5.5 would
  /// wake them one link a step, and leave the next link unsolved each time.
  void beginStep();

  /// Saves the warm starts for `undoStep`. Any time before Jolt's solve will do, since until then a
  /// step changes only what a second try would change again.
  void saveWarmStarts();

  /// Puts back what the step did to the constraints.
  void undoStep();
  void endStep(float dt);

 private:
  /// A joint that the present step solves, as the step found it.
  struct Solving {
    StartPose pose;
    std::uint32_t slot;
  };

  bool listSolving();
  void wakeAlongJoints();

  Space& space_;
  Bodies& bodies_;
  std::vector<JointRecord> records_;
  std::uint32_t count_{};
  std::vector<Solving> solving_;
  std::vector<WarmStart> warmStarts_;

  // Scratch buffers for `wakeAlongJoints`.
  std::vector<std::pair<JPH::BodyID, JPH::BodyID>> links_;
  std::vector<JPH::BodyID> toWake_;
};

}  // namespace keel::jolt
