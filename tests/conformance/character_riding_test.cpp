// Characters among things that move, or that let them through.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class RidingTest : public CharacterTest {
 protected:
  RigidBody addPlatform(BodyType type) { return add(ground(3).as(type)); }

  static float deckOf(RigidBody platform) { return platform.position().y + 0.5F; }

  static void drive(RigidBody platform, Vec3 velocity) {
    if (platform.type() == BodyType::KinematicVelocity) {
      platform.setLinearVelocity(velocity);
    } else {
      platform.setKinematicTarget({platform.position() + velocity * kDt});
    }
  }

  static Sketch deck(float top) {
    return block({-3, top - 0.1F}, {3, top}).with(&ColliderDesc::oneWay, Vec3{0, 1});
  }
};

KEEL_SUITE_ON(Riding, RidingTest);

TEST_P(Riding, ItStaysOnALiftThatRisesAndSinks) {
  for (const BodyType type : {BodyType::KinematicPosition, BodyType::KinematicVelocity}) {
    open();
    const RigidBody lift = addPlatform(type);
    const Character hero = stand();
    for (int count = 0; count < 240; ++count) {
      const Vec3 velocity{0, count < 120 ? 2.0F : -2.0F};
      drive(lift, velocity);
      const MoveResult moved = tick(hero, {0, -1});
      ASSERT_TRUE(moved.grounded) << count;
      ASSERT_THAT(moved.position, isNear({0, deckOf(lift) + kSkin}, kPlace)) << count;
      ASSERT_THAT(moved.ground.velocity, isNear(velocity));
      ASSERT_EQ(moved.velocity, Vec3{});
    }
  }
}

TEST_P(Riding, ALiftThatIsDrivenAfterTheMoveCarriesItATickLate) {
  const RigidBody lift = addPlatform(BodyType::KinematicPosition);
  const Character hero = stand();
  for (int count = 0; count < 240; ++count) {
    ASSERT_TRUE(move(hero, {0, -1}).grounded) << count;
    ASSERT_THAT(hero.position(), isNear({lift.position().x, deckOf(lift) + kSkin}, kPlace));
    drive(lift, {1, count < 120 ? 2.0F : -2.0F});
    step();
  }
}

TEST_P(Riding, SeveralMovesInATickRideOnce) {
  const RigidBody lift = addPlatform(BodyType::KinematicPosition);
  const Character hero = stand();
  for (int count = 0; count < 30; ++count) {
    drive(lift, {3, -8});
    for (int part = 0; part < 3; ++part)
      ASSERT_TRUE(hero.moveAndSlide({1, -1}, kDt / 3)->grounded) << count;
    step();
  }
  EXPECT_THAT(hero.position(), isNear({lift.position().x + 0.5F, deckOf(lift) + kSkin}, kPlace));
}

TEST_P(Riding, ItIsCarriedWithAnyNumberOfStepsToAMove) {
  for (const BodyType type : {BodyType::KinematicPosition, BodyType::KinematicVelocity}) {
    for (const int steps : {2, 4, 7}) {
      for (const Vec3 velocity : {Vec3{3, 0}, Vec3{-8, 2}, Vec3{1, -6}}) {
        open();
        const float dt = kDt / static_cast<float>(steps);
        const RigidBody lift = addPlatform(type);
        const Character hero = stand();
        step(1, dt);
        if (type == BodyType::KinematicVelocity) lift.setLinearVelocity(velocity);
        for (int count = 0; count < 60 * steps; ++count) {
          if (type == BodyType::KinematicPosition)
            lift.setKinematicTarget({lift.position() + velocity * dt});
          if (count % steps == 0) {
            ASSERT_TRUE(move(hero, {1, -1}).grounded) << steps << ' ' << count;
          }
          step(1, dt);
        }
        EXPECT_THAT(hero.position(), isNear({lift.position().x + 1, deckOf(lift) + kSkin}, kPlace))
            << steps;
      }
    }
  }
}

TEST_P(Riding, ItKeepsItsPlaceOnAPlatformWhenStepsVaryInLength) {
  for (const Vec3 velocity : {Vec3{3, 0}, Vec3{10, 2}}) {
    open();
    const RigidBody lift = addPlatform(BodyType::KinematicVelocity);
    const Character hero = stand();
    lift.setLinearVelocity(velocity);
    for (int count = 0; count < 300; ++count) {
      tickSeconds = 0.005F + 0.004F * static_cast<float>(count * 5 % 8);
      ASSERT_TRUE(tick(hero, {0, -1}).grounded) << count;
      ASSERT_NEAR(hero.position().x, lift.position().x, 0.03F * velocity.x) << count;  // one guess
    }
  }
}

TEST_P(Riding, OneMoveDropsItThroughALiftAtAnySpeed) {
  KEEL_NEEDS(Feature::ContactEditing);
  for (const float rate : {30.0F, 60.0F, 240.0F}) {
    for (const float speed : {-15.0F, -7.5F, -2.0F, -0.3F, 0.0F, 2.0F}) {
      tickSeconds = 1 / rate;
      open();
      const RigidBody lift = add(deck(0).as(BodyType::KinematicVelocity));
      const Character hero = stand();
      lift.setLinearVelocity({0, speed});
      walk(hero, {}, 10);
      const MoveResult moved = tick(hero, {0, -kG * tickSeconds}, {.dropThroughOneWay = true});
      EXPECT_FALSE(walk(hero, moved.velocity, ticksIn(0.7F)).back().grounded);
      EXPECT_LT(hero.position().y, lift.position().y - kHeight) << rate << ' ' << speed;
    }
  }
}

TEST_P(Riding, ATurntableCarriesItRoundWithoutDrift) {
  KEEL_NEEDS(Dimension::Three);
  const RigidBody table = addPlatform(BodyType::KinematicVelocity);
  const Character hero = stand({2, 0});
  table.setAngularVelocity({0, 2, 0});
  EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 300)));
  EXPECT_THAT(hero.position(), isNear(table.rotation() * Vec3{2, kSkin}, 0.01F));
  EXPECT_NEAR(length(hero.ground()->velocity), 4, 0.02F);
}

TEST_P(Riding, ItStaysOnAPlatformThatTilts) {
  const RigidBody plank = addPlatform(BodyType::KinematicVelocity);
  const Character hero = stand({2, 0});
  plank.setAngularVelocity({0, 0, -0.5F});
  EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 60)));

  // Its round foot rolls by its radius times the angle.
  EXPECT_NEAR((inverse(plank.pose()) * hero.position()).x, 2, kRadius * 0.5F);
}

TEST_P(Riding, AConveyorCarriesItUnlessItDoesNotRide) {
  KEEL_NEEDS(Feature::SurfaceVelocity);
  add(ground()
          .with(&ColliderDesc::surfaceVelocity, {2, 0})
          .plus({.shape = box(0.5F, 5), .offset = {{3.5F, 0}}}));
  const Character stayer = stand({-3, 0}, {.ridePlatforms = false});
  const Character rider = stand();
  EXPECT_THAT(walk(rider, {}, 60).back().ground.velocity, isNear({2, 0}));
  EXPECT_NEAR(rider.position().x, 2, kPlace);
  walk(rider, {}, 60);
  EXPECT_NEAR(rider.position().x, 3 - kRadius - kSkin, kPlace);
  EXPECT_EQ(walk(stayer, {}, 60).back().position.x, -3);
}

TEST_P(Riding, AWallSweepsItOffAPlatform) {
  const RigidBody platform = addPlatform(BodyType::KinematicVelocity);
  add(block({1, 0.1F}, {2, 5}));
  const Character hero = stand();
  platform.setLinearVelocity({2, 0});
  walk(hero, {}, 60);
  EXPECT_THAT(hero.position(), isNear({1 - kRadius - kSkin, kSkin}, kPlace));
}

TEST_P(Riding, AMovingWallPushesItButNotThroughTheLevel) {
  add(ground());
  add(wall(2, 0.05F));
  const RigidBody ram =
      add(block({-1.5F, 0}, {-0.5F, 3}).as(BodyType::KinematicVelocity).moving({2, 0}));
  const Character hero = stand();
  walk(hero, {}, 40);
  EXPECT_NEAR(hero.position().x, ram.position().x + 0.5F + kRadius + kSkin, 2 * kDt + kPlace);
  for (const MoveResult& moved : walk(hero, {}, 120)) {
    ASSERT_LE(moved.position.x, 2 - kRadius);
    ASSERT_GE(moved.position.y, 0);
  }
}

TEST_P(Riding, ItJumpsUpThroughAOneWayDeckAndDropsBack) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(ground());
  add(deck(1));
  add(deck(1.5F));
  const Character hero = stand();
  EXPECT_NEAR(walk(hero, {0, 5.2F}, 90).back().position.y, 1 + kSkin, kPlace) << "short of 1.5";
  EXPECT_NEAR(walk(hero, {0, 5.2F}, 90).back().position.y, 1.5F + kSkin, kPlace);

  // One move that asks is enough, however short it is, and takes it through one deck.
  EXPECT_FALSE(tick(hero, {0, -0.1F}, {.dropThroughOneWay = true}).grounded);
  EXPECT_NEAR(walk(hero, {}, 60).back().position.y, 1 + kSkin, kPlace);
  for (int count = 0; count < 60; ++count) tick(hero, {0, -3}, {.dropThroughOneWay = true});
  EXPECT_NEAR(hero.position().y, kSkin, kPlace);
}

TEST_P(Riding, AOneWayDeckDoesNotBlockItFromTheSideAndHoldsAFastFall) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(ground());
  add(deck(0.25F));
  const Character hero = stand({-4, 0});
  EXPECT_THAT(walk(hero, {4, 0}, 60).back().position, isNear({0, kSkin}, kPlace));
  hero.teleport({0, 20});
  EXPECT_THAT(tick(hero, {0, -5000}).position, isNear({0, 0.25F + kSkin}, kPlace));
}

TEST_P(Riding, AOneWayGateBlocksItFromOneSideOnly) {
  KEEL_NEEDS(Feature::ContactEditing);
  add(ground());
  add(block({1, 0}, {1.1F, 3}).with(&ColliderDesc::oneWay, Vec3{1, 0}));
  const Character hero = stand();
  EXPECT_NEAR(walk(hero, {4, 0}, 30).back().position.x, 2, kPlace);
  EXPECT_NEAR(walk(hero, {-4, 0}, 30).back().position.x, 1.1F + kRadius + kSkin, kPlace);
}

TEST_P(Riding, ItLandsOnAOneWayLiftThatComesUpFast) {
  KEEL_NEEDS(Feature::ContactEditing);
  const RigidBody lift = add(deck(0).as(BodyType::KinematicVelocity).moving({0, 6}));
  const Character hero = spawn({.position = {0, 1.03F}});
  EXPECT_TRUE(walk(hero, {}, 60).back().grounded);
  EXPECT_NEAR(hero.position().y, lift.position().y + 0.05F + kSkin, kPlace);
}

TEST_P(Riding, ItPushesACrateAlongAtItsOwnSpeed) {
  add(ground());
  const RigidBody load = add(crate({1, 0.5F}).with(&BodyDesc::mass, 20.0F).asleep());
  const Character hero = stand();
  walk(hero, {2, 0}, 110);
  const float before = load.position().x;
  walk(hero, {2, 0}, 10);

  // Friction takes 4% of the speed back in each step, and 500 N needs 0.1 s to get 20 kg going.
  EXPECT_NEAR(hero.position().x, 4, 0.4F);
  EXPECT_NEAR((load.position().x - before) / (10 * kDt), 2, 0.15F);
  EXPECT_LT(angleBetween(load.rotation(), {}), 0.05F);
}

TEST_P(Riding, ItPushesNoHarderThanItMay) {
  open(kWeightless);
  const RigidBody load = add(crate({0.5F + kRadius + kSkin, 1}).with(&BodyDesc::mass, 1000.0F));
  const Character hero = spawn({.maxPushForce = 200});
  for (int count = 0; count < 60; ++count) tick(hero, {5, 0});
  EXPECT_NEAR(load.linearVelocity().x, 0.2F, kRounding);
}

TEST_P(Riding, SeveralMovesInATickDoNotPushTwice) {
  open(kWeightless);
  const RigidBody load = add(crate({0.5F + kRadius + kSkin, 1}));
  const Character hero = spawn();
  for (int part = 0; part < 3; ++part) move(hero, {2, 0});
  step();
  EXPECT_THAT(load.linearVelocity(), isNear({2, 0}, 0.01F));
}

TEST_P(Riding, WithNoStrengthItMovesNothing) {
  open(kWeightless);
  const RigidBody load = add(crate({1.5F, 1}));
  const Character hero = spawn({.maxPushForce = 0});
  for (int count = 0; count < 60; ++count) tick(hero, {4, 0});
  EXPECT_THAT(load.position(), isNear({1.5F, 1}));
  EXPECT_NEAR(hero.position().x, 1 - kRadius - kSkin, kPlace);
}

TEST_P(Riding, ABodyThatLeansOnItDoesNotMoveIt) {
  open({.gravity = Vec3{-3, -kG}});
  add(ground().frictionless());
  const RigidBody load = add(crate({1, 0.5F}).frictionless().sleepless());
  const Character hero = stand();
  walk(hero, {}, 180);
  EXPECT_NEAR(hero.position().x, 0, kPlace);
  EXPECT_NEAR(load.position().x, 0.5F + kRadius, slop());
}

TEST_P(Riding, ItWeighsOnDynamicGroundAndJumpsAgainstIt) {
  KEEL_NEEDS(Feature::AxisLocks);
  const RigidBody raft = add(dynamic(box(2, 0.5F), {0, -0.5F})
                                 .with(&BodyDesc::mass, 800.0F)
                                 .with(&BodyDesc::lockRotation, {true, true, true})
                                 .weightless());
  const Character hero = stand();
  const float before = raft.linearVelocity().y;
  EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 60)));
  EXPECT_NEAR(raft.linearVelocity().y - before, -kMass * kG / (800 + kMass), kRounding);
  EXPECT_NEAR(hero.position().y, deckOf(raft) + kSkin, kPlace);

  // The character was sinking with the raft, so it gains more than the speed of its jump.
  const float beforeJump = raft.linearVelocity().y;
  tick(hero, {0, 5});
  EXPECT_NEAR(raft.linearVelocity().y - beforeJump, (beforeJump - 5) * kMass / 800, 0.02F);
}

TEST_P(Riding, ARaftTakesTheMomentumOfAWalkAndGivesItBack) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (const float mass : {100.0F, 800.0F}) {
    for (const float rate : {30.0F, 120.0F}) {
      SCOPED_TRACE(testing::Message() << mass << " kg at " << rate << " Hz");
      open();
      tickSeconds = 1 / rate;
      const RigidBody raft = add(dynamic(box(8, 0.5F), {0, -0.5F})
                                     .with(&BodyDesc::mass, mass)
                                     .with(&BodyDesc::lockTranslation, {false, true, false})
                                     .with(&BodyDesc::lockRotation, {true, true, true}));
      const Character hero = stand();
      EXPECT_TRUE(alwaysGrounded(walk(hero, {2, 0}, ticksIn(1))));
      const float drift = -2 * kMass / (mass + kMass);
      EXPECT_NEAR(raft.linearVelocity().x, drift, -drift / 20);
      walk(hero, {}, ticksIn(1));
      EXPECT_NEAR(raft.linearVelocity().x, 0, -drift / 20);
    }
  }
}

TEST_P(Riding, PushingWhatIsOnARaftDoesNotDriveIt) {
  KEEL_NEEDS(Feature::AxisLocks);
  for (const bool isLoose : {false, true}) {
    SCOPED_TRACE(isLoose ? "a loose crate" : "its own wall");
    open();
    const RigidBody raft = add(dynamic(box(8, 0.5F), {0, -0.5F})
                                   .with(&BodyDesc::mass, 400.0F)
                                   .with(&BodyDesc::lockTranslation, {false, true, false})
                                   .with(&BodyDesc::lockRotation, {true, true, true}));
    if (isLoose) {
      add(crate({1.5F, 0.5F}).with(&BodyDesc::mass, 300.0F));
    } else {
      world->addCollider(raft, {.shape = box(0.5F, 0.5F), .offset = {{1.5F, 1}}}).value();
    }
    const Character hero = stand();
    walk(hero, {1, 0}, ticksIn(5));
    walk(hero, {}, ticksIn(1));
    EXPECT_NEAR(raft.linearVelocity().x, 0, 0.05F);
  }
}

TEST_P(Riding, ACrateThatItStandsOnStaysPutAndFallsAsleep) {
  KEEL_NEEDS(Feature::Sleep);
  add(ground());
  const RigidBody perch = add(crate({0, 0.5F}).with(&BodyDesc::mass, 10.0F));
  const Character hero = stand({0.2F, 1});
  EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 240)));
  EXPECT_THAT(hero.position(), isNear({0.2F, 1}, slop()));
  EXPECT_TRUE(perch.sleeping());
  walk(hero, {0.1F, 0}, 1);
  EXPECT_FALSE(perch.sleeping());
}

TEST_P(Riding, CharactersBlockEachOtherWithinATick) {
  add(ground());
  const Character left = stand({-1, 0});
  const Character right = stand({1, 0}, {.skinWidth = 0.05F});
  move(left, {60, 0});
  const MoveResult moved = move(right, {-60, 0});
  EXPECT_NEAR(moved.position.x, 2 * kRadius + 0.05F, kPlace);
  ASSERT_EQ(moved.hits.size(), 1U);
  EXPECT_EQ(moved.hits[0].target.body, left.id());
  for (int count = 0; count < 60; ++count) {
    move(left, {2, -1});
    tick(right, {0, -1});
  }
  EXPECT_NEAR(right.position().x, moved.position.x, kPlace);
}

}  // namespace
}  // namespace keel::conformance
