// By default no dynamic body passes through another.
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(Passing);

TEST_P(Passing, AThrownBallHitsAThinPlate) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap);
  for (const float dt : {0.5F, 0.2F, 1.0F / 30, kDt}) {
    for (const float radius : {0.02F, 0.1F}) {
      for (const float speed : {5.0F, 20.0F, 200.0F}) {
        for (int phase = 0; phase < 8; ++phase) {
          open(kWeightless);
          const Sketch still = dynamic(box(0.01F, 1)).with(&BodyDesc::mass, 9.0F);
          const RigidBody plate = add(phase % 2 == 0 ? still : still.asleep());
          const float away = 0.2F + speed * dt * static_cast<float>(phase + 8) / 8;
          const RigidBody thrown = add(ball({-away, 0}, radius).moving({speed, 0}));
          step(6, dt);
          SCOPED_TRACE(testing::Message() << dt << " s, " << radius << " m, " << speed << " m/s");
          EXPECT_LT(thrown.position().x, plate.position().x);
          EXPECT_NEAR(plate.linearVelocity().x, speed / 10, speed / 100);
        }
      }
    }
  }
}

TEST_P(Passing, TwoBallsMeetHeadOn) {
  KEEL_NEEDS(QueryType::Overlap);
  for (const float speed : {2.0F, 5.0F, 20.0F, 200.0F}) {
    for (int phase = 0; phase < 12; ++phase) {
      open(kWeightless);
      const float away = 0.1F + speed * kDt * static_cast<float>(phase + 12) / 12;
      const RigidBody left = add(ball({-away, 0}, 0.05F).moving({speed, 0}));
      const RigidBody right = add(ball({away, 0}, 0.05F).moving({-speed, 0}));
      step(6);
      EXPECT_LT(left.position().x, right.position().x) << speed << ' ' << phase;
      EXPECT_THAT(left.linearVelocity(), isNear({}, speed / 10)) << speed << ' ' << phase;
    }
  }
}

TEST_P(Passing, AThrownBallSwingsASignOnItsHinge) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap, JointType::Hinge);
  for (const float speed : {10.0F, 40.0F}) {
    for (int phase = 0; phase < 8; ++phase) {
      open(kWeightless);
      const RigidBody sign = add(dynamic(box(0.02F, 1)).with(&BodyDesc::mass, 30.0F));
      join({.bodyA = sign, .kind = HingeJoint{}, .anchor = Vec3{0, 1}});
      const float away = 0.2F + speed * kDt * static_cast<float>(phase + 8) / 8;
      add(ball({-away, 0}, 0.05F).moving({speed, 0}));
      step(4);

      // The sign's moment about its hinge is 40, and the ball adds 1.
      EXPECT_NEAR(sign.angularVelocity().z, speed / 41, speed / 200) << speed << ' ' << phase;
      EXPECT_THAT(sign.pose() * (Vec3{0, 1}), isNear({0, 1}, 0.01F));
    }
  }
}

TEST_P(Passing, AMarbleThatFallsOnAPlankStaysOnIt) {
  KEEL_NEEDS(Need::Crates, QueryType::Overlap);
  for (const float height : {1.0F, 3.0F, 7.7F, 20.0F}) {
    open();
    add(ground());
    for (const float x : {-1.0F, 1.0F}) add(fixed(box(0.2F, 0.5F), {x, 0.5F}));
    add(dynamic(box(1.2F, 0.015F), {0, 1.03F}).with(&BodyDesc::mass, 20.0F));
    const RigidBody marble = add(ball({0, 1 + height}, 0.015F).with(&BodyDesc::mass, 0.05F));
    run(3);
    EXPECT_GT(marble.position().y, 1.03F) << height;
  }
}

}  // namespace
}  // namespace keel::conformance
