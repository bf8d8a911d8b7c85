// With sub-steps, forces, events, reactions and kinematic targets still mean one whole step.
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(SubSteps);

constexpr int kCounts[] = {2, 3, 8, 64};

TEST_P(SubSteps, AFallIsThatOfAsManyShortSteps) {
  for (const int count : kCounts) {
    open();
    const RigidBody stepped = add(ball());
    step(20 * count, kDt / static_cast<float>(count));
    const Vec3 expected = stepped.position();

    open({.subSteps = count});
    const RigidBody body = add(ball());
    step(20);
    EXPECT_THAT(body.position(), isNear(expected)) << count;
    EXPECT_EQ(world->stepCount(), 20U);
    ASSERT_EQ(world->movedBodies().size(), 1U);
    EXPECT_NEAR(body.interpolatedPose(0).position.y - body.position().y, 19.5F * kG * kDt * kDt,
                kG * kDt * kDt / 2);
  }
}

TEST_P(SubSteps, AForceLastsTheStepAndAnImpulseCountsOnce) {
  for (const int count : kCounts) {
    open({.gravity = kNoGravity, .subSteps = count});
    const RigidBody pushed = add(ball());
    const RigidBody kicked = add(ball({0, 5}));
    pushed.applyForce({60, 0});
    pushed.applyTorque({0, 0, 6});
    kicked.applyImpulse({2, 0});
    step(3);
    EXPECT_THAT(pushed.linearVelocity(), isNear({1, 0})) << count;
    const float moment = planar() ? 0.125F : 0.1F;  // of a disc, and of a ball
    EXPECT_NEAR(pushed.angularVelocity().z, 6 * kDt / moment, kRounding) << count;
    EXPECT_THAT(kicked.linearVelocity(), isNear({2, 0})) << count;
  }
}

TEST_P(SubSteps, AKinematicBodyReachesItsTargetAtAnEvenSpeed) {
  for (const int count : kCounts) {
    open({.gravity = kNoGravity, .subSteps = count});
    const RigidBody ram = add(ball().as(BodyType::KinematicPosition));
    const RigidBody pushed = add(ball({1, 0}));
    for (int done = 1; done <= 30; ++done) {
      const Vec3 target{3 * kDt * static_cast<float>(done), 0};
      ram.setKinematicTarget({target});
      step();
      ASSERT_EQ(ram.position(), target);
    }
    // Pushing it out of an overlap may add a little.
    EXPECT_NEAR(pushed.linearVelocity().x, 3, 0.15F) << count;
  }
}

TEST_P(SubSteps, ABounceWithinAStepIsOneEventWithItsWholeImpulse) {
  KEEL_NEEDS(QueryType::Overlap);
  for (const int count : kCounts) {
    open({.gravity = kNoGravity, .subSteps = count});
    add(ground());
    const RigidBody body =
        add(ball({0, 0.83F}).moving({0, -6}).with(&ColliderDesc::restitution, 0.5F));
    step(20);
    EXPECT_NEAR(body.linearVelocity().y, 3, 0.03F) << count;
    ASSERT_EQ(log.starts.size(), 1U) << count;
    EXPECT_EQ(log.ends.size(), 1U) << count;
    EXPECT_NEAR(length(log.starts[0].totalImpulse), 9, 0.09F) << count;
  }
}

TEST_P(SubSteps, ARestingBodyStaysOnceInEachStepWithItsWeight) {
  for (const int count : kCounts) {
    open({.subSteps = count});
    add(ground());
    add(ball({0, 0.5F}).sleepless());
    const Subscription stays = world->on<CollisionStay>([](const CollisionStay&) {});
    step(30);
    log.clear();
    step(5);
    ASSERT_EQ(log.stays.size(), 5U) << count;
    EXPECT_TRUE(log.pairsUnchanged());
    EXPECT_NEAR(length(log.stays.back().totalImpulse), kG * kDt, kG * kDt / 50) << count;
  }
}

TEST_P(SubSteps, AJointReportsItsLoadAndBreaksAboveIt) {
  KEEL_NEEDS(JointType::Hinge, Feature::JointReactions);
  for (const int count : kCounts) {
    open({.subSteps = count});
    const auto hang = [this](float x, float breakForce) {
      return join({.bodyA = add(ball({x, 0}).sleepless()),
                   .kind = HingeJoint{},
                   .anchor = Vec3{x, 1},
                   .breakForce = breakForce});
    };
    const Joint strong = hang(0, 1.3F * kG);
    const Joint weak = hang(5, 0.8F * kG);
    step(30);
    EXPECT_NEAR(length(strong.reaction().force), kG, kG / 50) << count;
    EXPECT_TRUE(weak.broken());
    EXPECT_EQ(log.breaks.size(), 1U);
  }
}

TEST_P(SubSteps, BodiesSleepAfterTheSameTime) {
  KEEL_NEEDS(Feature::Sleep);
  for (const int count : kCounts) {
    open({.subSteps = count});
    add(ground());
    const RigidBody body = add(ball({0, 0.5F}));
    run(0.4F);
    EXPECT_FALSE(body.sleeping()) << count;
    run(0.8F);
    EXPECT_TRUE(body.sleeping()) << count;
    EXPECT_EQ(log.sleeps.size(), 1U);
  }
}

TEST_P(SubSteps, ACountOutOfRangeIsRefused) {
  for (const int count : {0, -1, 65})
    EXPECT_TRUE(invalid(tryCreate({.subSteps = count}), {"subSteps"})) << count;
}

}  // namespace
}  // namespace keel::conformance
