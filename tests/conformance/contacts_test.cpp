// Collision events: when they come and what they carry.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(Contacts);

TEST_P(Contacts, AStartNamesBothPartiesAndDescribesTheImpact) {
  for (const bool wallFirst : {true, false}) {
    SCOPED_TRACE(wallFirst);
    open(kWeightless);
    const Sketch obstacle = wall(2).with(&BodyDesc::userData, 1).with(&ColliderDesc::userData, 2);
    const Sketch thrown = ball()
                              .moving({5, 0})
                              .with(&BodyDesc::mass, 2.0F)
                              .with(&BodyDesc::userData, 3)
                              .with(&ColliderDesc::userData, 4);
    const RigidBody a = add(wallFirst ? obstacle : thrown);
    const RigidBody b = add(wallFirst ? thrown : obstacle);
    runUntilStart();

    const CollisionStart& start = log.starts[0];
    const Vec3 aToB{wallFirst ? -1.0F : 1.0F, 0};
    EXPECT_EQ(start.a, (Party{a, colliderOf(a), a.userData(), a.userData() + 1}));
    EXPECT_EQ(start.b, (Party{b, colliderOf(b), b.userData(), b.userData() + 1}));
    EXPECT_THAT(start.contact.normal, isNear(aToB));
    EXPECT_THAT(start.relativeVelocity, isNear(aToB * -5, 1));
    EXPECT_THAT(start.totalImpulse, isNear(aToB * 10, 2));
    EXPECT_NEAR(start.contact.impulse, 10, 2);
    // The ball covers 8 cm in a step, so it is found up to that far from just touching.
    EXPECT_THAT(start.contact.pointOnA, isNear({2, 0}, 0.1F));
    EXPECT_THAT(start.contact.pointOnB, isNear({2, 0}, 0.1F));
  }
}

TEST_P(Contacts, SeparationIsNegativeWhereTheyOverlap) {
  add(ground());
  add(ball({0, 0.3F}));
  step();
  ASSERT_EQ(log.starts.size(), 1U);
  const ContactPoint& point = log.starts[0].contact;
  EXPECT_LT(point.separation, -0.05F);  // It starts at -0.2, and may be measured after a push out.
  EXPECT_NEAR(dot(point.pointOnB - point.pointOnA, point.normal), point.separation, kRounding);
}

TEST_P(Contacts, RelativeVelocityIsThatOfThePointsAndIncludesSpin) {
  open(kWeightless);
  add(wall(1).frictionless());
  add(ball().frictionless().moving({2, 0}).spinning(4));
  runUntilStart();
  EXPECT_THAT(log.starts[0].relativeVelocity, isNear({2, 2}, 0.15F));  // Spin times 3 cm of depth.
}

TEST_P(Contacts, TwoDynamicBodiesConserveMomentum) {
  open(kWeightless);
  const RigidBody light = add(ball().moving({4, 0}).with(&ColliderDesc::restitution, 1.0F));
  const RigidBody heavy = add(ball({2, 0}).with(&BodyDesc::mass, 3.0F));
  run(1);
  EXPECT_THAT(light.linearVelocity(), isNear({-2, 0}, 0.01F));
  EXPECT_THAT(heavy.linearVelocity(), isNear({2, 0}, 0.01F));
  ASSERT_EQ(log.starts.size(), 1U);
  EXPECT_THAT(log.starts[0].totalImpulse, isNear({6, 0}, 1.2F));  // An estimate is good to 20%.
}

TEST_P(Contacts, ContactPointsListEveryPointOfAPairWithAnEvent) {
  KEEL_NEEDS(Need::Crates);
  const Collider floor = colliderOf(add(ground()));
  const Collider landed = colliderOf(add(crate({0, 1})));
  const Collider distant = colliderOf(add(crate({9, 9})));
  runUntilStart();
  const CollisionStart& start = log.starts[0];
  const std::span<const ContactPoint> points = world->contactPoints(floor, landed);
  EXPECT_GE(points.size(), planar() ? 2U : 3U);
  Vec3 sum;
  for (const ContactPoint& point : points) {
    EXPECT_THAT(point.normal, isNear({0, 1}));
    EXPECT_GE(point.impulse, 0);
    EXPECT_GE(point.separation, start.contact.separation);
    sum += point.normal * point.impulse;
  }
  EXPECT_THAT(start.totalImpulse, isNear(sum));
  EXPECT_NE(std::find(points.begin(), points.end(), start.contact), points.end());
  EXPECT_TRUE(world->contactPoints(floor, distant).empty());
  step();
  EXPECT_TRUE(world->contactPoints(floor, landed).empty());
}

TEST_P(Contacts, EachBounceIsAStartAndThenAnEndInALaterStep) {
  add(ground());
  add(ball({0, 2}).with(&ColliderDesc::restitution, 0.8F));
  for (std::size_t bounce = 1; bounce <= 3; ++bounce) {
    runUntilStart();
    EXPECT_EQ(log.ends.size(), bounce - 1);
    step(5);
    ASSERT_EQ(log.ends.size(), bounce);
    EXPECT_FALSE(log.ends.back().removed);
  }
}

TEST_P(Contacts, ASweptBounceWithinOneStepStillStartsAndEnds) {
  KEEL_NEEDS(CcdMode::Swept);
  open(kWeightless);
  add(wall(2));
  const RigidBody bullet = add(ball({}, 0.05F)
                                   .moving({90, 0})
                                   .with(&BodyDesc::ccd, CcdMode::Swept)
                                   .with(&ColliderDesc::restitution, 1.0F));
  runUntilStart();
  EXPECT_EQ(log.ends.size(), 0U);
  EXPECT_THAT(log.starts[0].relativeVelocity, isNear({90, 0}, 18));
  EXPECT_THAT(log.starts[0].totalImpulse, isNear({-180, 0}, 36));
  step(3);
  EXPECT_EQ(log.ends.size(), 1U);
  EXPECT_LT(bullet.position().x, 0);
}

TEST_P(Contacts, RemovingABodyEndsItsContactOnceWithItsUserData) {
  add(ground());
  const RigidBody body = add(ball({0, 1}).with(&BodyDesc::userData, 7));
  runUntilStart();
  const CollisionStart start = log.starts[0];
  world->removeBody(body);
  add(ball({0, 100}));  // Takes over the slot.
  log.clear();
  step();
  EXPECT_EQ(log.ends, (std::vector<CollisionEnd>{{start.a, start.b, true}}));
  EXPECT_EQ(start.b.bodyUserData, 7U);
  log.clear();
  run(1);
  EXPECT_TRUE(log.pairsUnchanged());
}

TEST_P(Contacts, AnEditThatPartsAPairEndsItInTheNextStepAwakeOrAsleep) {
  using Edit = std::function<void(RigidBody floor, RigidBody body)>;
  const std::pair<Edit, bool> edits[] = {
      {[&](RigidBody floor, RigidBody) { world->removeBody(floor); }, true},
      {[&](RigidBody, RigidBody body) { world->removeCollider(colliderOf(body)); }, true},
      {[](RigidBody floor, RigidBody) { floor.setEnabled(false); }, false},
      {[](RigidBody, RigidBody body) { body.setEnabled(false); }, false},
      {[](RigidBody floor, RigidBody body) { body.ignore(floor); }, false},
      {[&](RigidBody floor, RigidBody) { colliderOf(floor).setFilter({.groups = 0}); }, false},
      {[](RigidBody, RigidBody body) {
         body.teleport({0, 9});
       },
       false},
      {[](RigidBody, RigidBody body) {
         body.teleport({0, 9}, {}, Wake::No);
       },
       false},
  };
  for (const auto& edit : edits) {
    for (const float seconds : {0.1F, 3.0F}) {
      SCOPED_TRACE(testing::Message() << "edit " << &edit - edits << " after " << seconds << " s");
      open();
      const RigidBody floor = add(ground());
      const RigidBody body = add(ball({0, 0.5F}));
      run(seconds);
      edit.first(floor, body);
      step();
      ASSERT_EQ(log.ends.size(), 1U);
      EXPECT_EQ(log.ends[0].removed, edit.second);
    }
  }
}

TEST_P(Contacts, ResizingEndsNothing) {
  const Collider floor = colliderOf(add(ground(2)));
  add(ball({0, 0.5F}));
  run(0.2F);
  for (int done = 1; done <= 30; ++done) {
    floor.setShape(box(2 + 0.1F * static_cast<float>(done), 0.5F));
    step();
  }
  EXPECT_EQ(log.starts.size(), 1U);
  EXPECT_EQ(log.ends.size(), 0U);
}

TEST_P(Contacts, AStayCarriesTheWeightOfWhatRests) {
  add(ground());
  add(ball({0, 0.5F}).sleepless().with(&BodyDesc::mass, 3.0F));
  run(1);
  EXPECT_TRUE(log.stays.empty());
  world->collectStayEvents(true);
  step(10);
  ASSERT_EQ(log.stays.size(), 10U);
  const CollisionStay& stay = log.stays.back();
  EXPECT_THAT(stay.totalImpulse, isNear({0, 3 * kG * kDt}, 0.1F));  // 20%, as it may be estimated.
  EXPECT_EQ(world->contactPoints(stay.a.collider, stay.b.collider).size(), 1U);
}

TEST_P(Contacts, SolvedStayImpulsesCarryAWholeStack) {
  KEEL_NEEDS(Need::Crates);
  if (capabilities().stayImpulses != Impulses::Solved) GTEST_SKIP() << "Needs: solved impulses";
  add(ground());
  for (const float y : {0.5F, 1.5F, 2.5F}) add(crate({0, y}).sleepless());
  run(2);
  world->collectStayEvents(true);
  step();
  ASSERT_EQ(log.stays.size(), 3U);
  EXPECT_THAT(log.stays[0].totalImpulse, isNear({0, 3 * kG * kDt}, 0.02F));
}

TEST_P(Contacts, AStartUnderAStackHasTheMomentumThatItStopped) {
  KEEL_NEEDS(Need::Crates);
  if (capabilities().stayImpulses != Impulses::Solved) GTEST_SKIP() << "Needs: solved impulses";
  for (const int count : {2, 3, 5}) {
    for (const float speed : {2.0F, 6.0F}) {
      SCOPED_TRACE(testing::Message() << count << " crates at " << speed);
      open(kWeightless);
      const RigidBody floor = add(ground());
      std::vector<RigidBody> stack;
      stack.reserve(static_cast<std::size_t>(count));
      for (int level = 0; level < count; ++level)
        stack.push_back(add(crate({0, 0.5F + static_cast<float>(level)}).moving({0, -speed})));
      step();
      float stopped = 0;
      for (const RigidBody each : stack) stopped += each.mass() * (each.linearVelocity().y + speed);
      ASSERT_GT(stopped, 1.5F * speed);
      const auto start = std::ranges::find(log.starts, floor.id(),
                                           [](const CollisionStart& each) { return each.a.body; });
      ASSERT_NE(start, log.starts.end());
      EXPECT_NEAR(start->totalImpulse.y, stopped, stopped / 5);
    }
  }
}

TEST_P(Contacts, StaysBeginAfterTheStartAndPauseDuringSleep) {
  KEEL_NEEDS(Feature::Sleep);
  world->collectStayEvents(true);
  add(ground());
  const RigidBody body = add(ball({0, 0.6F}));
  runUntilStart();
  EXPECT_TRUE(log.stays.empty());
  runUntilAsleep(body);
  EXPECT_FALSE(log.stays.empty());
  log.clear();
  step(10);
  EXPECT_TRUE(log.stays.empty());
}

}  // namespace
}  // namespace keel::conformance
