#include "jolt/bodies/space.hpp"

#include <algorithm>
#include <bit>

#include "jolt/internals/body_internals.hpp"

namespace keel::jolt {
namespace {

int countOf(std::span<const JPH::BodyID> ids) { return static_cast<int>(ids.size()); }

// Jolt 5.5 takes about 870 bytes in each step for every contact that it has room for, but touches
// only those that it uses. Its plain allocator aborts when it runs short.
std::unique_ptr<JPH::TempAllocator> makeScratch(const Capacity& capacity) {
  constexpr std::size_t kFixed = std::size_t{256} << 10;
  constexpr std::size_t kMost = std::size_t{1} << 30;
  const std::size_t size = kFixed + std::size_t{960} * capacity.contacts;
  return std::make_unique<JPH::TempAllocatorImplWithMallocFallback>(
      static_cast<JPH::uint>(std::min(size, kMost)));
}

void copySetUp(const JPH::PhysicsSystem& from, JPH::PhysicsSystem& to) {
  to.SetPhysicsSettings(from.GetPhysicsSettings());
  to.SetGravity(from.GetGravity());
  to.SetContactListener(from.GetContactListener());
  to.SetBodyActivationListener(from.GetBodyActivationListener());
  to.SetSimShapeFilter(from.GetSimShapeFilter());
  to.SetSimCollideBodyVsBody(from.GetSimCollideBodyVsBody());
  to.SetCombineFriction(from.GetCombineFriction());
  to.SetCombineRestitution(from.GetCombineRestitution());
}

}  // namespace

Space::Space(const JPH::ObjectLayerPairFilter& pairFilter)
    : pairFilter_(pairFilter),
      emptyShape_(new JPH::EmptyShape),
      groupFilter_(makePairFilter(*this)),
      system_(makeSystem()),
      scratch_(makeScratch(capacity_)) {}

std::unique_ptr<JPH::PhysicsSystem> Space::makeSystem() const {
  // Jolt sizes its pool of tree nodes by the bodies, and the pool that holds all contacts by the
  // pairs. Doubling leaves the first room for additions and removals, and the second for the blocks
  // that jobs leave half used.
  constexpr JPH::uint kBodyMutexes = 1;
  auto system = std::make_unique<JPH::PhysicsSystem>();
  system->Init(2 * capacity_.bodies, kBodyMutexes, 2 * capacity_.pairs, capacity_.contacts, layers_,
               layers_, pairFilter_);
  return system;
}

std::span<const JPH::BodyID> Space::active() const {
  return {system_->GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
          system_->GetNumActiveBodies(JPH::EBodyType::RigidBody)};
}

// Jolt 5.5 finds a given free slot by walking a list of them all. So no slot is ever left free: a
// body stays in it until the moment that another takes its place.
JPH::Body& Space::add(JPH::BodyID id, const JPH::BodyCreationSettings& settings, bool awake) {
  JPH::BodyInterface& bodies = bodyInterface();
  const std::uint32_t slot = id.GetIndex();
  while (slots_.size() < slot) {
    const JPH::BodyCreationSettings vacant(emptyShape_, JPH::Vec3::sZero(), JPH::Quat::sIdentity(),
                                           JPH::EMotionType::Static, layerOf(false, false));
    const JPH::BodyID vacantId(static_cast<std::uint32_t>(slots_.size()), 0);
    slots_.push_back(bodies.CreateBodyWithID(vacantId, vacant));
  }

  if (slot == slots_.size()) {
    slots_.push_back(bodies.CreateBodyWithID(id, settings));
  } else {
    const JPH::BodyID previous = slots_[slot]->GetID();
    bodies.DestroyBody(previous);
    slots_[slot] = bodies.CreateBodyWithID(id, settings);
  }

  JPH::Body& added = *slots_[slot];

  // Otherwise Jolt would replay the contacts of an earlier body with the same id.
  markEdited(added);
  if (!added.IsStatic()) {
    movable_.insert(slot);
    added.SetCollisionGroup({groupFilter_, slot, 0});
  }

  pending_.push_back(id);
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
  if (slot >= cachedPoses_.size()) cachedPoses_.resize(slots_.size());
  hasCachedPose_.insert(slot);
  return cachedPoses_[slot] = found;
}

void Space::forgetEdits() {
  edited_.forEach([this](std::uint32_t slot) { validateContactCache(body(slot)); });
  edited_.clear();
}

void Space::remove(std::span<JPH::BodyID> ids) {
  const auto isPending = [&](JPH::BodyID id) { return !body(id.GetIndex()).IsInBroadPhase(); };
  if (std::ranges::any_of(ids, isPending)) addPendingBodies();

  bodyInterface().RemoveBodies(ids.data(), countOf(ids));
  for (const JPH::BodyID id : ids) {
    JPH::Body& removed = body(id.GetIndex());
    --trees_[treeOf(removed.GetObjectLayer())].bodies;
    movable_.erase(id.GetIndex());
    edited_.erase(id.GetIndex());
    replaceShape(removed, emptyShape_);
  }
}

void Space::addPendingBodies() {
  if (pending_.empty()) return;

  // Jolt 5.5 frees a tree's nodes only by rebuilding it, and aborts with "Out of nodes".
  if (insertions().bodies + pending_.size() > capacity_.bodies) optimize();

  insert(pending_);
  bodyInterface().ActivateBodies(pendingAwake_.data(), countOf(pendingAwake_));
  releaseScratch(pending_);
  releaseScratch(pendingAwake_);
}

void Space::insert(std::span<JPH::BodyID> ids) {
  if (ids.empty()) return;
  std::array<std::size_t, kTreeCount> counts{};
  for (const JPH::BodyID id : ids) ++counts[treeOf(body(id.GetIndex()).GetObjectLayer())];
  for (std::size_t i = 0; i < kTreeCount; ++i) {
    trees_[i].bodies += counts[i];
    trees_[i].sinceLastStep.bodies += counts[i];
    trees_[i].sinceLastStep.batches += counts[i] > 0 ? 1U : 0U;
  }

  JPH::BodyInterface& bodies = bodyInterface();
  const JPH::BodyInterface::AddState prepared = bodies.AddBodiesPrepare(ids.data(), countOf(ids));
  bodies.AddBodiesFinalize(ids.data(), countOf(ids), prepared, JPH::EActivation::DontActivate);
}

// Only the first query after an addition has anything to do, and any others wait for it. The shape
// of a tree decides no result.
const JPH::BroadPhaseQuery& Space::broadPhase() {
  if (!readyForQueries_.load(std::memory_order_acquire)) {
    const std::lock_guard lock(firstQuery_);
    if (!readyForQueries_.load(std::memory_order_relaxed)) {
      addPendingBodies();

      // Jolt 5.5 hangs each batch from a chain that every query walks. The threshold is about where
      // the walks so far have cost as much as a rebuild does.
      constexpr std::size_t kWalksPerRebuiltBody = 8;
      const std::size_t batches = insertions().batches;
      if (batches * batches > kWalksPerRebuiltBody * slots_.size()) optimize();
      readyForQueries_.store(true, std::memory_order_release);
    }
  }
  return system_->GetBroadPhaseQuery();
}

Space::Insertions Space::insertions() const {
  Insertions total;
  for (const Tree& tree : trees_) {
    total.bodies += tree.earlier.bodies + tree.sinceLastStep.bodies;
    total.batches += tree.earlier.batches + tree.sinceLastStep.batches;
  }
  return total;
}

void Space::forgetInsertions() {
  for (Tree& tree : trees_) tree.earlier = tree.sinceLastStep = {};
}

void Space::optimize() {
  system_->OptimizeBroadPhase();
  forgetInsertions();
}

JPH::EPhysicsUpdateError Space::update(float dt, JPH::JobSystem& jobs) {
  const JPH::EPhysicsUpdateError errors = system_->Update(dt, 1, scratch_.get(), &jobs);

  // A step rebuilds one of the two trees, in turn, but never one that is empty.
  for (Tree& tree : trees_) {
    if (tree.bodies > 0 && tree.occupiedLastStep) tree.earlier = {};
    tree.earlier.bodies += tree.sinceLastStep.bodies;
    tree.earlier.batches += tree.sinceLastStep.batches;
    tree.sinceLastStep = {};
    tree.occupiedLastStep = tree.bodies > 0;
  }
  return errors;
}

Capacity Space::roomFor(const Capacity& wanted) const {
  const auto raise = [&](std::uint32_t Capacity::*field) {
    return std::max(capacity_.*field, std::bit_ceil(std::min(wanted.*field, kLastCapacity.*field)));
  };
  Capacity room{raise(&Capacity::bodies), raise(&Capacity::pairs), raise(&Capacity::contacts)};

  // Each growth moves every body to a new system, so a level that is loading grows fourfold at a
  // time.
  constexpr std::uint32_t kLongStridesUpTo = 1U << 17;
  if (room.bodies > capacity_.bodies) {
    room.bodies = std::max(room.bodies, std::min(4 * capacity_.bodies, kLongStridesUpTo));
  }
  return room;
}

void Space::reserve(const Capacity& wanted) {
  const Capacity larger = roomFor(wanted);
  if (larger == capacity_) return;

  Checkpoint checkpoint;
  checkpoint.saveLastStep(*system_);
  checkpoint.saveObjects(*system_, active());
  rebuild(larger);
  checkpoint.restore(*system_);
}

void Space::rebuild(const Capacity& capacity) {
  std::vector<JPH::BodyID> all;
  std::vector<JPH::BodyID> inBroadPhase;
  all.reserve(slots_.size());
  for (JPH::Body* each : slots_) {
    all.push_back(each->GetID());
    if (each->IsInBroadPhase()) inBroadPhase.push_back(each->GetID());
  }
  std::vector<JPH::Constraint*> constraints;
  const JPH::Constraints held = system_->GetConstraints();
  for (const JPH::Ref<JPH::Constraint>& each : held) constraints.push_back(each);
  const auto constraintCount = static_cast<int>(constraints.size());
  system_->RemoveConstraints(constraints.data(), constraintCount);
  bodyInterface().RemoveBodies(inBroadPhase.data(), countOf(inBroadPhase));
  bodyInterface().UnassignBodyIDs(all.data(), countOf(all), nullptr);

  if (capacity.contacts != capacity_.contacts) scratch_ = makeScratch(capacity);
  capacity_ = capacity;
  auto larger = makeSystem();
  copySetUp(*system_, *larger);
  system_ = std::move(larger);

  for (std::size_t i = 0; i < all.size(); ++i) bodyInterface().AssignBodyID(slots_[i], all[i]);
  system_->AddConstraints(constraints.data(), constraintCount);
  trees_ = {};
  insert(inBroadPhase);
  forgetInsertions();
}

}  // namespace keel::jolt
