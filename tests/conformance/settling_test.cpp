// A body that is slow but underway does not fall asleep: it moves as if nothing could.
#include <cmath>
#include <functional>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class SettlingTest : public WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(Feature::Sleep);
  }

  // Whether the body that `build` returns stays awake for that long, at each of three step rates.
  testing::AssertionResult staysAwake(Vec3 gravity, float seconds,
                                      const std::function<RigidBody()>& build) {
    for (const float rate : {30.0F, 60.0F, 240.0F}) {
      open({.gravity = gravity});
      body = build();
      step(static_cast<int>(seconds * rate), 1 / rate);
      if (!log.sleeps.empty())
        return testing::AssertionFailure() << "it slept at " << rate << " Hz";
    }
    return testing::AssertionSuccess();
  }

  RigidBody body;
};

KEEL_SUITE_ON(Settling, SettlingTest);

TEST_P(Settling, ABodyThatDriftsGoesOn) {
  for (const float speed : {0.002F, 0.008F, 0.08F}) {
    EXPECT_TRUE(staysAwake({}, 4, [&] { return add(ball().moving({speed, 0})); })) << speed;
    EXPECT_NEAR(body.position().x, 4 * speed, speed * 0.01F);
    EXPECT_TRUE(staysAwake({0, -kG}, 4,
                           [&] {
                             add(ground().frictionless());
                             return add(ball({0, 0.5F}).frictionless().moving({speed, 0}));
                           }))
        << speed << " on ice";
  }
}

TEST_P(Settling, ABodyIsSeenToTurnAtItsFarthestPoint) {
  KEEL_NEEDS(Need::Crates);
  for (const auto& [halfLength, spin] :
       {std::pair{20.0F, 0.19F}, {20.0F, 0.03F}, {20.0F, 0.0002F}, {0.01F, 0.03F}}) {
    const Sketch beam = dynamic(box(halfLength, 0.01F)).spinning(spin);
    EXPECT_TRUE(staysAwake({}, 4, [&] { return add(beam); })) << spin;
    EXPECT_NEAR(body.angularVelocity().z, spin, spin * 0.01F);
  }
}

TEST_P(Settling, ABalloonRisesAtItsTerminalSpeed) {
  for (const float scale : {-0.02F, -0.001F}) {
    EXPECT_TRUE(staysAwake({0, -kG}, 20, [&] {
      return add(ball().with(&BodyDesc::gravityScale, scale).with(&BodyDesc::linearDamping, 2));
    })) << scale;
    const float height = -scale * kG / 2 * 19.5F;
    EXPECT_NEAR(body.position().y, height, height * 0.01F);
  }
}

TEST_P(Settling, ABallThatRollsUpASlopeComesBack) {
  for (const float degrees : {0.25F, 0.5F, 1.0F, 3.0F}) {
    const Vec3 gravity = Quat::fromAngle(-degrees * kPi / 180) * Vec3{0, -kG};
    const float speed = -gravity.x;
    EXPECT_TRUE(staysAwake(gravity, 4, [&] {
      add(ground());
      return add(ball({0, 0.5F}).moving({speed, 0}).spinning(-2 * speed));
    })) << degrees;
    EXPECT_LT(body.position().x, 0) << degrees;
  }
}

TEST_P(Settling, APoleThatLeansPastItsBalanceFalls) {
  KEEL_NEEDS(Need::Crates);
  for (const float height : {2.0F, 20.0F}) {
    for (const float degrees : {0.2F, 1.0F}) {
      const Vec3 half{height / 40, height / 2};
      const Quat lean = Quat::fromAngle(-std::atan(half.x / half.y) - degrees * kPi / 180);
      const Vec3 center = lean * Vec3{-half.x, half.y};
      open();
      add(ground());
      body = add(dynamic(box(half.x, half.y), center).with(&BodyDesc::rotation, lean));
      run(12);
      EXPECT_LT(body.position().y, height / 10) << height << " m, " << degrees << " degrees";
    }
  }
}

TEST_P(Settling, JointedBodiesThatDriftOrTurnGoOn) {
  KEEL_NEEDS(JointType::Fixed);
  for (const float speed : {0.03F, 0.08F}) {
    for (const float other : {speed, -speed}) {
      EXPECT_TRUE(
          staysAwake({}, 4,
                     [&] {
                       const float spin = (speed - other) / 4;
                       const RigidBody first = add(ball({2, 0}).moving({0, speed}).spinning(spin));
                       join({.bodyA = first,
                             .bodyB = add(ball({-2, 0}).moving({0, other}).spinning(spin)),
                             .kind = FixedJoint{}});
                       return first;
                     }))
          << speed << " and " << other;
    }
  }
}

TEST_P(Settling, ADampedBodySleepsWithinACentimetreOfWhereItWouldStop) {
  for (const float damping : {0.3F, 2.0F, 10.0F}) {
    open(kWeightless);
    body = add(ball().moving({damping / 10, 0}).with(&BodyDesc::linearDamping, damping));
    run(15);
    EXPECT_TRUE(body.sleeping()) << damping;
    EXPECT_NEAR(body.position().x, 0.1F, 0.01F) << damping;
  }
}

TEST_P(Settling, ARollbackSleepsInTheSameStep) {
  KEEL_NEEDS(Feature::ExactRestore);
  open(kWeightless);
  body = add(ball().moving({0.008F, 0}).with(&BodyDesc::linearDamping, 0.9F));
  run(1);
  const Snapshot saved = *Snapshot::fromBytes(world->createSnapshot()->toBytes());
  runUntilAsleep(body);
  const std::uint64_t asleep = world->stateHash();
  ASSERT_TRUE(world->restoreSnapshot(saved));
  EXPECT_EQ(world->stateHash(), saved.stateHash());
  log.clear();
  runUntilAsleep(body);
  EXPECT_EQ(world->stateHash(), asleep);
}

}  // namespace
}  // namespace keel::conformance
