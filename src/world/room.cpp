// Making room ahead, and giving it back. Neither changes the simulation.
#include <algorithm>

#include "core/access.hpp"
#include "keel/world.hpp"
#include "kinds/list.hpp"

namespace keel::detail {
namespace {

constexpr std::size_t kContactsOfABody = 4;
constexpr std::size_t kMaxContacts = std::size_t{4} * kMaxSlots;

bool checkCapacity(const World& world, const Capacity& capacity, Checker& check) {
  return checkRoom(capacity.bodies, std::min(kMaxSlots, world.capabilities.limits.maxBodies),
                   "bodies", check) &&
         checkRoom(capacity.colliders, kMaxSlots, "colliders", check) &&
         checkRoom(capacity.joints, kMaxSlots, "joints", check) &&
         checkRoom(capacity.contacts, kMaxContacts, "contacts", check) &&
         (capacity.staticBodies <= capacity.bodies ||
          check.invalid("staticBodies", "is {}; it must be at most bodies, which is {}",
                        capacity.staticBodies, capacity.bodies));
}

void sizeLongArrays(World& world, const Capacity& room) {
  State& state = world.state;
  Scratch& scratch = world.scratch;
  const std::size_t movers = room.bodies - room.staticBodies;
  const std::size_t slots = std::max<std::size_t>(room.bodies, state.bodies.slotCount());
  state.active.reserve(movers, slots);
  state.commands.reserve(movers, slots);
  state.contacts.reserve(room.contacts);
  state.edited.reserve(room.colliders);
  world.moved.reserve(movers);
  world.events.reserve(room.contacts);
  scratch.output.moved.reserve(movers);
  if (world.capabilities.traits.sweeps) {
    scratch.output.passers.reserve(movers);
    scratch.output.missed.reserve(movers);
  }
  scratch.output.touching.reserve(room.contacts);
  scratch.wantedContacts.reserve(room.contacts);
  constexpr std::size_t kPointsOfAPair = 256;  // The seam fills this, so it cannot use the reserve.
  scratch.points.reserve(kPointsOfAPair);
}

struct ReserveBytes {
  std::uint64_t smallBlocks, largeBlocks;
};

// The reserve allows for the worst: that every object has a name, and is unlike any other.
ReserveBytes reserveFor(const State& state, const Capacity& room) {
  constexpr std::uint64_t kLeast = 1 << 20;
  constexpr std::uint64_t kBookkeeping = 160;  // links, block headers, lists and a name
  const auto bytesFor = [](std::size_t wanted, std::size_t held, std::size_t each) {
    return (wanted - std::min(wanted, held)) * (each + each / 8 + kBookkeeping);
  };
  const std::uint64_t objects =
      bytesFor(room.bodies, state.bodies.size(),
               sizeof(BodyRecord) + sizeof(BodySettings) + sizeof(MassProperties)) +
      bytesFor(room.colliders, state.colliders.size(),
               sizeof(ColliderRecord) + sizeof(ColliderSpec)) +
      bytesFor(room.joints, state.joints.size(), sizeof(JointRecord) + sizeof(JointSpec));

  // The arrays that only some scenes use, such as those of sleep, sensors and retakes, grow in
  // this.
  constexpr std::uint64_t kWorkOfAMover = 1024;
  constexpr std::uint64_t kWorkOfAPair = 256;
  constexpr std::uint64_t kWorkOfACollider = 256;
  const std::uint64_t work = (room.bodies - room.staticBodies + room.joints) * kWorkOfAMover +
                             room.contacts * kWorkOfAPair + room.colliders * kWorkOfACollider;
  constexpr std::uint64_t kRestingPair = 64;
  return {kLeast + objects + room.contacts * kRestingPair, 4 * kLeast + work};
}

bool makeRoom(World& world, Capacity room, Checker& check) {
  if (room.colliders == 0) room.colliders = room.bodies;
  if (room.contacts == 0) room.contacts = kContactsOfABody * (room.bodies - room.staticBodies);
  const auto [smallBlocks, largeBlocks] = reserveFor(world.state, room);
  if (smallBlocks + largeBlocks > PTRDIFF_MAX) {
    return check.refuse(ErrorCode::LimitExceeded, {},
                        "that takes {} bytes, which is more than this platform can address",
                        smallBlocks + largeBlocks);
  }
  const ReserveScope fromTheAllocator(nullptr);
  sizeLongArrays(world, room);
  world.adapter->makeRoom(room);
  world.reserve = std::make_unique<BlockReserve>(static_cast<std::size_t>(smallBlocks),
                                                 static_cast<std::size_t>(largeBlocks));
  return true;
}

// A copy has only the capacity that it needs, and none of the original's spare pages.
template <class T>
void refit(T& value) {
  value = T(std::as_const(value));
}

void shrink(World& world) {
  world.reserve.reset();
  world.scratch = {};
  AllKinds::forEach([&world](auto kind) {
    kind.editTable(world.state).shrinkToFit();
    kind.shrinkToFit(world);
  });
  refit(world.state);
  refit(world.moved);
  refit(world.events);
  refit(world.lastRestore);
  world.adapter->shrinkToFit();
}

}  // namespace
}  // namespace keel::detail

namespace keel {

using namespace detail;

Result<> PhysicsWorld::reserve(const Capacity& capacity) {
  World& world = worldOf(*this);
  Checker check("reserve");
  if (checkIdle(world, check) && checkCanWrite(world, check) &&
      checkCapacity(world, capacity, check))
    makeRoom(world, capacity, check);
  return conclude(world, check);
}

Result<> PhysicsWorld::shrinkToFit() {
  World& world = worldOf(*this);
  Checker check("shrinkToFit");
  const ReserveScope fromTheAllocator(nullptr);
  if (checkIdle(world, check) && checkCanWrite(world, check)) shrink(world);
  return conclude(world, check);
}

}  // namespace keel
