// The Box2D 3 objects behind ids.
#include "keel/box2d3_native.hpp"

#include <box2d/box2d.h>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

namespace native = box2d3_native;

KEEL_SUITE(Box2d3Native);

TEST_P(Box2d3Native, IdsLeadToTheirObjectsOnThatAdapterAlone) {
  open(kWeightless);
  const RigidBody body = add(ball({1, 2}).plus({.shape = Capsule{0.25F, 1}}));
  const Joint hinge = join({.bodyA = body, .kind = HingeJoint{}});
  const b2BodyId found = native::body(*world, body);
  ASSERT_EQ(b2Body_IsValid(found), world->adapter().name() == "box2d3");
  ASSERT_EQ(b2World_IsValid(native::world(*world)), b2Body_IsValid(found));
  if (!b2Body_IsValid(found)) return;

  EXPECT_EQ(b2Body_GetPosition(found).y, 2);
  const std::vector<b2ShapeId> pieces = native::shapes(*world, colliderOf(body, 1));
  ASSERT_EQ(pieces.size(), 1U);
  EXPECT_EQ(b2Shape_GetType(pieces[0]), b2_capsuleShape);
  EXPECT_EQ(b2Joint_GetType(native::joint(*world, hinge)), b2_revoluteJoint);

  step();
  b2Body_SetAngularVelocity(native::body(*world, body), 3);
  step();
  EXPECT_NEAR(body.angularVelocityZ(), 3, kRounding);
}

TEST_P(Box2d3Native, WhatIsNotInTheSolverIsNull) {
  const RigidBody body = add(ball());
  const ColliderId collider = colliderOf(body);
  const JointId joint = join({.bodyA = body});
  world->removeBody(body);
  join({.bodyA = add(ball())});  // in the same slots
  EXPECT_FALSE(b2Body_IsValid(native::body(*world, body)));
  EXPECT_THAT(native::shapes(*world, collider), testing::IsEmpty());
  EXPECT_FALSE(b2Joint_IsValid(native::joint(*world, joint)));
}

}  // namespace
}  // namespace keel::conformance
