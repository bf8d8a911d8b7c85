// Resizes each part of a Jolt system where it stands.
//
// Jolt 5.5 fixes all of a system's capacities when it is made, and moving a level to a larger one
// takes a microsecond for each body. Each call here costs only what its own part holds, and none
// changes what a step does. None may be made during a step or a query.
#pragma once

#include <cstdint>

#include "jolt/common/capacity.hpp"
#include "jolt/common/solver.hpp"

namespace keel::jolt {

/// The system's bodies, by slot. `JPH::BodyManager::sIsValidBodyPointer` tells a vacant slot.
const JPH::BodyVector& bodyTableOf(const JPH::PhysicsSystem& system);

/// Makes a body under `id`, whose slot must be vacant and below `GetMaxBodies`. Jolt's own call
/// finds the slot by walking a list of all that are vacant. That list stays empty here, so Jolt's
/// calls that make and destroy bodies must not be mixed with these two.
JPH::Body& createBody(JPH::PhysicsSystem& system, JPH::BodyID id,
                      const JPH::BodyCreationSettings& settings);

/// Destroys a body that is not in the broad phase.
void destroyBody(JPH::PhysicsSystem& system, JPH::Body& body);

/// Raises `GetMaxBodies`. It copies 16 bytes for each slot that has been used, and leaves the new
/// memory untouched.
void growBodySlots(JPH::PhysicsSystem& system, std::uint32_t slots);

/// Sets how many bodies can be awake at once, which must cover those that are.
void resizeAwakeList(JPH::PhysicsSystem& system, std::uint32_t bodies);

/// Lets the broad phase take `count` more tree nodes than it has ever had. Jolt aborts when it runs
/// out of them. The nodes themselves are allocated only as they are needed.
void allowTreeNodes(JPH::PhysicsSystem& system, std::uint32_t count);

/// Takes every body out of the broad phase, frees its nodes, and lowers `GetMaxBodies` to little
/// above the highest slot in use. Bodies that are awake stay so.
void resetBroadPhase(JPH::PhysicsSystem& system, const JPH::BroadPhaseLayerInterface& layers);

/// The list of constraints, for its capacity alone.
JPH::Constraints& constraintListOf(JPH::PhysicsSystem& system);

/// Replaces the contact cache by an empty one with this much room.
void resetContacts(JPH::PhysicsSystem& system, ContactRoom room);

}  // namespace keel::jolt
