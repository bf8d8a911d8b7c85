// A character has its mass: what hits it, what it treads on and what crushes it.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class HeftTest : public CharacterTest {
 protected:
  // A box that slides along +X at the height of a character's middle, and begins `gap` from one
  // that stands at the origin.
  RigidBody launch(float mass, float speed, float gap = 1) {
    return add(dynamic(box(0.5F, 0.5F), {-0.5F - kRadius - gap, 0.9F})
                   .with(&BodyDesc::mass, mass)
                   .frictionless()
                   .weightless()
                   .moving({speed, 0}));
  }

  // A dynamic body that can only rise and sink.
  static Sketch guided(const Sketch& body, float mass) {
    return body.as(BodyType::Dynamic)
        .with(&BodyDesc::mass, mass)
        .with(&BodyDesc::lockRotation, {true, true, true})
        .with(&BodyDesc::lockTranslation, {true, false, true});
  }

  // A slope through the origin that rests on its corner. It is static if `mass` is zero.
  void addRamp(float incline, float mass) {
    constexpr float kRun = 2;
    const float corner = -kRun * std::sin(incline) - std::cos(incline);
    add(block({-9, corner - 1}, {9, corner}));
    const Sketch ramp = slope(incline, {}, kRun);
    add(mass > 0 ? guided(ramp, mass) : ramp);
    run(0.2F);
  }
};

KEEL_SUITE_ON(Heft, HeftTest);

TEST_P(Heft, WhatHitsItSharesItsMomentumAndTheEventHasTheTrueSpeed) {
  for (const float rate : {30.0F, 60.0F, 144.0F}) {
    for (const float mass : {20.0F, 80.0F, 1200.0F, 20'000.0F}) {
      for (const float speed : {5.0F, 20.0F, 50.0F}) {
        for (const int subSteps : {1, 3}) {
          SCOPED_TRACE(testing::Message()
                       << rate << " Hz, " << mass << " kg, " << speed << " m/s, " << subSteps);
          tickSeconds = 1 / rate;
          open({.subSteps = subSteps});
          add(ground(200));
          const Character hero = stand();
          const RigidBody lorry = launch(mass, speed, 0.77F);
          while (log.starts.empty() && world->stepCount() < 100) walk(hero, {}, 1);
          ASSERT_EQ(log.starts.size(), 1U);
          EXPECT_NEAR(length(log.starts[0].relativeVelocity), speed, kRounding);

          // Its legs brake both, and may have begun in the step of the hit.
          walk(hero, {}, ticksIn(0.1F));
          const float braking = kStrength / (mass + kMass);
          const float shared = speed * mass / (mass + kMass) - braking * 0.1F;
          const float tolerance = speed / 200 + 2 * braking * tickSeconds;
          EXPECT_NEAR(lorry.linearVelocity().x, shared, tolerance);
          EXPECT_NEAR(hero.knockback().x, shared, tolerance);
          EXPECT_NEAR(hero.position().x - lorry.position().x, 0.5F + kRadius, 2 * slop());
          EXPECT_TRUE(hero.grounded());
          EXPECT_THAT(log.crushes, testing::IsEmpty());
        }
      }
    }
  }
}

TEST_P(Heft, ALorryPushesARowOfCharactersThatTheGameDoesNotMove) {
  add(ground(200));
  const std::array row{stand(), stand({0.8F, 0}), stand({1.9F, 0})};
  const RigidBody lorry = launch(1200, 20);
  run(0.5F);
  const float shared = (20 * 1200 - 3 * kStrength * 0.4F) / (1200 + 3 * kMass);
  EXPECT_NEAR(lorry.linearVelocity().x, shared, 0.2F);  // each was hit at another time
  float behind = lorry.position().x + 0.5F;
  for (const Character each : row) {
    EXPECT_NEAR(each.position().x - kRadius, behind, 2 * slop());
    behind = each.position().x + kRadius;
  }
}

TEST_P(Heft, KnockbackIsBrakedOnTheGroundAndNotInTheAir) {
  for (const int steps : {1, 4}) {
    open();
    stepsInTick = steps;
    add(ground());
    const Character hero = stand();
    hero.setKnockback({5, 0});
    walk(hero, {}, 90);
    EXPECT_NEAR(hero.position().x, 25 * kMass / (2 * kStrength),
                5 * kDt);  // a tick at its first speed
    EXPECT_EQ(hero.knockback(), Vec3{});

    hero.teleport({0, 20});
    hero.setKnockback({5, kG / 2});
    walk(hero, {}, 60);
    EXPECT_THAT(hero.position(), isNear({5, 20}, kG * kDt));
    EXPECT_THAT(hero.knockback(), isNear({5, 0}));
  }
}

TEST_P(Heft, APebbleDoesNotMoveIt) {
  for (const float speed : {3.0F, 10.0F, 25.0F}) {
    for (const Vec3 from : {Vec3{-1, 0}, Vec3{0, 1}, normalized(Vec3{-1, 1})}) {
      for (const float radius : {0.03F, 0.15F}) {
        open();
        add(ground());
        const Character hero = stand();
        add(ball(Vec3{0, 1.4F} + from, radius).with(&BodyDesc::mass, 0.1F).moving(from * -speed));
        EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 60)));
        EXPECT_THAT(hero.position(), isNear({0, kSkin}, kPlace)) << speed << ' ' << radius;
      }
    }
  }
}

TEST_P(Heft, ItStandsFirmAgainstWhatIsWithinItsStrengthAndNoMore) {
  for (const float force : {400.0F, 700.0F}) {
    open();
    add(ground());
    const Character hero = stand();
    const RigidBody load = launch(1000, 0, 0);
    for (int count = 0; count < 120; ++count) {
      load.applyForce({force, 0});
      walk(hero, {}, 1);
    }
    const float acceleration = std::max(force - kStrength, 0.0F) / (1000 + kMass);
    EXPECT_NEAR(hero.position().x, 2 * acceleration, kPlace + acceleration / 20) << force;
  }
}

TEST_P(Heft, RubbleNeitherFlingsItNorIsFlung) {
  for (const float size : {0.05F, 0.12F, 0.25F, 0.6F}) {
    for (const float speed : {2.0F, 4.0F, 7.0F}) {
      for (const bool hops : {false, true}) {
        SCOPED_TRACE(testing::Message() << size << " m, " << speed << " m/s, " << hops);
        open();
        add(ground());
        std::vector<RigidBody> rubble;
        for (int at = 0; at < (planar() ? 12 : 36); ++at) {
          const auto row = static_cast<float>(planar() ? at : at / 3);
          const float across =
              planar() ? 0 : static_cast<float>(at % 3 - 1) * 1.3F * size + 0.02F * row;
          const Sketch piece = dynamic(at % 4 == 3 ? round(size / 2) : box(size / 2, size / 2),
                                       {1 + row * (1.2F * size + 0.1F), size / 2, across});
          rubble.push_back(
              add(size > 0.2F ? piece.derivingMass() : piece.with(&BodyDesc::mass, 0.3F)));
        }
        run(0.3F);
        const Character hero = stand();
        Vec3 velocity;
        float fastest = speed;
        for (int count = 0; count < 120; ++count) {
          velocity = {speed, hops && hero.grounded() ? 4 : velocity.y - kG * kDt};
          fastest = std::max(fastest, length(velocity));
          const Vec3 from = hero.position();
          velocity = tick(hero, velocity).velocity;

          // A step up may bring it two skins further.
          const Vec3 stride = hero.position() - from;
          ASSERT_LT(std::hypot(stride.x, stride.z), speed * kDt + 2 * kSkin + kPlace) << count;
          for (const RigidBody piece : rubble)
            ASSERT_LT(length(piece.linearVelocity()), 2.2F * fastest) << count;
        }
        EXPECT_GT(hero.position().x, speed) << "it keeps at least half of its pace";
      }
    }
  }
}

TEST_P(Heft, APebbleInItsWayLeavesItItsVelocity) {
  open(kWeightless);
  add(ball({0.5F, 1}, 0.1F).with(&BodyDesc::mass, 0.1F));
  const MoveResult moved = tick(spawn(), {20, 0});
  EXPECT_EQ(moved.hits.size(), 1U);
  EXPECT_THAT(moved.velocity, isNear({20, 0}));
}

TEST_P(Heft, ABallBouncesOffItWhileItWalks) {
  for (const float speed : {0.0F, 3.0F, -2.0F}) {
    for (int start = 0; start < 12; ++start) {
      open();
      add(ground());
      const Character hero = stand();
      const RigidBody thrown = add(ball({2 + 0.017F * static_cast<float>(start), 1}, 0.15F)
                                       .with(&BodyDesc::mass, 0.5F)
                                       .with(&ColliderDesc::restitution, 0.9F)
                                       .weightless()
                                       .moving({-8, 0}));
      walk(hero, {speed, 0}, 30);
      ASSERT_EQ(log.starts.size(), 1U) << speed << ' ' << start;
      EXPECT_NEAR(length(log.starts[0].relativeVelocity), 8 + speed, 0.01F);
      EXPECT_NEAR(thrown.linearVelocity().x, 1.9F * (8 + speed) * kMass / (kMass + 0.5F) - 8,
                  0.15F)  // its legs may take the recoil

          << speed << ' ' << start;
    }
  }
}

TEST_P(Heft, ItSharesAJumpWithWhatIsOnItsHead) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (const float mass : {0.05F, 10.0F, 80.0F}) {
    open();
    add(ground());
    const Character hero = stand();
    add(dynamic(box(0.2F, 0.2F), {0, kHeight + 0.23F})
            .with(&BodyDesc::mass, mass)
            .with(&BodyDesc::lockRotation, {true, true, true}));
    walk(hero, {}, 90);
    float highest = 0;
    for (const MoveResult& moved : walk(hero, {0, 5}, 60))
      highest = std::max(highest, moved.position.y);
    const float shared = 5 * kMass / (kMass + mass);
    EXPECT_NEAR(highest, shared * shared / (2 * kG), 5 * kDt) << mass;  // a tick of the jump
  }
}

TEST_P(Heft, APebbleInMidAirDoesNotBreakItsFall) {
  const Character hero = spawn({.position = {0, 10}});
  const Vec3 velocity = walk(hero, {}, 60).back().velocity;
  add(dynamic(box(0.1F, 0.1F), hero.position() - Vec3{0, 1}).with(&BodyDesc::mass, 0.05F));
  const MoveResult moved = walk(hero, velocity, 60).back();
  EXPECT_FALSE(moved.grounded);
  EXPECT_NEAR(moved.velocity.y, -2 * kG, 2 * kG * kDt);
  EXPECT_NEAR(moved.position.y, 10 - 2 * kG,
              0.5F);  // a tick at its last speed, and the step's own error
}

TEST_P(Heft, ALandingSharesItsMomentumWithWhatItLandsOn) {
  KEEL_NEEDS(Feature::AxisLocks);
  const RigidBody raft = add(dynamic(box(20, 0.5F), {0, -0.5F})
                                 .with(&BodyDesc::mass, 720.0F)
                                 .with(&BodyDesc::lockRotation, {true, true, true})
                                 .weightless()
                                 .moving({10, 0}));
  const Character hero = spawn({.position = {0, 0.1F}});
  ASSERT_TRUE(tick(hero, {0, -10}).grounded);
  EXPECT_NEAR(raft.linearVelocity().y, -1, kG * kDt / 5);
  const float place = hero.position().x - raft.position().x;
  EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 30)));
  EXPECT_NEAR(hero.position().x - raft.position().x, place,
              10 * kDt + kPlace);  // the ride of that tick
}

TEST_P(Heft, ItPushesALightBoxAndTheHeavyOneBehindIt) {
  add(ground());
  add(dynamic(box(0.3F, 0.3F), {0.7F, 0.3F}).with(&BodyDesc::mass, 0.1F));
  const RigidBody heavy = add(crate({1.5F, 0.5F}).with(&BodyDesc::mass, 50.0F));
  const Character hero = stand();
  walk(hero, {1.5F, 0}, 180);
  EXPECT_GT(heavy.position().x, 1.5F + 3);
  EXPECT_THAT(log.crushes, testing::IsEmpty());
}

TEST_P(Heft, AKinematicWallPushesItAndTheCrateInItsWay) {
  for (const float mass : {0.5F, 30.0F, 300.0F}) {
    for (const float speed : {0.5F, 2.0F, 8.0F}) {
      open();
      add(ground());
      const Character hero = stand();
      const RigidBody load = add(crate({1, 0.5F}).with(&BodyDesc::mass, mass).asleep());
      const RigidBody ram =
          add(block({-1, 0.05F}, {-0.5F, 3}).as(BodyType::KinematicVelocity).moving({speed, 0}));
      for (int count = 0; count < 120; ++count) {
        walk(hero, {}, 1);
        ASSERT_GT(load.position().x - hero.position().x, 0.5F + kRadius - 2 * slop())
            << mass << ' ' << speed << ' ' << count;
        ASSERT_GT(hero.position().x - ram.position().x, 0.25F + kRadius) << mass << ' ' << speed;
      }
    }
  }
}

TEST_P(Heft, AKinematicWallPushesItAheadAtAnySpeed) {
  for (const float speed : {0.5F, 5.0F, 25.0F, 100.0F}) {
    for (const bool moves : {false, true}) {
      for (const BodyType type : {BodyType::KinematicVelocity, BodyType::KinematicPosition}) {
        open();
        add(ground(200));
        const Character hero = stand();
        const RigidBody ram = add(block({-0.7F, 0.05F}, {-0.5F, 3}).as(type));
        if (type == BodyType::KinematicVelocity) ram.setLinearVelocity({speed, 0});
        for (int count = 0; count < 60; ++count) {
          if (type == BodyType::KinematicPosition)
            ram.setKinematicTarget({ram.position() + Vec3{speed * kDt, 0}});
          if (moves) move(hero, {0, -1});
          step();
          ASSERT_GT(hero.position().x, ram.position().x + 0.1F + kRadius) << speed << ' ' << moves;
        }
        EXPECT_THAT(hero.position(),
                    isNear({ram.position().x + 0.1F + kRadius + kSkin, kSkin}, kPlace));
        EXPECT_THAT(log.crushes, testing::IsEmpty());
      }
    }
  }
}

TEST_P(Heft, AKinematicBodyThatLeavesItNoRoomCrushesIt) {
  for (const float speed : {0.2F, 3.0F, 25.0F}) {
    for (const Vec3 way : {Vec3{1, 0}, Vec3{0, -1}}) {
      SCOPED_TRACE(testing::Message() << speed << ' ' << way.x);
      open();
      add(ground());
      add(wall(0.4F));
      const Character hero = stand({}, {.userData = 7});
      const RigidBody ram =
          add((way.x > 0 ? block({-5, 0.05F}, {-0.35F, 3}) : block({-1, 1.9F}, {0.35F, 5}))
                  .as(BodyType::KinematicVelocity)
                  .moving(way * speed));
      while (!hero.crushed() && world->stepCount() < 100) walk(hero, {}, 1);
      ASSERT_EQ(log.crushes.size(), 1U);
      EXPECT_EQ(log.crushes[0], (Crushed{hero, 7, {ram, colliderOf(ram)}}));
      EXPECT_THAT(hero.position(), isNear({way.x * (0.4F - kRadius - kSkin), kSkin}, kSkin));
      world->removeBody(ram);
      walk(hero, {}, 30);
      EXPECT_FALSE(hero.crushed());
    }
  }
}

TEST_P(Heft, ALiftThatCarriesItIntoACeilingCrushesIt) {
  const RigidBody lift = add(ground(3).as(BodyType::KinematicVelocity));
  add(block({-5, 2}, {5, 3}));
  const Character hero = stand();
  lift.setLinearVelocity({0, 1});
  walk(hero, {}, 10);
  EXPECT_FALSE(hero.crushed());
  walk(hero, {}, 10);
  EXPECT_TRUE(hero.crushed());
  EXPECT_LE(hero.position().y + kHeight, 2);
}

TEST_P(Heft, AWallStopsTheLorryThatPinsItThere) {
  for (const float speed : {3.0F, 20.0F}) {
    open();
    add(ground());
    add(wall(1, 0.05F));
    const Character hero = stand();
    const RigidBody lorry = launch(1200, speed);
    walk(hero, {}, 90);
    EXPECT_THAT(hero.position(), isNear({1 - kRadius - kSkin, kSkin}, kPlace)) << speed;
    EXPECT_LT(lorry.position().x + 0.5F, hero.position().x - kRadius + slop()) << speed;
    EXPECT_NEAR(lorry.linearVelocity().x, 0, 0.05F) << speed;
    ASSERT_EQ(log.crushes.size(), 1U) << speed;
    EXPECT_EQ(log.crushes[0].by.body, lorry.id());
  }
}

TEST_P(Heft, ItBearsALoadOnItsHeadUpToItsCrushForce) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (const float rate : {30.0F, 240.0F}) {
    for (const float mass : {20.0F, 700.0F, 900.0F}) {
      tickSeconds = 1 / rate;
      open();
      add(ground());
      const Character hero = stand();
      const RigidBody load = add(crate({0, kHeight + 0.52F})
                                     .with(&BodyDesc::mass, mass)
                                     .sleepless()
                                     .with(&BodyDesc::lockRotation, {true, true, true}));
      EXPECT_TRUE(alwaysGrounded(walk(hero, {}, ticksIn(1))));
      EXPECT_THAT(hero.position(), isNear({0, kSkin}, kPlace));
      EXPECT_NEAR(load.position().y, kHeight + kSkin + 0.5F, slop());
      EXPECT_EQ(hero.crushed(), mass * kG > 100 * kMass) << rate << ' ' << mass;
    }
  }
}

TEST_P(Heft, ItCrossesABridgeOfLightPlanksAndWeighsOnIt) {
  KEEL_NEEDS(JointType::Hinge, Feature::JointReactions);
  add(block({-3, -1}, {-0.05F, 0.05F}));
  add(block({6.05F, -1}, {20, 0.05F}));
  std::vector<Joint> pins;
  BodyId last;
  for (int plank = 0; plank < 12; ++plank) {
    const float x = 0.5F * static_cast<float>(plank);
    const Shape shape = planar() ? box(0.24F, 0.05F) : Shape(Box{{0.24F, 0.05F, 1}});
    const RigidBody added = add(dynamic(shape, {x + 0.25F, 0}).with(&BodyDesc::mass, 3.0F));
    pins.push_back(
        join({.bodyA = added, .bodyB = last, .kind = HingeJoint{}, .anchor = Vec3{x, 0}}));
    last = added;
  }
  pins.push_back(join({.bodyA = last, .kind = HingeJoint{}, .anchor = Vec3{6, 0}}));
  const Character hero = stand({-1, 0.05F});
  run(1);
  EXPECT_TRUE(alwaysGrounded(walk(hero, {2, 0}, 120)));
  walk(hero, {}, 180);
  EXPECT_NEAR(hero.position().x, 3, 0.1F);
  const float weight = (kMass + 36) * kG;
  float borne = 0;
  for (int count = 0; count < 60; ++count) {  // it may still sway
    walk(hero, {}, 1);
    borne += (pins.front().reaction().force.y + pins.back().reaction().force.y) / 60;
  }
  EXPECT_NEAR(borne, weight, weight / 20);
  EXPECT_TRUE(alwaysGrounded(walk(hero, {2, 0}, 120)));
  EXPECT_GT(hero.position().x, 6.5F);
}

TEST_P(Heft, KnockbackCarriesItNoHigherUpASlopeThanItsEnergyAllows) {
  for (const float gradient : {0.3F, 0.9F}) {
    for (const float speed : {4.0F, 15.0F}) {
      SCOPED_TRACE(testing::Message() << speed << " m/s at a gradient of " << gradient);
      open();
      add(ground());
      const Quat tilt = Quat::fromAngle(std::atan(gradient));
      add(fixed(box(20, 0.5F), Vec3{0.5F, 0} + tilt * Vec3{20, -0.5F})
              .with(&BodyDesc::rotation, tilt));
      const Character hero = stand();
      hero.setKnockback({speed, 0});
      walk(hero, {}, ticksIn(3));
      const float braking = kStrength / kMass * hero.position().x;
      EXPECT_GT(hero.position().y, 0.05F);
      EXPECT_LT(kG * hero.position().y + braking, 1.1F * speed * speed / 2);
    }
  }
}

TEST_P(Heft, ALoadCannotLiftItselfByWedgingItUphill) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (const float rate : {30.0F, 120.0F}) {
    for (const float incline : {degrees(15), degrees(30), degrees(44)}) {
      for (const float rampMass : {0.0F, 20.0F, 20'000.0F}) {
        for (const auto& [share, mass] :
             {std::pair(0.3F, 200.0F), {0.3F, 3000.0F}, {0.7F, 200.0F}, {0.7F, 3000.0F}}) {
          SCOPED_TRACE(testing::Message()
                       << rate << ' ' << incline << ' ' << rampMass << ' ' << share << ' ' << mass);
          tickSeconds = 1 / rate;
          open();
          addRamp(incline, rampMass);
          const Character hero = stand({0, 0.15F});
          const Quat tilt = Quat::fromAngle(share * incline);
          const Vec3 head = hero.position() + Vec3{0, kHeight - kRadius};
          const RigidBody lid =
              add(guided(dynamic(box(1, 0.2F), head + tilt * Vec3{0, kRadius + 0.25F}), mass)
                      .with(&BodyDesc::rotation, tilt)
                      .frictionless());
          const float start = lid.position().y;
          float highest = 0;
          for (int done = 0; done < ticksIn(2); ++done) {
            walk(hero, {}, 1);
            highest = std::max(highest, lid.position().y - start);
          }
          EXPECT_LE(highest, 0);
          EXPECT_LT(hero.position().x, 0.05F);
        }
      }
    }
  }
}

}  // namespace
}  // namespace keel::conformance
