// One test for each behaviour of Box2D 3.1 alone that its adapter works around.
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <new>
#include <set>
#include <thread>

#include "conformance/fixture.hpp"
#include "keel/box2d.hpp"
#include "support/counting_allocator.hpp"

namespace keel::conformance {
namespace {

class Box2d3 : public WorldTest {};
INSTANTIATE_TEST_SUITE_P(, Box2d3,
                         testing::Values(Solver{makeBox2dAdapter, Dimension::Two, "box2d3_2d"}),
                         testing::PrintToStringParamName());

TEST_P(Box2d3, AWorldPastTheEndOfItsTableIsRefusedUntilOneGoes) {
  std::vector<PhysicsWorld> others;
  while (others.size() < 127) others.push_back(*tryCreate({}));
  EXPECT_TRUE(refused(tryCreate({}), ErrorCode::LimitExceeded, {"128 worlds"}));
  others.pop_back();
  EXPECT_TRUE(tryCreate({}));
}

TEST_P(Box2d3, WorldsComeAndGoOnSeveralThreadsAtOnce) {
  std::atomic<int> landed{};
  const auto play = [&landed] {
    for (int round = 0; round < 200; ++round) {
      PhysicsWorld own = *PhysicsWorld::create(makeBox2dAdapter());
      own.addBody(ground());
      own.addBody(ball({0, 0.5F}));
      own.step(kDt);
      landed += static_cast<int>(own.events<CollisionStart>().size());
    }
  };
  std::thread other(play);
  play();
  other.join();
  EXPECT_EQ(landed, 400);
}

TEST_P(Box2d3, BodiesThatOnlyComeNearDoNotCollide) {
  open(kWeightless);
  add(wall(0.515F));
  const RigidBody body = add(ball().moving({0, 1}));
  step(10);
  EXPECT_TRUE(log.starts.empty());
  body.setLinearVelocity({0.2F, 0});
  step(10);
  EXPECT_EQ(log.starts.size(), 1U);
}

TEST_P(Box2d3, AnImpactIsMeasuredWhereverInTheStepItFalls) {
  for (const float gap : {0.0F, 0.006F, 0.012F, 0.016F, 0.03F}) {
    for (const float bounce : {0.0F, 0.8F}) {
      open(kWeightless);
      add(wall(0.5F + gap));
      add(ball().moving({1.1F, 0}).with(&ColliderDesc::restitution, bounce));
      runUntilStart();
      EXPECT_NEAR(log.starts[0].contact.impulse, 1.1F * (1 + bounce), 0.2F) << gap;
    }
  }
}

TEST_P(Box2d3, TwoFastBulletsMeetHeadOn) {
  open(kWeightless);
  const Sketch bullet = ball({}, 0.05F).with(&BodyDesc::ccd, CcdMode::Swept);
  const RigidBody left = add(bullet.moving({90, 0}));
  const RigidBody right = add(bullet.with(&BodyDesc::position, {7, 0}).moving({-90, 0}));
  step(6);
  EXPECT_EQ(log.starts.size(), 1U);
  EXPECT_THAT(left.position(), isNear({3.45F, 0}, slop(0.1F)));
  EXPECT_THAT(right.position(), isNear({3.55F, 0}, slop(0.1F)));
}

TEST_P(Box2d3, ASleeperThatIsMovedAwayForgetsWhatItTouched) {
  add(ground());
  const RigidBody lower = add(crate({0, 0.5F}));
  const RigidBody upper = add(crate({0, 1.5F}));
  runUntilAsleep(upper);
  upper.teleport({9, 9}, {}, Wake::No);
  lower.applyImpulse({1, 0});
  step(5);
  EXPECT_TRUE(upper.sleeping());
  EXPECT_EQ(upper.position(), (Vec3{9, 9}));
}

TEST_P(Box2d3, DampingHoldsWhenTheStepChangesLength) {
  open(kWeightless);
  const RigidBody body = add(ball().moving({10, 0}).with(&BodyDesc::linearDamping, 20));
  step(1, 0.05F);
  step(1, 0.2F);
  EXPECT_NEAR(body.linearVelocity().x, 10.0F / 2 / 5, kRounding);
}

TEST_P(Box2d3, ASmallBodyOnALongArmIsBroughtBackAndNotThrown) {
  const Vec3 place{24, -18};
  const RigidBody bead = add(ball(place, 0.1F).sleepless());
  join({.bodyA = bead.id(), .kind = RopeJoint{1}, .anchor = Vec3{}});
  bead.teleport(place + Vec3{3, -3});
  for (int done = 0; done < 300; ++done) {
    step();
    ASSERT_LT(length(bead.position()), 40) << done;
  }
  std::erase_if(diagnostics, [](const Report& told) {
    return told.message.find("clamps") != told.message.npos;
  });
  EXPECT_TRUE(warned({"put back"}));
}

// Only the first world of a process hooks Box2D, so this runs in a new one.
TEST(Box2d3DeathTest, TheGamesAllocatorTakesItsMemory) {
  const auto isHooked = [] {
    static conformance::CountingAllocator heap;
    setAllocator(&heap);
    PhysicsWorld game = *PhysicsWorld::create(makeBox2dAdapter());
    const bool taken = memoryInUse().solvers > 0 && heap.held > memoryInUse().solvers;
    game.dispose();
    return taken && memoryInUse().solvers == 0;
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(isHooked() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST_P(Box2d3, EveryColliderOfALongBodyDescribesItsOwnContact) {
  add(ground(200));
  Sketch comb = dynamic(box(0.4F, 0.5F), {0, 0.5F});
  for (int i = 1; i < 50; ++i)
    comb = comb.plus({.shape = box(0.4F, 0.5F), .offset = {{static_cast<float>(i), 0}}});
  add(comb);
  step();
  std::set<long> teeth;
  for (const CollisionStart& start : world->events<CollisionStart>())
    teeth.insert(std::lround(start.contact.pointOnA.x));
  EXPECT_EQ(teeth.size(), 50U);
}

}  // namespace
}  // namespace keel::conformance
