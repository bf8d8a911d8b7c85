// The Box2D 3 objects behind a world's ids. Link keel::box2d_native in a build with Box2D 3, and
// include <box2d/box2d.h> to use them.
//
// All that <keel/box2d_native.hpp> says of pointers and writes holds for these ids too. Do not
// change a material, a filter or a callback either.
#pragma once

#include <vector>

#include "keel/ids.hpp"

struct b2BodyId;
struct b2JointId;
struct b2ShapeId;
struct b2WorldId;

namespace keel {
class PhysicsWorld;
}

namespace keel::box2d3_native {

/// Returns a null id if the world runs on another adapter. The first step and a restore may replace
/// it.
b2WorldId world(const PhysicsWorld& owner);

/// Returns a null id on another adapter, for a stale id, and while the body is disabled.
b2BodyId body(const PhysicsWorld& owner, BodyId id);

/// Returns the collider's shapes, or none where `body` would be null. An outline has two for each
/// segment, and a polygon of more than 8 corners has several. A sensor's are not sensors to Box2D.
std::vector<b2ShapeId> shapes(const PhysicsWorld& owner, ColliderId id);

/// A weld, revolute or prismatic joint, or for a rope or a spring a distance joint. In a joint to
/// the world, the world is body A. A weld's or a slider's anchors are not the authored ones.
///
/// A null id on another adapter, for a stale id, and while one of its bodies is disabled or neither
/// is dynamic.
b2JointId joint(const PhysicsWorld& owner, JointId id);

}  // namespace keel::box2d3_native
