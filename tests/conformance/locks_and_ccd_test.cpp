// The two ways of holding a dynamic body back: axis locks and continuous collision detection.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(Locks);

TEST_P(Locks, ALockedAxisIgnoresGravityVelocityForcesAndImpulses) {
  KEEL_NEEDS(Feature::AxisLocks);
  const RigidBody body =
      add(ball({0, 5}).moving({1, 4}).with(&BodyDesc::lockTranslation, {.y = true}));
  body.applyForce({0, 100});
  body.applyImpulse({1, 100});
  run(0.5F);
  body.setLinearVelocity({2, 7});
  run(0.5F);
  EXPECT_THAT(body.position(), isNear({2, 5}));
  EXPECT_THAT(body.linearVelocity(), isNear({2, 0}));
}

TEST_P(Locks, LocksAreAlongWorldAxesAndHoldAgainstContacts) {
  KEEL_NEEDS(Feature::AxisLocks);
  add(ground().frictionless().with(&BodyDesc::rotation, Quat::fromAngle(0.4F)));
  const RigidBody body = add(ball({0, 2})
                                 .with(&BodyDesc::rotation, Quat::fromAngle(1))
                                 .with(&BodyDesc::lockTranslation, {.x = true}));
  run(2);
  EXPECT_NEAR(body.position().x, 0, kRounding);
  EXPECT_NEAR(body.position().y, 1 / std::cos(0.4F) - 0.5F, slop());
}

TEST_P(Locks, ABallThatCannotTurnSlidesToAStop) {
  KEEL_NEEDS(Feature::AxisLocks);
  add(ground());
  const RigidBody body = add(
      ball({0, 0.5F}).moving({3, 0}).spinning(5).with(&BodyDesc::lockRotation, {true, true, true}));
  body.applyTorqueZ(50);
  body.applyAngularImpulseZ(5);
  run(2);
  EXPECT_NEAR(angleBetween(body.rotation(), {}), 0, kRounding);
  EXPECT_THAT(body.linearVelocity(), isNear({}));
}

TEST_P(Locks, OnlyTheLockedRotationsAreLost) {
  KEEL_NEEDS(Feature::AxisLocks);
  const RigidBody body =
      add(ball().weightless().with(&BodyDesc::lockRotation, {true, true, false}));
  body.setAngularVelocity(planar() ? Vec3{0, 0, 3} : Vec3{1, 2, 3});
  step(5);
  EXPECT_THAT(body.angularVelocity(), isNear({0, 0, 3}));
}

TEST_P(Locks, ABodyLockedOnEveryAxisStaysAndStillReportsContacts) {
  KEEL_NEEDS(Feature::AxisLocks);
  add(ground());
  const RigidBody body = add(ball({0, 0.45F})
                                 .with(&BodyDesc::lockTranslation, {true, true, true})
                                 .with(&BodyDesc::lockRotation, {true, true, true}));
  step(10);
  EXPECT_THAT(body.position(), isNear({0, 0.45F}));
  EXPECT_EQ(log.starts.size(), 1U);
}

// The push is along the line between their centres, so it has no lever to turn the ball with.
TEST_P(Locks, APinnedBallThatIsPressedIntoAnotherDoesNotTurn) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (int trial = 0; trial < 24; ++trial) {
    open(kWeightless);
    const auto pinned = [](Vec3 at) {
      return ball(at).with(&BodyDesc::lockTranslation, {true, true, true});
    };
    const Vec3 other{1, 2};
    add(trial % 2 == 0 ? pinned(other) : fixed(round(0.5F), other));
    const Vec3 place = other + Quat::fromAngle(static_cast<float>(trial)) * Vec3{0.92F, 0};
    const RigidBody roller = add(pinned(place));
    step(30);
    EXPECT_THAT(roller.position(), isNear(place));
    EXPECT_NEAR(angleBetween(roller.rotation(), {}), 0, 0.01F) << trial;
  }
}

TEST_P(Locks, APinnedWheelPutsNoWeightOnTheFloorThatItGrazes) {
  KEEL_NEEDS(Feature::AxisLocks);
  add(ground());
  const RigidBody wheel =
      add(ball({0, 0.5F}).spinning(10).with(&BodyDesc::lockTranslation, {true, true, true}));
  run(0.5F);
  wheel.setGravityScale(2);
  run(0.5F);
  EXPECT_NEAR(wheel.angularVelocityZ(), 10, 0.1F);  // its weight would stop it in half a second
}

TEST_P(Locks, LocksCanBeSetAndLiftedByUpdate) {
  KEEL_NEEDS(Feature::AxisLocks);
  const RigidBody body = add(ball());
  BodyDesc desc = body.desc();
  desc.lockTranslation.y = true;
  body.update(desc);
  run(2);
  EXPECT_THAT(body.position(), isNear({}));
  desc = body.desc();
  desc.lockTranslation.y = false;
  body.update(desc);
  run(1);
  EXPECT_THAT(body.linearVelocity(), isNear({0, -kG}));
}

class BulletTest : public WorldTest {
 protected:
  void expectAThinWallStops(const Sketch& bullet) {
    add(wall(5.2F, 0.02F));
    const RigidBody body = add(bullet.weightless().moving({90, 0}));
    step(10);
    EXPECT_LT(body.position().x, 5.2F);
    EXPECT_EQ(log.starts.size(), 1U);
  }
};

KEEL_SUITE_ON(Ccd, BulletTest);

TEST_P(Ccd, ASweptBulletStopsAtAThinWall) {
  KEEL_NEEDS(CcdMode::Swept);
  expectAThinWallStops(ball({}, 0.05F).with(&BodyDesc::ccd, CcdMode::Swept));
}

TEST_P(Ccd, ASpeculativeBulletStopsAtAWallWithinItsPredictionDistance) {
  KEEL_NEEDS(CcdMode::Speculative);
  expectAThinWallStops(ball({}, 0.05F)
                           .with(&BodyDesc::ccd, CcdMode::Speculative)
                           .with(&BodyDesc::ccdPredictionDistance, 2.0F));
}

TEST_P(Ccd, ASweptBulletHitsAThinDynamicPlate) {
  KEEL_NEEDS(CcdMode::Swept, Need::Crates);
  open(kWeightless);
  const RigidBody plate = add(wall(5.2F, 0.02F).as(BodyType::Dynamic).with(&BodyDesc::mass, 9.0F));
  add(ball({}, 0.05F).moving({90, 0}).with(&BodyDesc::ccd, CcdMode::Swept));
  step(10);
  EXPECT_NEAR(plate.linearVelocity().x, 9, 0.5F);  // An inelastic hit, less a slight rebound.
}

TEST_P(Ccd, ASweptBulletHitsASweptBodyThatSlidesTowardsIt) {
  KEEL_NEEDS(CcdMode::Swept, Need::Crates);
  add(ground());
  const auto swept = [](float x, float speed) {
    return dynamic(box(0.1F, 0.1F), {x, 0.1F})
        .frictionless()
        .moving({speed, 0})
        .with(&BodyDesc::ccd, CcdMode::Swept);
  };
  const RigidBody bullet = add(swept(0, 60));
  const RigidBody target = add(swept(5.7F, -2));
  run(0.2F);
  EXPECT_GT(target.linearVelocity().x, 10);
  EXPECT_LT(bullet.linearVelocity().x, 50);
}

TEST_P(Ccd, ASweptBulletPassesWhatItsFilterLeavesOut) {
  KEEL_NEEDS(CcdMode::Swept);
  open(kWeightless);
  add(wall(5.2F, 0.02F).with(&ColliderDesc::filter, {.mask = 2}));
  const RigidBody bullet =
      add(ball({}, 0.05F).moving({90, 0}).with(&BodyDesc::ccd, CcdMode::Swept));
  step(10);
  EXPECT_THAT(bullet.position(), isNear({15, 0}));
}

TEST_P(Ccd, SweepingCanBeTurnedOnLater) {
  KEEL_NEEDS(CcdMode::Swept, Need::LiveProperties);
  open(kWeightless);
  add(wall(5.2F, 0.02F));
  const RigidBody bullet = add(ball({}, 0.05F).moving({90, 0}));
  step();
  bullet.setCcd(CcdMode::Swept);
  step(10);
  EXPECT_EQ(bullet.desc().ccd, CcdMode::Swept);
  EXPECT_LT(bullet.position().x, 5.2F);
}

}  // namespace
}  // namespace keel::conformance
