// Makes the Box2D joint that stands for each of Keel's, with Box2D 2.4.1's faults in it mended.
#pragma once

#include <box2d/box2d.h>

#include "keel/solver/joint_access.hpp"

namespace keel::box2d {

/// A `b2WeldJoint`, `b2RevoluteJoint`, `b2PrismaticJoint` or `b2DistanceJoint`, as yet without
/// limits or a motor. None of them minds whole turns in its bodies' angles.
b2Joint& makeJoint(const SolverJoint& record, b2Body& bodyA, b2Body& bodyB);

}  // namespace keel::box2d
