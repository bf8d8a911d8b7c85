// Jolt's system, made to hold any number of bodies and to stay fast however they arrive.
//
// Each part of the system grows by itself and in place, so no spawn pays for the level around it.
// New bodies wait outside the broad phase until something needs them there, and then enter as one
// batch.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "jolt/bodies/contact_cache.hpp"
#include "jolt/common/layers.hpp"
#include "jolt/common/solver.hpp"
#include "jolt/internals/checkpoint.hpp"
#include "jolt/internals/tree_batch.hpp"
#include "keel/solver/memory.hpp"
#include "kit/support/slot_pages.hpp"
#include "kit/support/slot_set.hpp"

namespace keel::jolt {

class Space {
 public:
  explicit Space(const JPH::ObjectLayerPairFilter& pairFilter);

  JPH::PhysicsSystem& system() const { return *system_; }
  JPH::BodyInterface& bodyInterface() const { return system_->GetBodyInterfaceNoLock(); }
  ContactCache& contacts() { return contacts_; }

  /// The slot must hold a body.
  JPH::Body& body(std::uint32_t slot) const { return *slots_[slot]; }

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

  /// Creates a body, which waits for `addPendingBodies`. The id's slot must have been reserved.
  JPH::Body& add(JPH::BodyID id, const JPH::BodyCreationSettings& settings, bool awake);

  /// Destroys the bodies, and reorders `ids`.
  void remove(std::span<JPH::BodyID> ids);

  /// Moves the new bodies into the broad phase.
  void addPendingBodies();

  /// The broad phase with every body in it. Safe on several threads between writes.
  const JPH::BroadPhaseQuery& broadPhase();

  void update(float dt, JPH::JobSystem& jobs);

  /// Makes sure of `count` slots. If that takes more room, it takes as much again for later.
  void reserveSlots(std::uint32_t count);

  /// A hint that a batch of bodies, which is most likely a level, will fill `count` slots.
  void expectSlots(std::uint32_t count);

  /// Makes room for `bodies` in all, of which `movable` are not static.
  void makeRoom(std::uint32_t bodies, std::uint32_t movable);
  void shrinkToFit();

 private:
  BodyPose fetchPose(std::uint32_t slot);
  void setAwakeRoom(std::uint32_t bodies);
  void refreshTrees();

  BroadPhaseLayers layers_;
  JPH::RefConst<JPH::GroupFilter> groupFilter_;
  std::unique_ptr<JPH::PhysicsSystem> system_;
  const JPH::BodyVector& slots_;
  ContactCache contacts_;
  kit::SlotSet movable_, edited_, hasCachedPose_;
  kit::SlotPages<BodyPose> cachedPoses_;  ///< Valid for the slots in `hasCachedPose_`.

  std::uint32_t awakeRoom_{kFirstBodies};  ///< How many can be awake. It covers `movable_`.
  std::size_t slotsAtLastStep_{};
  bool keepsRoom_{};  ///< The game has made room, which a large batch must not give back.

  std::array<TreeBatch, kTreeCount> pending_;
  detail::Vector<JPH::BodyID> pendingAwake_;
  std::uint32_t batchesSinceRefresh_{};  ///< A step counts as a refresh.
  std::size_t removalsSinceRefresh_{};   ///< A step does not: it skips a tree that is empty.
  std::atomic<bool> readyForQueries_{true};
  std::mutex firstQuery_;
};

/// Makes the filter for the collision group of every body that is not static. The group's id must
/// be the body's slot.
JPH::RefConst<JPH::GroupFilter> makePairFilter(const Space& space);

}  // namespace keel::jolt
