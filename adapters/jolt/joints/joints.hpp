// Creates, edits and destroys Jolt's constraints, and does their part of a step.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/internals/warm_start.hpp"
#include "jolt/joints/constraint.hpp"
#include "kit/support/slot_pages.hpp"

namespace keel::jolt {

/// A place in the list of the joint ends on one body. An end is numbered as twice its joint's slot,
/// plus one if it is on body B.
struct JointLink {
  std::uint32_t previous{kEndOfList}, next{kEndOfList};
};

struct JointRecord {
  /// The record as `normalizeJoint` returns it. The id is null in a vacant slot.
  SolverJoint joint{};

  Constraint constraint{};
  JointReaction reaction{};
  std::array<JointLink, 2> links{};  ///< For body A and body B. A static body has no list.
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

  JointRecord& record(JointId id) { return records_[slotOf(id)]; }

  /// Takes any id, and returns null for one that is null or stale.
  const JointRecord* find(JointId id) const;

  /// Visits the joints by ascending slot.
  template <class Visit>
  void forEach(Visit visit) const {
    records_.forEach([&visit](const JointRecord& each) {
      if (each.joint.id) visit(each);
    });
  }

  void makeRoom(std::size_t joints);
  void shrinkToFit();

  /// Wakes every body that is jointed, however indirectly, to one that is awake. Jolt 5.5 would
  /// wake them one link a step, and leave the next link unsolved each time. It visits only the
  /// joints of bodies that end up awake.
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

  JointLink& linkOf(std::uint32_t end) { return records_[end / 2].links[end % 2]; }
  void attach(const JPH::Body& body, std::uint32_t end);
  void detach(const JPH::Body& body, std::uint32_t end);

  Space& space_;
  Bodies& bodies_;
  kit::SlotPages<JointRecord> records_;
  std::uint32_t count_{};
  detail::Vector<Solving> solving_;
  detail::Vector<WarmStart> warmStarts_;
};

}  // namespace keel::jolt
