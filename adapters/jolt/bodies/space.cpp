#include "jolt/bodies/space.hpp"

#include <algorithm>

#include "jolt/internals/body_internals.hpp"
#include "jolt/internals/resizing.hpp"
#include "keel/solver/slots.hpp"

namespace keel::jolt {
namespace {

int countOf(std::span<const JPH::BodyID> ids) { return static_cast<int>(ids.size()); }

}  // namespace

Space::Space(const JPH::ObjectLayerPairFilter& pairFilter)
    : groupFilter_(makePairFilter(*this)),
      system_(std::make_unique<JPH::PhysicsSystem>()),
      slots_(bodyTableOf(*system_)),
      contacts_(*system_) {
  constexpr JPH::uint kBodyMutexes = 1;
  system_->Init(kFirstBodies, kBodyMutexes, kFirstRoom.pairs, kFirstRoom.contacts, layers_, layers_,
                pairFilter);
  contacts_.reset(kFirstRoom);
}

std::span<const JPH::BodyID> Space::active() const {
  return {system_->GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
          system_->GetNumActiveBodies(JPH::EBodyType::RigidBody)};
}

JPH::Body& Space::add(JPH::BodyID id, const JPH::BodyCreationSettings& settings, bool awake) {
  JPH::Body& added = createBody(*system_, id, settings);
  contacts_.noteAdded(id);

  // A restored state may have contacts under this id, which Jolt would otherwise replay.
  markEdited(added);
  if (!added.IsStatic()) {
    movable_.insert(id.GetIndex());
    if (movable_.size() > awakeRoom_) setAwakeRoom(2 * awakeRoom_);
    added.SetCollisionGroup({groupFilter_, id.GetIndex(), 0});
  }

  pending_[treeOf(added.GetObjectLayer())].add(added);
  if (awake) pendingAwake_.push_back(id);
  readyForQueries_.store(false, std::memory_order_relaxed);
  return added;
}

void Space::markEdited(JPH::Body& body) {
  invalidateContactCache(body);
  edited_.insert(body.GetID().GetIndex());
  forgetPose(body.GetID());
}

BodyPose Space::fetchPose(std::uint32_t slot) {
  const BodyPose found = bodyPoseOf(body(slot));
  if (found.awake != 0) return found;
  hasCachedPose_.insert(slot);
  return cachedPoses_.make(slot) = found;
}

void Space::forgetEdits() {
  edited_.forEach([this](std::uint32_t slot) { validateContactCache(body(slot)); });
  edited_.clear();
}

void Space::remove(std::span<JPH::BodyID> ids) {
  const auto isPending = [&](JPH::BodyID id) { return !body(id.GetIndex()).IsInBroadPhase(); };
  if (std::ranges::any_of(ids, isPending)) addPendingBodies();

  bodyInterface().RemoveBodies(ids.data(), countOf(ids));
  removalsSinceRefresh_ += ids.size();
  for (const JPH::BodyID id : ids) {
    movable_.erase(id.GetIndex());
    edited_.erase(id.GetIndex());
    contacts_.noteRemoved(id);
    destroyBody(*system_, body(id.GetIndex()));
  }
}

void Space::addPendingBodies() {
  if (std::ranges::all_of(pending_, &TreeBatch::empty)) return;
  for (TreeBatch& batch : pending_) batch.insertInto(*system_);
  bodyInterface().ActivateBodies(pendingAwake_.data(), countOf(pendingAwake_));
  pendingAwake_.clear();
  if (!keepsRoom_) {
    for (TreeBatch& batch : pending_) batch.trim();
    releaseScratch(pendingAwake_);
  }

  // Jolt 5.5 hangs each batch from a chain that every query walks, and keeps the nodes of removed
  // bodies, until it next refreshes the tree. The limits are about where that has cost as much as a
  // refresh does.
  constexpr std::uint32_t kMostBatches = 256;
  constexpr std::size_t kMostRemovals = 4096;
  if (++batchesSinceRefresh_ > kMostBatches || removalsSinceRefresh_ > kMostRemovals)
    refreshTrees();
}

// An update of no length only rebuilds the changed nodes of the next tree that has any, as a step
// does. `OptimizeBroadPhase` would rebuild the whole level.
void Space::refreshTrees() {
  for (JPH::uint tree = 0; tree < kTreeCount; ++tree) {
    allowTreeNodes(*system_, system_->GetNumBodies());
    system_->Update(0, 1, nullptr, nullptr);
  }
  batchesSinceRefresh_ = 0;
  removalsSinceRefresh_ = 0;
}

// Only the first query after an addition has anything to do, and any others wait for it. The shape
// of a tree decides no result.
const JPH::BroadPhaseQuery& Space::broadPhase() {
  if (!readyForQueries_.load(std::memory_order_acquire)) {
    const std::lock_guard lock(firstQuery_);
    if (!readyForQueries_.load(std::memory_order_relaxed)) {
      addPendingBodies();
      readyForQueries_.store(true, std::memory_order_release);
    }
  }
  return system_->GetBroadPhaseQuery();
}

void Space::update(float dt, JPH::JobSystem& jobs) {
  // A level that was loaded a body at a time may have ended just short of the room. The step that
  // follows the load pays for more, so that the spawns after it do not.
  const auto slots = static_cast<std::uint32_t>(slots_.size());
  if (slots > 2 * slotsAtLastStep_) reserveSlots(slots + slots / 2);
  slotsAtLastStep_ = slots;

  batchesSinceRefresh_ = 0;
  allowTreeNodes(*system_, system_->GetNumBodies());
  system_->Update(dt, 1, &contacts_.beginStep(), &jobs);
}

void Space::reserveSlots(std::uint32_t count) {
  if (std::min(count, kMostBodies) > system_->GetMaxBodies())
    growBodySlots(*system_, std::min(2 * count, kMostBodies));
}

void Space::expectSlots(std::uint32_t count) {
  reserveSlots(count);
  if (count > slots_.size()) pending_[kStaticTree].reserve(count - slots_.size());
}

void Space::setAwakeRoom(std::uint32_t bodies) {
  awakeRoom_ = bodies;
  resizeAwakeList(*system_, bodies);
}

void Space::makeRoom(std::uint32_t bodies, std::uint32_t movable) {
  const std::uint32_t slots = std::min(bodies + bodies / 2, kMostBodies);  // as `update` asks
  if (slots > system_->GetMaxBodies()) growBodySlots(*system_, slots);
  if (movable > awakeRoom_) setAwakeRoom(movable);
  for (kit::SlotSet* set : {&movable_, &edited_, &hasCachedPose_}) set->reserve(bodies);
  if (movable > 0) cachedPoses_.reserve(bodies);
  pending_[kStaticTree].reserve(bodies);
  pending_[kMovingTree].reserve(movable);
  pendingAwake_.reserve(movable);
  keepsRoom_ = true;
}

void Space::shrinkToFit() {
  addPendingBodies();
  resetBroadPhase(*system_, layers_);
  for (const JPH::Body* each : slots_) {
    if (JPH::BodyManager::sIsValidBodyPointer(each))
      pending_[treeOf(each->GetObjectLayer())].add(*each);
  }
  addPendingBodies();
  slotsAtLastStep_ = slots_.size();
  keepsRoom_ = false;

  setAwakeRoom(std::max(kFirstBodies, movable_.size()));
  release(pending_, pendingAwake_, hasCachedPose_, cachedPoses_);
  movable_.shrinkToFit();
  edited_.shrinkToFit();
  contacts_.shrinkToFit();
}

}  // namespace keel::jolt
