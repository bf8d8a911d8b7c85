// No body passes through the level by default, and no swept one through another body.
#include <algorithm>

#include "conformance/level_fixture.hpp"

namespace keel::conformance {
namespace {

class TunnellingTest : public LevelTest {
 protected:
  void SetUp() override {
    LevelTest::SetUp();
    KEEL_NEEDS(QueryType::Overlap);
  }

  // Steps the world, and returns how many of the bodies were ever `lost`.
  int countLost(const std::vector<RigidBody>& bodies, int steps, float dt,
                const std::function<bool(Vec3)>& lost) {
    std::vector<bool> gone(bodies.size());
    for (int done = 0; done < steps; ++done) {
      step(1, dt);
      for (std::size_t at = 0; at < bodies.size(); ++at)
        gone[at] = gone[at] || lost(bodies[at].centerOfMass());
    }
    return static_cast<int>(std::ranges::count(gone, true));
  }

  Sketch tumbling(const Shape& shape, Vec3 position, Vec3 velocity, float spin) {
    return dynamic(shape, position)
        .moving(velocity)
        .with(&BodyDesc::rotation, anyTurn())
        .with(&BodyDesc::angularVelocity, anyAxis() * spin)
        .with(&ColliderDesc::filter, kAlone);
  }

  Vec3 somewhere(float height) { return {between(-2, 2), height, planar() ? 0 : between(-2, 2)}; }

  static Sketch swept(const Sketch& body) { return body.with(&BodyDesc::ccd, CcdMode::Swept); }
};

KEEL_SUITE_ON(Tunnelling, TunnellingTest);

TEST_P(Tunnelling, SmallPropsThatAreDroppedStayOnAnyFloor) {
  for (const Sketch& floor : floors(24, 1, 0.005F)) {
    for (const float size : {0.0101F, 0.04F, 0.08F}) {
      open();
      add(floor);
      std::vector<RigidBody> props;
      for (const Shape& shape : solids(size)) {
        for (int copy = 0; copy < 5; ++copy)
          props.push_back(add(tumbling(shape, somewhere(between(1, 2)), {}, 0)));
      }
      EXPECT_EQ(countLost(props, 100, kDt, [](Vec3 at) { return at.y < 0; }), 0)
          << nameOf(floor) << ' ' << size;
    }
  }
}

TEST_P(Tunnelling, NoShapeSpeedOrSpinPassesAFloor) {
  for (const Sketch& floor : floors(40, 4, 0.005F)) {
    for (const float dt : {1.0F / 30, kDt, 1.0F / 240}) {
      for (const float size : {0.0101F, 0.1F, 0.5F}) {
        open();
        add(floor);
        std::vector<RigidBody> bodies;
        for (const Shape& shape : solids(size)) {
          for (const float speed : {7.0F, 31.0F, 200.0F}) {
            const Vec3 velocity = normalized(Vec3{between(-1, 1), -1}) * speed;
            bodies.push_back(
                add(tumbling(shape, somewhere(11 * size + between(0, 2) * speed * dt), velocity,
                             between(0, 1) < 0.3F ? 0 : between(0, 150))
                        .with(&ColliderDesc::restitution, between(0, 1) < 0.5F ? 0 : 0.6F)));
          }
        }
        const auto isUnder = [](Vec3 at) {
          return at.y < 0 && std::max(std::abs(at.x), std::abs(at.z)) < 70;
        };
        EXPECT_EQ(countLost(bodies, 20, dt, isUnder), 0)
            << nameOf(floor) << ' ' << size << ' ' << dt;
      }
    }
  }
}

TEST_P(Tunnelling, SpinningRodsStayOnHills) {
  KEEL_NEEDS(ShapeType::Capsule, QueryType::Raycast);
  const auto hills = [](float x, float z) {
    return 1.5F * std::sin(x / 3) * std::cos(z / 4) + (x * x + z * z) / 200;
  };
  for (const Shape& ground : surfaces(80, 1, hills)) {
    for (const CcdMode mode : {CcdMode::Automatic, CcdMode::Swept}) {
      open();
      add(fixed(ground));
      std::vector<RigidBody> rods;
      rods.reserve(20);
      for (int count = 0; count < 20; ++count) {
        rods.push_back(
            add(tumbling(Capsule{0.02F, 0.4F}, somewhere(1) * 5, {0, -31}, between(0, 40))
                    .with(&BodyDesc::ccd, mode)));
      }
      const auto isUnder = [this](Vec3 at) {
        return world->raycast({at, {0, 1, 0}}, {.mask = 1}).has_value() ||
               !world->raycast({at, {0, -1, 0}}, {.mask = 1});
      };
      EXPECT_EQ(countLost(rods, 120, kDt, isUnder), 0) << nameOf(ground);
    }
  }
}

TEST_P(Tunnelling, ABounceOffAWallLosesNoTimeAndReportsItsImpulse) {
  for (const float speed : {20.0F, 90.0F, 200.0F}) {
    for (int phase = 0; phase < 8; ++phase) {
      open(kWeightless);
      const float face = 3 + 0.43F * static_cast<float>(phase);
      add(wall(face, 0.1F));
      const RigidBody body =
          add(ball({}, 0.1F).moving({speed, 0}).with(&ColliderDesc::restitution, 0.5F));
      step(30);
      SCOPED_TRACE(testing::Message() << speed << " at " << face);
      EXPECT_THAT(body.linearVelocity(), isNear({-speed / 2, 0}, speed / 100));
      // A solver that finds the contact itself does so up to a step late.
      EXPECT_NEAR(body.position().x, face - 0.1F - (speed / 2 - (face - 0.1F)) / 2,
                  capabilities().traits.subSteps ? speed * kDt : 0.15F);
      ASSERT_EQ(log.starts.size(), 1U);
      EXPECT_THAT(log.starts[0].totalImpulse, isNear({-1.5F * speed, 0}, speed / 50));
      EXPECT_EQ(log.ends.size(), 1U);
    }
  }
}

TEST_P(Tunnelling, APlankThatMeetsAPostOffCentreIsTurnedByIt) {
  KEEL_NEEDS(Need::Crates);
  for (const float speed : {15.0F, 60.0F, 190.0F}) {
    open(kWeightless);
    add(fixed(block({0.01F, 0.01F, 1}), {2.03F, 0.8F}));
    const RigidBody plank = add(dynamic(block({0.01F, 1, 0.1F})).moving({speed, 0}).frictionless());
    runUntilStart();
    // The struck point stops, which for a rod of half length 1 takes 1 / (1 + 3 × 0.8²) of its
    // speed.
    EXPECT_NEAR(plank.linearVelocity().x, speed * (1 - 1 / 2.92F), speed / 15) << speed;
  }
}

TEST_P(Tunnelling, AFastPaddleStrikesABallThatRests) {
  for (const float speed : {10.0F, 45.0F, 200.0F}) {
    for (int phase = 0; phase < 10; ++phase) {
      open(kWeightless);
      const RigidBody target = add(ball({2 + 0.37F * static_cast<float>(phase), 0}, 0.05F)
                                       .with(&BodyDesc::sleeping, phase % 2 == 0));
      const RigidBody paddle =
          add(fixed(block({0.05F, 1, 1})).as(BodyType::KinematicVelocity).moving({speed, 0}));
      step(40);
      EXPECT_NEAR(paddle.position().x, speed * 40 * kDt, speed / 1000);
      EXPECT_GT(target.position().x, paddle.position().x) << speed << ' ' << phase;
      EXPECT_NEAR(target.linearVelocity().x, speed, speed / 20) << speed << ' ' << phase;
    }
  }
}

TEST_P(Tunnelling, ABatThatStopsAfterOneSwingStillSendsTheBallOff) {
  open(kWeightless);
  const RigidBody target = add(ball(Quat::fromAngle(0.4F) * Vec3{0.8F, 0}, 0.04F));
  const RigidBody bat = add(fixed(block({1, 0.02F, 0.1F})).as(BodyType::KinematicPosition));
  step();
  bat.setKinematicTarget({{}, Quat::fromAngle(0.6F)});
  step(3);
  EXPECT_NEAR(length(target.linearVelocity()), 0.6F / kDt * 0.8F, 5);
  EXPECT_EQ(log.starts.size(), 1U);
}

TEST_P(Tunnelling, SweptBodiesMeetHeadOnAndAcross) {
  KEEL_NEEDS(CcdMode::Swept);
  for (const float speed : {20.0F, 40.0F, 200.0F}) {
    for (int phase = 0; phase < 12; ++phase) {
      open(kWeightless);
      const float away = 3 + 0.29F * static_cast<float>(phase);
      const Vec3 from = phase % 2 == 0 ? Vec3{1, 0} : Vec3{0, 1};
      const RigidBody a = add(swept(ball({-away, 0}, 0.1F)).moving({speed, 0}).frictionless());
      const RigidBody b =
          add(ball(from * away, 0.1F)
                  .moving(from * -speed)
                  .frictionless()
                  .with(&BodyDesc::ccd, phase % 3 == 0 ? CcdMode::Automatic : CcdMode::Swept));
      step(25);
      const Vec3 mean = (Vec3{1, 0} - from) * (speed / 2);
      EXPECT_THAT(a.linearVelocity(), isNear(mean, speed / 10)) << speed << ' ' << phase;
      EXPECT_THAT(a.linearVelocity() + b.linearVelocity(), isNear(mean * 2, speed / 100));
    }
  }
}

TEST_P(Tunnelling, AHeavyBodyPressesNothingThroughTheFloor) {
  for (const Sketch& floor : floors(12, 1, 0.01F)) {
    for (const float ratio : {30.0F, 100.0F, 1000.0F}) {
      for (const float half : {0.05F, 0.25F}) {
        open();
        add(floor);
        const bool crates = missing(Need::Crates).empty();
        const RigidBody light =
            add(dynamic(crates ? box(0.25F, half) : round(half), {0, half + 0.01F}));
        run(ratio == 100 ? 1.5F : 0.1F);
        const RigidBody heavy =
            add(dynamic(crates ? box(0.3F, 0.3F) : round(0.3F), {0, 2 * half + 0.8F})
                    .with(&BodyDesc::mass, ratio));
        SCOPED_TRACE(testing::Message() << nameOf(floor) << ' ' << ratio << ' ' << half);
        EXPECT_EQ(countLost({light}, 150, kDt, [half](Vec3 at) { return at.y < half / 2; }), 0);
        EXPECT_NEAR(light.position().y, half, 0.01F);  // a solver's skin
        EXPECT_NEAR(heavy.position().y, 2 * half + 0.3F, 0.015F);
        EXPECT_TRUE(heavy.sleeping() || !missing(Feature::Sleep).empty());
      }
    }
  }
}

TEST_P(Tunnelling, AHeavyCrateRamsNothingThroughAWall) {
  KEEL_NEEDS(Need::Crates);
  for (const float speed : {10.0F, 40.0F}) {
    for (int start = 0; start < 24; ++start) {
      open();
      add(ground());
      add(wall(3, 0.02F));
      const RigidBody light =
          add(dynamic(start % 2 == 0 ? box(0.1F, 0.1F) : round(0.1F), {2.5F, 0.1F})
                  .with(&ColliderDesc::restitution, 0.5F));
      add(crate({0.3F + 0.03F * static_cast<float>(start), 0.55F})
              .with(&BodyDesc::mass, 500.0F)
              .moving({speed, 0}));
      for (int done = 0; done < 30; ++done) {
        step();
        if (std::abs(light.position().y) > 3 || std::abs(light.position().z) > 3) break;
        ASSERT_LT(light.position().x, 3) << speed << ' ' << start;
      }
    }
  }
}

TEST_P(Tunnelling, ADeckHoldsABallThatComesBackOffTheCeilingInTheSameStep) {
  KEEL_NEEDS(Feature::ContactEditing, Need::Crates);
  for (const float speed : {10.0F, 20.0F, 40.0F, 80.0F, 150.0F}) {
    for (int start = 0; start < 20; ++start) {
      open();
      add(fixed(box(5, 0.05F), {0, 2}).with(&ColliderDesc::oneWay, Vec3{0, 1}));
      add(fixed(box(5, 0.5F), {0, 2.75F}));
      const RigidBody body = add(ball({0, 0.05F * static_cast<float>(start)}, 0.05F)
                                     .with(&ColliderDesc::restitution, 0.8F)
                                     .moving({0, speed}));
      run(0.5F);
      EXPECT_GT(body.position().y, 2) << speed << ' ' << start;
    }
  }
}

TEST_P(Tunnelling, ABodyKeepsAnySpeedAndSpinInFlight) {
  open(kWeightless);
  const RigidBody body = add(ball().moving({200, 0}).spinning(250));
  step(6);
  EXPECT_THAT(body.position(), isNear({20, 0}));
  EXPECT_NEAR(angleBetween(body.rotation(), Quat::fromAngle(25)), 0, 0.01F);
  EXPECT_NEAR(body.angularVelocityZ(), 250, 0.01F);
}

}  // namespace
}  // namespace keel::conformance
