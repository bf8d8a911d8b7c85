// Reaching Jolt's own objects through <keel/jolt_native.hpp>.
#include "keel/jolt_native.hpp"

#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <gtest/gtest.h>

#include <memory>

#include "keel/jolt.hpp"
#include "keel/keel.hpp"
#include "support/forwarding_adapter.hpp"

namespace keel {
namespace {

using conformance::ForwardingAdapter;

class JoltNative : public testing::Test {
 protected:
  static PhysicsWorld over(std::unique_ptr<SolverAdapter> adapter) {
    return *PhysicsWorld::create(std::move(adapter), {.dimension = Dimension::Three});
  }

  RigidBody addBall(Vec3 position = {}) {
    return *world.addBody(
        {.type = BodyType::Dynamic, .position = position, .colliders = {{.shape = Sphere{0.5F}}}});
  }

  PhysicsWorld world = over(makeJoltAdapter());
};

TEST_F(JoltNative, AWriteToABodyReachesTheSimulation) {
  const RigidBody ball = addBall({1, 2, 3});
  JPH::Body* body = jolt_native::body(world, ball);
  ASSERT_NE(body, nullptr);
  EXPECT_EQ(body->GetPosition().GetZ(), 3);
  EXPECT_TRUE(jolt_native::world(world)->GetBodyInterface().IsActive(body->GetID()));

  body->GetMotionProperties()->SetMaxLinearVelocity(1);
  for (int i = 0; i < 30; ++i) ASSERT_TRUE(world.step(1.0F / 60));
  EXPECT_FLOAT_EQ(ball.linearVelocity().y, -1);
}

TEST_F(JoltNative, EachColliderHasItsOwnShapeUntilItIsRemoved) {
  const RigidBody ball = addBall();
  const ColliderId small =
      *world.addCollider(ball, {.shape = Sphere{0.25F}, .offset = {{1, 0, 0}}});
  const JPH::Shape* shape = jolt_native::shape(world, small);
  ASSERT_NE(shape, nullptr);
  ASSERT_EQ(shape->GetSubType(), JPH::EShapeSubType::Sphere);
  EXPECT_EQ(static_cast<const JPH::SphereShape*>(shape)->GetRadius(), 0.25F);

  world.removeCollider(small);
  EXPECT_EQ(jolt_native::shape(world, small), nullptr);
}

TEST_F(JoltNative, AHingeIsJoltsOwnAndOutlastsTheSystemsGrowth) {
  const RigidBody ball = addBall();
  const Joint hinge =
      *world.addJoint({.bodyA = ball, .kind = HingeJoint{}, .anchor = Vec3{0.6F, 0, 0}});
  const JPH::uint room = jolt_native::world(world)->GetMaxBodies();
  for (JPH::uint i = 0; i < room; ++i) ASSERT_TRUE(world.addBody({}));
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(world.step(1.0F / 60));
  EXPECT_GT(jolt_native::world(world)->GetMaxBodies(), room);

  const JPH::TwoBodyConstraint* constraint = jolt_native::joint(world, hinge);
  ASSERT_NE(constraint, nullptr);
  ASSERT_EQ(constraint->GetSubType(), JPH::EConstraintSubType::Hinge);
  EXPECT_EQ(constraint->GetBody2(), jolt_native::body(world, ball));
  EXPECT_GT(hinge.position(), 0.3F);
  EXPECT_NEAR(static_cast<const JPH::HingeConstraint*>(constraint)->GetCurrentAngle(),
              hinge.position(), 1e-5F);  // two roundings of one angle
}

TEST_F(JoltNative, ANullOrStaleIdGivesNullEvenOnceItsSlotIsTaken) {
  const BodyId body = addBall();
  const ColliderId collider = *world.addCollider(body, {.shape = Sphere{1}});
  const JointId joint = *world.addJoint({.bodyA = body});
  const auto findsNone = [this](BodyId b, ColliderId c, JointId j) {
    return jolt_native::body(world, b) == nullptr && jolt_native::shape(world, c) == nullptr &&
           jolt_native::joint(world, j) == nullptr;
  };
  EXPECT_TRUE(findsNone({}, {}, {}));
  EXPECT_TRUE(findsNone(BodyId::fromBits(999), ColliderId::fromBits(999), JointId::fromBits(999)));

  world.removeBody(body);
  EXPECT_TRUE(findsNone(body, collider, joint));
  EXPECT_TRUE(findsNone({}, {}, {}));

  const BodyId next = addBall();
  ASSERT_TRUE(world.addCollider(next, {.shape = Sphere{1}}));
  ASSERT_TRUE(world.addJoint({.bodyA = next}));
  EXPECT_TRUE(findsNone(body, collider, joint));
}

TEST_F(JoltNative, OnlyAnAdapterThatPassesTheCallOnLeadsToJolt) {
  const auto tap = std::make_shared<conformance::Tap>();
  struct Opaque final : ForwardingAdapter {
    using ForwardingAdapter::ForwardingAdapter;
    void* native(const void* /*key*/) const override { return nullptr; }
  };
  EXPECT_NE(jolt_native::world(over(std::make_unique<ForwardingAdapter>(makeJoltAdapter(), tap))),
            nullptr);

  world = over(std::make_unique<Opaque>(makeJoltAdapter(), tap));
  EXPECT_EQ(jolt_native::world(world), nullptr);
  EXPECT_EQ(jolt_native::body(world, addBall()), nullptr);
}

}  // namespace
}  // namespace keel
