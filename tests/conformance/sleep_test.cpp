// Falling asleep, the commands that wake, and the rule that any edit a sleeper would feel wakes it.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class SleepTest : public WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(Feature::Sleep);
  }

  // Builds a new world in which `sleeper` sleeps on `slab`, and `bystander` on a slab far away.
  void settle() {
    open();
    surface = *world->addMaterial({});
    slab = add(ground(2).with(&ColliderDesc::material, surface));
    add(ground(2).with(&BodyDesc::position, {20, -0.5F}));
    sleeper = add(ball({0, 0.5F}).with(&BodyDesc::userData, 7));
    bystander = add(ball({20, 0.5F}));
    runUntilAsleep(sleeper);
    runUntilAsleep(bystander);
    log.clear();
  }

  // Whether `edit` leaves the sleeper awake after the next step.
  bool wakes(const std::function<void()>& edit) {
    settle();
    edit();
    step();
    EXPECT_TRUE(bystander.sleeping());
    if (!sleeper.sleeping()) {
      EXPECT_EQ(log.wakes, (std::vector<BodyWake>{{sleeper, 7}}));
    }
    return !sleeper.sleeping();
  }

  Material surface;
  RigidBody slab, sleeper, bystander;
};

KEEL_SUITE_ON(Sleep, SleepTest);

TEST_P(Sleep, ARestingBodyFallsAsleepOnceAndKeepsItsContact) {
  add(ground());
  const RigidBody body = add(ball({0, 1}).with(&BodyDesc::userData, 7));
  runUntilAsleep(body);
  const Pose pose = body.pose();
  run(2);
  EXPECT_EQ(log.sleeps, (std::vector<BodySleep>{{body, 7}}));
  EXPECT_EQ(body.pose(), pose);
  EXPECT_EQ(body.linearVelocity(), Vec3{});
  body.wake();
  step(5);
  EXPECT_EQ(log.wakes.size(), 1U);
  EXPECT_EQ(log.starts.size(), 1U);
  EXPECT_EQ(log.ends.size(), 0U);
}

TEST_P(Sleep, ABodyOrAWorldCanOptOut) {
  const RigidBody restless = add(ball().weightless().sleepless().asleep());
  run(3);
  EXPECT_FALSE(restless.sleeping());
  EXPECT_TRUE(refused(restless.sleep(), ErrorCode::InvalidState, {"sleep"}));
  open({.sleeping = {.enabled = false}});
  const RigidBody body = add(ball().weightless().asleep());
  run(3);
  EXPECT_FALSE(body.sleeping());
  EXPECT_TRUE(refused(body.sleep(), ErrorCode::InvalidState));
}

TEST_P(Sleep, ABodyCreatedAsleepHangsUntilItIsWoken) {
  const RigidBody body = add(ball({0, 5}).asleep());
  run(1);
  EXPECT_EQ(body.position(), (Vec3{0, 5}));
  EXPECT_TRUE(log.sleeps.empty() && log.wakes.empty());
  body.wake();
  run(1);
  EXPECT_THAT(body.linearVelocity(), isNear({0, -kG}));
}

TEST_P(Sleep, OnlyBodiesBelowTheLinearThresholdSleep) {
  KEEL_NEEDS(Tuning::SleepLinearThreshold);
  open({.gravity = kNoGravity, .sleeping = {.linearThreshold = 1.0F}});
  const RigidBody slow = add(ball().moving({0.7F, 0}));
  const RigidBody fast = add(ball({0, 5}).moving({1.4F, 0}));
  run(3);
  EXPECT_TRUE(slow.sleeping());
  EXPECT_FALSE(fast.sleeping());
}

TEST_P(Sleep, OnlyBodiesBelowTheAngularThresholdSleep) {
  KEEL_NEEDS(Tuning::SleepAngularThreshold);
  open({.gravity = kNoGravity, .sleeping = {.angularThreshold = 1.0F}});
  const RigidBody slow = add(ball().spinning(0.7F));
  const RigidBody fast = add(ball({0, 5}).spinning(1.4F));
  run(3);
  EXPECT_TRUE(slow.sleeping());
  EXPECT_FALSE(fast.sleeping());
}

TEST_P(Sleep, ABodySleepsAfterTheAuthoredTime) {
  KEEL_NEEDS(Tuning::SleepSeconds);
  for (const float seconds : {0.2F, 2.0F}) {
    open({.gravity = kNoGravity, .sleeping = {.seconds = seconds}});
    runUntilAsleep(add(ball()));
    EXPECT_NEAR(world->time(), seconds,
                2.5 * kDt);  // A solver may count from either end of a step.
  }
}

TEST_P(Sleep, ABodyDoesNotSleepWhileItIsPushedOutOfAnOverlap) {
  KEEL_NEEDS(Tuning::SleepSeconds);
  open({.gravity = kNoGravity, .sleeping = {.seconds = 3 * kDt}});
  add(fixed(round(10)));
  const RigidBody body = add(ball({0, 5}));
  run(3);
  EXPECT_GT(body.position().y, 10.5F - 2 * slop());
}

TEST_P(Sleep, WakingAnAwakeBodyRestartsItsTimer) {
  const RigidBody body = add(ball().weightless());
  for (int done = 0; done < 180; ++done) {
    body.wake();
    step();
  }
  EXPECT_TRUE(log.sleeps.empty());
}

TEST_P(Sleep, ABodyThatIsPutToSleepLosesItsVelocity) {
  const RigidBody body = add(ball().moving({3, 0}).spinning(1));
  body.sleep();
  step();
  EXPECT_TRUE(body.sleeping());
  EXPECT_EQ(log.sleeps.size(), 1U);
  EXPECT_EQ(body.position(), Vec3{});
  body.wake();
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({0, -kG * kDt}));
  EXPECT_THAT(body.angularVelocity(), isNear({}));
}

TEST_P(Sleep, OfSleepWakeAndAPushTheLastWins) {
  EXPECT_TRUE(wakes([&] {
    sleeper.sleep();
    sleeper.wake();
  }));
  EXPECT_TRUE(wakes([&] {
    sleeper.sleep();
    sleeper.applyImpulse({1, 0});
  }));
  EXPECT_TRUE(wakes([&] {
    sleeper.sleep();
    sleeper.setLinearVelocity({1, 0});
  }));
  EXPECT_FALSE(wakes([&] {
    sleeper.wake();
    sleeper.sleep();
  }));
  EXPECT_FALSE(wakes([&] {
    sleeper.applyForce({9, 0});
    sleeper.sleep();
  }));
  EXPECT_FALSE(wakes([&] {
    sleeper.setLinearVelocity({1, 0});
    sleeper.sleep();
  }));
}

TEST_P(Sleep, APushWakesUnlessItIsZero) {
  for (const float size : {0.0F, 1e-3F}) {
    const bool expected = size != 0;
    EXPECT_EQ(wakes([&] { sleeper.applyForce({size, 0}); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.applyImpulse({size, 0}); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.applyForceAtPoint({size, 0}, {0, 1}); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.applyImpulseAtPoint({size, 0}, {0, 1}); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.applyTorqueZ(size); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.applyAngularImpulseZ(size); }), expected);
  }
}

TEST_P(Sleep, AWriteWakesItsBodyUnlessToldNotTo) {
  KEEL_NEEDS(Need::LiveProperties);
  for (const Wake wake : {Wake::Yes, Wake::No}) {
    const bool expected = wake == Wake::Yes;
    EXPECT_EQ(wakes([&] { sleeper.teleport({0, 5}, {}, wake); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.setLinearVelocity({1, 0}, wake); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.setAngularVelocityZ(1, wake); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.setMass(5.0F, wake); }), expected);
    EXPECT_EQ(wakes([&] { sleeper.setGravityScale(2, wake); }), expected);
  }
}

TEST_P(Sleep, ASleeperKeepsAVelocityUntilItIsWoken) {
  const RigidBody body = add(ball().weightless().asleep());
  body.setLinearVelocity({3, 0}, Wake::No);
  step(5);
  EXPECT_EQ(body.position(), Vec3{});
  EXPECT_EQ(body.linearVelocity(), (Vec3{3, 0}));
  body.wake();
  step();
  EXPECT_THAT(body.position(), isNear({3 * kDt, 0}));
}

TEST_P(Sleep, AVelocityThatIsWrittenAfterSleepIsKept) {
  const RigidBody body = add(ball().weightless().spinning(2));
  body.sleep();
  body.setLinearVelocity({3, 0}, Wake::No);
  step();
  EXPECT_TRUE(body.sleeping());
  body.wake();
  step();
  EXPECT_THAT(body.linearVelocity(), isNear({3, 0}));
  EXPECT_THAT(body.angularVelocity(), isNear({}));
}

TEST_P(Sleep, UpdatingTheSleepFlagActsAtOnce) {
  const RigidBody body = add(ball());
  for (const bool asleep : {true, false}) {
    BodyDesc desc = body.desc();
    desc.sleeping = asleep;
    body.update(desc);
    EXPECT_EQ(body.sleeping(), asleep);
    step();
    EXPECT_EQ(body.position().y == 0, asleep);
  }
}

TEST_P(Sleep, AnImpactWakesASleeper) {
  EXPECT_TRUE(wakes([&] {
    add(ball({-1.2F, 0.5F}).moving({5, 0}));
    step(5);
  }));
}

// The impact leaves both balls slow enough to sleep, however short the step.
TEST_P(Sleep, ANudgedSleeperIsSeenToWakeAndToMove) {
  KEEL_NEEDS(Tuning::SleepLinearThreshold, Tuning::SleepSeconds, QueryType::Raycast);
  open({.gravity = kNoGravity, .sleeping = {.linearThreshold = 1.4F, .seconds = kDt / 2}});
  const RigidBody nudged = add(ball().asleep());
  add(ball({-1.2F, 0}).moving({1.5F, 0}));
  run(1);
  EXPECT_EQ(log.wakes, (std::vector<BodyWake>{{nudged, 0}}));
  EXPECT_TRUE(nudged.sleeping());
  const std::optional<CastHit> hit = world->raycast({{5, 0}, {-1, 0}});
  ASSERT_TRUE(hit);
  EXPECT_NEAR(hit->point.x, nudged.position().x + 0.5F, kRounding);
}

KEEL_SUITE_ON(Waking, SleepTest);

TEST_P(Waking, LosingItsSupportWakesASleeper) {
  EXPECT_TRUE(wakes([&] { world->removeBody(slab); }));
  EXPECT_TRUE(wakes([&] { world->removeCollider(colliderOf(slab)); }));
  EXPECT_TRUE(wakes([&] { slab.setEnabled(false); }));
  EXPECT_TRUE(wakes([&] { slab.ignore(sleeper); }));
  EXPECT_TRUE(wakes([&] { colliderOf(slab).setFilter({.mask = 0}); }));
  EXPECT_TRUE(wakes([&] { colliderOf(sleeper).setFilter({.mask = 0}); }));
}

TEST_P(Waking, ASupportBecomingASensorWakesASleeper) {
  KEEL_NEEDS(Need::Sensors, Need::Crates);
  EXPECT_TRUE(wakes([&] { colliderOf(slab).setSensor(true); }));
}

TEST_P(Waking, MovingOrReshapingItsSupportWakesASleeper) {
  EXPECT_TRUE(wakes([&] { slab.teleport({0, -5}, {}, Wake::No); }));
  EXPECT_TRUE(wakes([&] { colliderOf(slab).setShape(box(2, 0.1F)); }));
  EXPECT_TRUE(wakes([&] { colliderOf(sleeper).setShape(round(0.25F)); }));
  EXPECT_TRUE(wakes([&] {
    slab.setControlMode(BodyType::KinematicVelocity);
    slab.setLinearVelocity({0, -1});
  }));
  EXPECT_TRUE(wakes([&] {
    slab.setControlMode(BodyType::KinematicPosition);
    slab.setKinematicTarget({{0, -1}});
  }));
}

TEST_P(Waking, SomethingSolidAppearingInItWakesASleeper) {
  const Sketch intruder = fixed(round(0.5F), {0.8F, 0.5F});
  EXPECT_TRUE(wakes([&] { add(intruder); }));
  EXPECT_TRUE(wakes([&] { add(fixed(round(0.5F), {0, 9})).teleport(intruder.position); }));
  EXPECT_TRUE(wakes([&] { add(intruder.with(&BodyDesc::enabled, false)).setEnabled(true); }));
  EXPECT_TRUE(wakes([&] {
    world->addCollider(slab, {.shape = round(0.5F), .offset = {{0.8F, 1}}});
  }));
}

TEST_P(Waking, EditingTheMaterialItRestsOnWakesASleeper) {
  KEEL_NEEDS(Need::LiveProperties);
  EXPECT_TRUE(wakes([&] { surface.update({.friction = 0}); }));
  EXPECT_TRUE(wakes([&] { colliderOf(slab).setFriction(0.0F); }));
}

TEST_P(Waking, EditsThatItWouldNotFeelLeaveASleeperAsleep) {
  KEEL_NEEDS(Need::Sensors);
  EXPECT_FALSE(wakes([&] { sleeper.update(sleeper.desc()); }));
  EXPECT_FALSE(wakes([&] { slab.teleport(slab.position(), slab.rotation()); }));
  EXPECT_FALSE(wakes([&] { colliderOf(slab).update(colliderOf(slab).desc()); }));
  EXPECT_FALSE(wakes([&] { surface.update(surface.desc()); }));
  EXPECT_FALSE(wakes([&] { world->setGravity(*world->options().gravity); }));
  EXPECT_FALSE(wakes([&] { world->removeBody(add(fixed(round(1), {0, 9}))); }));
  EXPECT_FALSE(wakes([&] { add(zone({}, 3)); }));
}

TEST_P(Waking, NewGravityWakesTheSleepersThatItActsOn) {
  const RigidBody heavy = add(ball().asleep());
  const RigidBody floating = add(ball({5, 0}).weightless().asleep());
  world->setGravity({0, 3});
  step();
  EXPECT_THAT(heavy.linearVelocity(), isNear({0, 3 * kDt}));
  EXPECT_TRUE(floating.sleeping());
}

TEST_P(Waking, ASleeperInMidAirFallsWhenItIsGivenWeight) {
  KEEL_NEEDS(Need::LiveProperties);
  const RigidBody body = add(ball({0, 10}).weightless());
  runUntilAsleep(body);
  body.setGravityScale(1);
  run(1);
  EXPECT_NEAR(body.position().y, 5.1F, 0.1F);  // The integrator is 8 cm ahead of the parabola.
}

TEST_P(Waking, AWholeStackFallsWhenItsSlabIsRemoved) {
  KEEL_NEEDS(Need::Crates);
  slab = add(fixed(box(2, 0.5F), {0, 4.5F}));
  const RigidBody stack[] = {add(crate({0, 5.5F})), add(crate({0, 6.5F})), add(crate({0, 7.5F}))};
  for (const RigidBody body : stack) runUntilAsleep(body);
  world->removeBody(slab);
  run(0.6F);
  EXPECT_LT(stack[0].position().y, 4.5F);
  EXPECT_LT(stack[1].position().y, 5.5F);
  EXPECT_LT(stack[2].position().y, 6.5F);
}

TEST_P(Waking, ABodyCreatedAsleepFallsWhenItsSupportIsRemoved) {
  slab = add(ground(2));
  sleeper = add(ball({0, 0.5F}).asleep());
  step();
  world->removeBody(slab);
  run(1);
  EXPECT_LT(sleeper.position().y, -3);
}

}  // namespace
}  // namespace keel::conformance
