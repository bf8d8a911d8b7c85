// Jolt's system, made to hold any number of bodies and to stay fast however they arrive.
//
// It grows by moving its bodies into a larger system, so a `JPH::Body` keeps its address for as
// long as it exists while a reference to `system()` does not last. New bodies wait outside the
// broad phase until something needs them there, and then enter as one batch.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "jolt/common/capacity.hpp"
#include "jolt/common/layers.hpp"
#include "jolt/common/solver.hpp"
#include "jolt/internals/checkpoint.hpp"
#include "keel/solver/slots.hpp"
#include "kit/support/slot_set.hpp"

namespace keel::jolt {

class Space {
 public:
  explicit Space(const JPH::ObjectLayerPairFilter& pairFilter);

  JPH::PhysicsSystem& system() const { return *system_; }
  JPH::BodyInterface& bodyInterface() const { return system_->GetBodyInterfaceNoLock(); }
  JPH::Body& body(std::uint32_t slot) const { return *slots_[slot]; }
  const JPH::Shape* emptyShape() const { return emptyShape_; }

  /// The bodies that are not static.
  const kit::SlotSet& movable() const { return movable_; }

  /// The bodies whose contacts the next step must find afresh. Jolt 5.5 has a list of these too,
  /// but neither shows it nor saves it, so a body is marked here before any call that would put it
  /// there.
  const kit::SlotSet& edited() const { return edited_; }
  void markEdited(JPH::Body& body);
  void forgetEdits();

  /// Returns a body's pose. A sleeper's pose is cached, so that saving and restoring need not fetch
  /// it from all over memory. Whatever wakes or moves a body must call `forgetPose`.
  BodyPose pose(std::uint32_t slot) {
    return hasCachedPose_.contains(slot) ? cachedPoses_[slot] : fetchPose(slot);
  }
  void forgetPose(JPH::BodyID id) { hasCachedPose_.erase(id.GetIndex()); }

  /// The awake bodies, apart from any that `addPendingBodies` has yet to see.
  std::span<const JPH::BodyID> active() const;
  std::size_t awakeCount() const { return active().size() + pendingAwake_.size(); }

  /// Creates a body, which waits for `addPendingBodies`. The id's slot must be within the capacity.
  JPH::Body& add(JPH::BodyID id, const JPH::BodyCreationSettings& settings, bool awake);

  /// Takes the bodies out of the broad phase, and reorders `ids`.
  void remove(std::span<JPH::BodyID> ids);

  /// Moves the new bodies into the broad phase.
  void addPendingBodies();

  /// The broad phase with every body in it. Safe on several threads between writes.
  const JPH::BroadPhaseQuery& broadPhase();

  JPH::EPhysicsUpdateError update(float dt, JPH::JobSystem& jobs);

  const Capacity& capacity() const { return capacity_; }

  /// The present capacity, raised to hold `wanted` as far as Jolt allows.
  Capacity roomFor(const Capacity& wanted) const;

  /// Raises the capacity, if need be, without changing what the next step does.
  void reserve(const Capacity& wanted);
  void reserveSlots(std::size_t count) { keel::reserveSlots(slots_, count); }

  /// Replaces the system. The new one has the same bodies and constraints, but no contacts and
  /// nothing awake until a `Checkpoint` is restored into it.
  void rebuild(const Capacity& capacity);

 private:
  /// The bodies and batches that have gone into a tree since Jolt last rebuilt it.
  struct Insertions {
    std::size_t bodies{}, batches{};
  };

  struct Tree {
    std::size_t bodies{};
    Insertions sinceLastStep{}, earlier{};
    bool occupiedLastStep{};
  };

  std::unique_ptr<JPH::PhysicsSystem> makeSystem() const;
  BodyPose fetchPose(std::uint32_t slot);
  void insert(std::span<JPH::BodyID> ids);
  void forgetInsertions();
  Insertions insertions() const;
  void optimize();

  BroadPhaseLayers layers_;
  const JPH::ObjectLayerPairFilter& pairFilter_;
  JPH::RefConst<JPH::Shape> emptyShape_;
  JPH::RefConst<JPH::GroupFilter> groupFilter_;
  Capacity capacity_{kFirstCapacity};
  std::unique_ptr<JPH::PhysicsSystem> system_;
  std::unique_ptr<JPH::TempAllocator> scratch_;
  std::vector<JPH::Body*> slots_;  ///< A vacant slot holds a body that is in no tree.
  kit::SlotSet movable_, edited_, hasCachedPose_;

  /// Indexed by slot, and valid for the slots in `hasCachedPose_`.
  std::vector<BodyPose> cachedPoses_;

  std::vector<JPH::BodyID> pending_, pendingAwake_;
  std::array<Tree, kTreeCount> trees_{};
  std::atomic<bool> readyForQueries_{true};
  std::mutex firstQuery_;
};

/// Makes the filter for the collision group of every body that is not static. The group's id must
/// be the body's slot.
JPH::RefConst<JPH::GroupFilter> makePairFilter(const Space& space);

}  // namespace keel::jolt
