// The joints that Jolt holds, and what a step does for them.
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
  SolverJoint joint{};  ///< As `normalizeJoint` gives it. Its id is null in a vacant slot.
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

  /// By slot.
  std::span<JointRecord> records() { return records_; }
  std::span<const JointRecord> records() const { return records_; }

  /// Wakes every body that is jointed, however indirectly, to one that is awake. Jolt 5.5 would
  /// wake them one link a step, and leave the next link unsolved each time.
  void beginStep();

  /// For `undoStep`. Until Jolt solves, it changes only what it would change again on a second try.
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

  // Scratch.
  std::vector<std::pair<JPH::BodyID, JPH::BodyID>> links_;
  std::vector<JPH::BodyID> toWake_;
};

}  // namespace keel::jolt
