// Bodies that fall below `WorldOptions::destroyBelowHeight`.
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class FallTest : public WorldTest {
 protected:
  void SetUp() override { open({.destroyBelowHeight = -1.0F}); }

  // It crosses the line in its first step.
  static Sketch diver(float x = 0) { return ball({x, -0.95F}).moving({0, -6}); }
};

KEEL_SUITE_ON(Falling, FallTest);

TEST_P(Falling, ABodyIsAnnouncedInOneStepAndRemovedByTheNext) {
  const RigidBody body = add(ball().with(&BodyDesc::userData, 7));
  while (log.falls.empty() && world->time() < 1) {
    EXPECT_GE(body.position().y, -1);
    step();
  }
  EXPECT_LT(body.position().y, -1);
  step();
  EXPECT_FALSE(body.valid());
  EXPECT_TRUE(world->movedBodies().empty());
  EXPECT_EQ(log.falls, (std::vector<FellOutOfWorld>{{body, 7}}));
}

TEST_P(Falling, WithNoHeightBodiesFallForEver) {
  open();
  const RigidBody body = add(ball({0, -5000}));
  step(3);
  EXPECT_TRUE(body.valid() && log.falls.empty());
}

TEST_P(Falling, TheOriginCountsAndIsInTheWorldsUnits) {
  open({.gravity = kNoGravity, .units = {.metersPerLength = 0.01F}, .destroyBelowHeight = -300.0F});
  add(ball({0, -300}, 50).with(&ColliderDesc::offset, {{0, -500}}));
  const RigidBody under = add(ball({0, -301}, 50).with(&ColliderDesc::offset, {{0, 500}}));
  step(3);
  EXPECT_EQ(log.falls, (std::vector<FellOutOfWorld>{{under}}));
}

TEST_P(Falling, OnlyEnabledDynamicBodiesFallAsleepOrNot) {
  const Sketch deep = ball({0, -9}).with(&ColliderDesc::filter, {.mask = 0});
  add(deep.as(BodyType::Static));
  add(deep.as(BodyType::KinematicVelocity).moving({0, -1}));
  add(deep.with(&BodyDesc::enabled, false));
  const RigidBody sleeper = add(deep.asleep());
  const RigidBody bare = add(deep.asleep().with(&BodyDesc::colliders, {}));
  const RigidBody carried = add(ball().asleep());
  carried.teleport({0, -9}, {}, Wake::No);
  step(3);
  EXPECT_EQ(log.falls, (std::vector<FellOutOfWorld>{{sleeper}, {bare}, {carried}}));
  EXPECT_EQ(world->bodyCount(), 3U);
}

TEST_P(Falling, AListenerCanSaveOrRemoveTheBody) {
  const std::function<void(RigidBody)> reactions[] = {
      [](RigidBody body) {
        body.teleport({0, 50});
      },
      [](RigidBody body) { body.setEnabled(false); },
      [](RigidBody body) { body.setControlMode(BodyType::Static); },
      [&](RigidBody body) {
        world->removeBody(body);
        add(ball({0, 50}));  // in the same slot
      }};
  for (const auto& react : reactions) {
    SetUp();
    const RigidBody body = add(diver());
    body.on<FellOutOfWorld>([&](FellOutOfWorld) { react(body); }).detach();
    step(5);
    EXPECT_EQ(world->bodyCount(), 1U);
    EXPECT_EQ(log.falls.size(), 1U);
  }
}

TEST_P(Falling, ASavedBodyIsAnnouncedAgainWhenItFallsAgain) {
  const RigidBody body = add(diver());
  body.on<FellOutOfWorld>([&](FellOutOfWorld) { body.teleport(diver().position); }).detach();
  step(3);
  EXPECT_EQ(log.falls.size(), 3U);
}

TEST_P(Falling, ItsPairsEndAndItsJointsGoWithIt) {
  KEEL_NEEDS(JointType::Rope, Need::Sensors);
  add(zone({}, 5));
  const RigidBody body = add(diver());
  const Joint rope = join({.bodyA = body, .kind = RopeJoint{9}});
  step(2);
  ASSERT_EQ(log.exits.size(), 1U);
  EXPECT_TRUE(log.exits[0].removed);
  EXPECT_FALSE(rope.valid() || rope.broken());
}

TEST_P(Falling, FallsComeAfterSleepsAndBreaks) {
  KEEL_NEEDS(JointType::Fixed, Feature::JointReactions, Feature::Sleep);
  add(diver());
  join({.bodyA = add(ball({5, 0})), .breakForce = 1});
  add(ball({9, 0})).sleep();
  std::string heard;
  world->on<FellOutOfWorld>([&](FellOutOfWorld) { heard += "fall "; }).detach();
  world->on<JointBreak>([&](JointBreak) { heard += "break "; }).detach();
  world->on<BodySleep>([&](BodySleep) { heard += "sleep "; }).detach();
  step();
  EXPECT_EQ(heard, "sleep break fall ");
}

TEST_P(Falling, UnderManualDispatchItsListenersHearOfItAfterItIsGone) {
  open({.destroyBelowHeight = -1.0F, .dispatch = Dispatch::Manual});
  const RigidBody body = add(diver());
  int heard = 0;
  const Subscription own = body.on<FellOutOfWorld>([&](FellOutOfWorld) { ++heard; });
  step(4);
  world->dispatchEvents();
  EXPECT_EQ(heard, 1);
  EXPECT_FALSE(body.valid() || own.connected());
}

TEST_P(Falling, ASleeperThatIsRestoredFromAWorldWithoutALimitFalls) {
  KEEL_NEEDS(Feature::Sleep);
  open();
  const BodyId deep = add(ball({0, -50}).asleep());
  step(3);
  const Snapshot saved = *world->createSnapshot();
  SetUp();
  ASSERT_TRUE(world->restoreSnapshot(saved, {Restore::Portable}));
  step(2);
  EXPECT_EQ(log.falls.size(), 1U);
  EXPECT_FALSE(world->body(deep).valid());
}

}  // namespace
}  // namespace keel::conformance
