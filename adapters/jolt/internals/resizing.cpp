#include "jolt/internals/resizing.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <type_traits>

#include "jolt/internals/members.hpp"

namespace keel::jolt {
namespace {

// What Jolt itself leaves in the last slot of its list of vacant ones.
JPH::Body* vacantSlot() { return std::bit_cast<JPH::Body*>(~std::uintptr_t{}); }

// Makes a part of the system again, at the address by which the other parts know it.
template <class Part, class... Arguments>
void remake(Part& part, const Arguments&... arguments) {
  std::destroy_at(&part);
  std::construct_at(&part, arguments...);
}

}  // namespace

const JPH::BodyVector& bodyTableOf(const JPH::PhysicsSystem& system) {
  return (system.*kBodyManager).GetBodies();
}

JPH::Body& createBody(JPH::PhysicsSystem& system, JPH::BodyID id,
                      const JPH::BodyCreationSettings& settings) {
  JPH::BodyManager& manager = system.*kBodyManager;
  JPH::BodyVector& table = manager.GetBodies();
  auto& tracking = treesOf(system).*kTracking;
  while (table.size() <= id.GetIndex()) table.push_back(vacantSlot());
  while (tracking.size() < table.size()) tracking.emplace_back();

  JPH::Body& body = *system.GetBodyInterfaceNoLock().CreateBodyWithoutID(settings);
  body.*kBodyId = id;
  table[id.GetIndex()] = &body;
  ++(manager.*kBodyCount);
  return body;
}

void destroyBody(JPH::PhysicsSystem& system, JPH::Body& body) {
  JPH::BodyManager& manager = system.*kBodyManager;
  manager.GetBodies()[body.GetID().GetIndex()] = vacantSlot();
  --(manager.*kBodyCount);
  body.*kBodyId = JPH::BodyID();
  system.GetBodyInterfaceNoLock().DestroyBodyWithoutID(&body);
}

// Jolt's sequence numbers need not follow, since it uses them only for ids of its own choosing.
void growBodySlots(JPH::PhysicsSystem& system, std::uint32_t slots) {
  (system.*kBodyManager).GetBodies().reserve(slots);
  (treesOf(system).*kTracking).reserve(slots);
  treesOf(system).*kTrackedSlots = system.GetMaxBodies();
}

void resizeAwakeList(JPH::PhysicsSystem& system, std::uint32_t bodies) {
  constexpr JPH::EBodyType kRigid = JPH::EBodyType::RigidBody;
  JPH::BodyID*& list = ((system.*kBodyManager).*kActiveBodies)[static_cast<int>(kRigid)];
  auto* resized = new JPH::BodyID[bodies];
  std::copy_n(list, system.GetNumActiveBodies(kRigid), resized);
  delete[] list;
  list = resized;

  // The island builder keeps nothing from one step to the next.
  remake(system.*kIslandBuilder);
  (system.*kIslandBuilder).Init(bodies);
}

void allowTreeNodes(JPH::PhysicsSystem& system, std::uint32_t count) {
  JPH::QuadTree::Allocator& pool = treesOf(system).*kNodePool;
  const std::uint32_t had = pool.*kNodePageCount;
  const std::uint32_t needed = (pool.*kNodesAllocated + count) / pool.*kNodePageSize + 1;
  if (needed <= had) return;

  using Pages = std::remove_reference_t<decltype(pool.*kNodePages)>;
  const std::uint32_t pages = 2 * needed;
  pool.*kNodePages = static_cast<Pages>(JPH::Reallocate(
      static_cast<void*>(pool.*kNodePages), had * sizeof(void*), pages * sizeof(void*)));
  pool.*kNodePageCount = pages;
#ifdef JPH_ENABLE_ASSERTS
  pool.*kNodesFree += (pages - had) * pool.*kNodePageSize;
#endif
}

void resetBroadPhase(JPH::PhysicsSystem& system, const JPH::BroadPhaseLayerInterface& layers) {
  JPH::BodyManager& manager = system.*kBodyManager;
  JPH::BodyVector& table = manager.GetBodies();
  while (!table.empty() && table.back() == vacantSlot()) table.pop_back();
  for (JPH::Body* body : table) {
    if (body != vacantSlot()) body->SetInBroadPhaseInternal(false);
  }

  table.shrink_to_fit();
  table.reserve(std::max<std::size_t>(table.size() + table.size() / 8, kFirstBodies));
  remake(treesOf(system));
  treesOf(system).Init(&manager, layers);
}

JPH::Constraints& constraintListOf(JPH::PhysicsSystem& system) {
  return (system.*kConstraintManager).*kConstraints;
}

void resetContacts(JPH::PhysicsSystem& system, ContactRoom room) {
  JPH::ContactConstraintManager& manager = system.*kContactManager;
  JPH::ContactListener* const listener = manager.GetContactListener();
  const auto friction = manager.GetCombineFriction();
  const auto restitution = manager.GetCombineRestitution();
  remake(manager, system.GetPhysicsSettings());
  manager.SetContactListener(listener);
  manager.SetCombineFriction(friction);
  manager.SetCombineRestitution(restitution);

  // Jolt sizes the pool that holds all contacts by the pairs. Doubling leaves room for the blocks
  // that jobs leave half used.
  manager.Init(2 * room.pairs, room.contacts);
}

}  // namespace keel::jolt
