// Jolt's own objects behind Keel's ids, for what Keel has no call for. Link keel::jolt_native,
// which passes on Jolt's headers and the definitions that they need.
//
// This is below the stable API:
// - A pointer lasts only until the next write or step. Keel makes an object again for some edits,
//   and resizes the system's arrays when it needs more room. Ask again each time.
// - Keel does not see what you write. It neither checks it nor shows it in a description, a
//   snapshot or a replay need not hold it, and it may be overwritten or lost at any edit. Checksums
//   compare only between runs that made the same writes.
// - Do not add or remove bodies, step the system, or replace its listeners, filters or user data.
// - Everything is in SI units, whatever the world's are.
//
// Each function returns null if the world is not running on Jolt, if the id is null or stale, or if
// the object is not in the solver, as a disabled body is not. None may be called during a step.
#pragma once

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "keel/ids.hpp"

namespace keel {

class PhysicsWorld;

namespace jolt_native {

JPH::PhysicsSystem* world(const PhysicsWorld& world);
JPH::Body* body(const PhysicsWorld& world, BodyId id);

/// Returns the collider's shape, without its offset. Equal colliders may share one.
const JPH::Shape* shape(const PhysicsWorld& world, ColliderId id);

/// Ask `GetSubType` before casting. A spring is a `DistanceConstraint`, and a free spherical joint
/// a `SwingTwistConstraint`. A rope, a general joint and any with a limit or a cone are of a class
/// of Keel's own, with the subtype `User4`. So may be one with axis locks or a long arm.
JPH::TwoBodyConstraint* joint(const PhysicsWorld& world, JointId id);

}  // namespace jolt_native
}  // namespace keel
