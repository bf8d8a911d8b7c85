// The Box2D objects behind ids.
#include "keel/box2d_native.hpp"

#include <box2d/box2d.h>

#include "conformance/fixture.hpp"
#include "keel/box2d.hpp"
#include "support/forwarding_adapter.hpp"

namespace keel::conformance {
namespace {

namespace native = box2d_native;

KEEL_SUITE(Box2dNativeElsewhere);

TEST_P(Box2dNativeElsewhere, OnlyBox2dAnswers) {
  const bool box2d = world->adapter().name() == "box2d";
  const RigidBody body = add(ball());
  EXPECT_EQ(native::world(*world) != nullptr, box2d);
  EXPECT_EQ(native::body(*world, body.id()) != nullptr, box2d);
  EXPECT_EQ(native::fixtures(*world, colliderOf(body).id()).size(), box2d ? 1U : 0U);
  EXPECT_EQ(native::joint(*world, {}), nullptr);
}

class Box2dNative : public WorldTest {
  std::unique_ptr<SolverAdapter> makeAdapter() override {
    return std::make_unique<ForwardingAdapter>(makeBox2dAdapter(), std::make_shared<Tap>());
  }
};
INSTANTIATE_TEST_SUITE_P(, Box2dNative,
                         testing::Values(Solver{makeBox2dAdapter, Dimension::Two, "wrapped"}),
                         testing::PrintToStringParamName());

TEST_P(Box2dNative, IdsLeadToTheirObjects) {
  open(kWeightless);
  add(ball({9, 9}));
  const RigidBody body = add(ball({1, 2}).plus({.shape = Capsule{0.25F, 1}}));
  const Joint hinge = world->addJoint({.bodyA = body.id(), .kind = HingeJoint{}}).value();

  b2Body* found = native::body(*world, body.id());
  ASSERT_NE(found, nullptr);
  EXPECT_EQ(found->GetWorld(), native::world(*world));
  EXPECT_EQ(found->GetPosition(), b2Vec2(1, 2));
  EXPECT_EQ(native::fixtures(*world, colliderOf(body, 0).id()).at(0)->GetShape()->m_radius, 0.5F);
  const std::vector<b2Fixture*> pieces = native::fixtures(*world, colliderOf(body, 1).id());
  EXPECT_EQ(pieces.size(), 3U);
  for (b2Fixture* piece : pieces) EXPECT_EQ(piece->GetBody(), found);

  b2Joint* joint = native::joint(*world, hinge.id());
  ASSERT_NE(joint, nullptr);
  EXPECT_EQ(joint->GetType(), e_revoluteJoint);
  EXPECT_EQ(joint->GetBodyB(), found);

  found->SetAngularVelocity(3);
  step();
  EXPECT_NEAR(body.angularVelocity().z, 3, kRounding);
}

TEST_P(Box2dNative, WhatIsNotInTheSolverIsNull) {
  const RigidBody body = add(ball());
  const ColliderId collider = colliderOf(body).id();
  const JointId joint = world->addJoint({.bodyA = body.id()}).value().id();
  const auto expectAbsent = [&] {
    EXPECT_EQ(native::body(*world, body.id()), nullptr);
    EXPECT_THAT(native::fixtures(*world, collider), testing::IsEmpty());
    EXPECT_EQ(native::joint(*world, joint), nullptr);
  };
  body.setEnabled(false);
  expectAbsent();

  world->removeBody(body.id());
  const RigidBody successor = add(ball());  // in the same slots
  ASSERT_TRUE(world->addJoint({.bodyA = successor.id()}));
  expectAbsent();
  EXPECT_EQ(native::body(*world, {}), nullptr);
  EXPECT_EQ(native::body(*world, BodyId::fromBits(~std::uint64_t{})), nullptr);

  world->dispose();
  EXPECT_EQ(native::world(*world), nullptr);
  EXPECT_EQ(native::body(*world, successor.id()), nullptr);
}

TEST_P(Box2dNative, TheWorldListsIdleObjectsBetweenSteps) {
  add(ground());
  const RigidBody sleeper = add(crate({0, 0.5F}));
  join({.bodyA = sleeper.id(), .kind = HingeJoint{}});
  runUntilAsleep(sleeper);
  add(crate({5, 0.5F}));
  step();
  ASSERT_TRUE(sleeper.sleeping());

  const auto lengthOf = [](const auto* item) {
    int length = 0;
    for (; item != nullptr; item = item->GetNext()) ++length;
    return length;
  };
  const b2World& solver = *native::world(*world);
  EXPECT_EQ(lengthOf(solver.GetBodyList()), 4);  // with the body for joints to the world
  EXPECT_EQ(solver.GetBodyCount(), 4);
  EXPECT_EQ(lengthOf(solver.GetContactList()), 2);
  EXPECT_EQ(solver.GetContactCount(), 2);
  EXPECT_EQ(lengthOf(solver.GetJointList()), 1);
  EXPECT_EQ(solver.GetJointCount(), 1);
}

}  // namespace
}  // namespace keel::conformance
