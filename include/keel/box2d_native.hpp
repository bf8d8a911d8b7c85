// The Box2D 2.4 objects behind a world's ids, for what Keel's own API does not reach. Link
// keel::box2d_native, and include <box2d/box2d.h> to use them.
//
// All of this is below the stable API, and in SI units whatever the world's are.
//
// - A pointer lasts only while its object is in the solver. Removing or disabling it, a restore,
//   `dispose` and any edit that rebuilds it, such as a change of type or shape, can each end that.
//   Ask again rather than keeping one.
// - Keel does not see a write. Its getters go on giving what it last knew, apart from the pose and
//   velocities of an awake body, which it reads after each step. The write is not checked, is in no
//   replay, may be lost to an edit or a restore, and makes hashes differ from those of a run
//   without it. Prefer Keel's own call wherever there is one.
// - Do not create or destroy anything, step the world, wake or disable a body, or change user data,
//   the contact listener or the contact filter. The adapter relies on them all.
#pragma once

#include <vector>

#include "keel/ids.hpp"

class b2Body;
class b2Fixture;
class b2Joint;
class b2World;

namespace keel {
class PhysicsWorld;
}

namespace keel::box2d_native {

/// Returns null if the world runs on another adapter. Besides Keel's objects, the Box2D world holds
/// one static body for joints to the world, and a joint for each body with a translation lock.
b2World* world(const PhysicsWorld& owner);

/// Returns null on another adapter, for a stale id, and while the body is disabled. The body's
/// angle may jump by whole turns.
b2Body* body(const PhysicsWorld& owner, BodyId id);

/// Returns the collider's fixtures, or none where `body` would be null. A capsule, an outline and a
/// polygon of more than 8 corners have several, and polygons are inset by most of Box2D's skin.
/// Keel sets materials on each contact and filters each pair itself, so a fixture's own values for
/// those go unused.
std::vector<b2Fixture*> fixtures(const PhysicsWorld& owner, ColliderId id);

/// A `b2WeldJoint`, `b2RevoluteJoint`, `b2PrismaticJoint`, or for a rope or a spring a
/// `b2DistanceJoint`. In a joint to the world, the world is body A.
///
/// Null on another adapter, for a stale id, and while one of its bodies is disabled or neither is
/// dynamic.
b2Joint* joint(const PhysicsWorld& owner, JointId id);

}  // namespace keel::box2d_native
