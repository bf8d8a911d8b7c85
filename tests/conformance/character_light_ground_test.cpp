// A dynamic body carries a character as their masses say, whichever of the two is heavier.
#include <algorithm>
#include <cmath>

#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class LightGroundTest : public CharacterTest {
 protected:
  /// With the middle of its top at `top`.
  static Sketch board(float mass, Vec3 top = {}) {
    return dynamic(box(1, 0.05F), top - Vec3{0, 0.05F}).with(&BodyDesc::mass, mass);
  }

  static Vec3 onBoard(RigidBody board, Character character) {
    return inverse(board.pose()) * character.position() - Vec3{0, 0.05F};
  }

  MoveResult wait(Character character) {
    return walk(character, {0, character.velocity().y}, 1)[0];
  }

  /// Calls `play` with boards on both sides of the character's mass, at several step rates.
  template <class Play>
  void forEachMassAndRate(const Play& play) {
    for (const float mass : {5.0F, kMass - 1, kMass + 1, 400.0F}) {
      for (const float rate : {30.0F, 60.0F, 144.0F}) {
        SCOPED_TRACE(testing::Message() << mass << " kg at " << rate << " Hz");
        open();
        tickSeconds = 1 / rate;
        play(mass);
      }
    }
  }
};

KEEL_SUITE_ON(LightGround, LightGroundTest);

TEST_P(LightGround, ItsWeightCountsOnceFromTheFirstStep) {
  KEEL_NEEDS(JointType::Fixed, Feature::JointReactions);
  forEachMassAndRate([&](float mass) {
    const Joint bracket = join({.bodyA = add(board(mass)), .kind = FixedJoint{}});
    const Character hero = spawn({.position = {0, kSkin}});
    for (int count = 0; count < 5; ++count) {
      wait(hero);
      EXPECT_NEAR(length(bracket.reaction().force), (mass + kMass) * kG, kMass * kG / 20) << count;
    }
  });
}

TEST_P(LightGround, ItStandsOnAMotorisedLiftAndLandsThereAfterAJump) {
  KEEL_NEEDS(JointType::Slider);
  for (const float speed : {-3.0F, 0.6F, 3.0F}) {
    forEachMassAndRate([&](float mass) {
      const RigidBody lift = add(board(mass));
      const Joint rail =
          join({.bodyA = lift, .kind = SliderJoint{.axis = {0, 1}, .motor = Motor{}}});
      const Character hero = spawn({.position = {0, kSkin}});
      for (int count = 0; count < ticksIn(1.5F); ++count) {
        const float share = std::min(static_cast<float>(count) * tickSeconds, 1.0F);
        rail.setMotor(Motor{.targetVelocity = speed * share});
        ASSERT_TRUE(wait(hero).grounded) << speed << ", " << count;
      }
      ASSERT_THAT(onBoard(lift, hero), isNear({0, kSkin}, kPlace)) << speed;

      // At 4 m/s more than the lift, it is in the air for 0.82 s.
      const std::vector<MoveResult> path =
          walk(hero, hero.ground()->velocity + Vec3{0, 4}, ticksIn(1.2F));
      const auto inAir = std::ranges::count(path, false, &MoveResult::grounded);
      EXPECT_NEAR(static_cast<float>(inAir) * tickSeconds, 8 / kG, 2.5F * tickSeconds) << speed;
      EXPECT_THAT(onBoard(lift, hero), isNear({0, kSkin}, kPlace)) << speed;
    });
  }
}

TEST_P(LightGround, ACounterweightSlowsItAsTheirMassesSay) {
  KEEL_NEEDS(JointType::Slider, JointType::Pulley);
  forEachMassAndRate([&](float mass) {
    const RigidBody lift = add(board(mass));
    const RigidBody weight = add(crate({4, 0}).with(&BodyDesc::mass, mass + 30));
    join({.bodyA = lift, .kind = SliderJoint{.axis = {0, 1}}});
    join({.bodyA = lift,
          .bodyB = weight,
          .kind = PulleyJoint{.pulleyA = {0, 30}, .pulleyB = {4, 30}}});
    const Character hero = spawn({.position = {0, kSkin}});

    EXPECT_TRUE(alwaysGrounded(walk(hero, {}, ticksIn(2))));
    const float speed = 2 * kG * (kMass - 30) / (2 * mass + 30 + kMass);
    EXPECT_NEAR(lift.linearVelocity().y, -speed, speed / 50);
  });
}

TEST_P(LightGround, ASwingKeepsItsHeightUnderIt) {
  KEEL_NEEDS(JointType::Rope, Feature::AxisLocks);
  forEachMassAndRate([&](float mass) {
    const Vec3 start{-2, -std::sqrt(21.0F)};
    const RigidBody seat =
        add(board(mass, start).with(&BodyDesc::lockRotation, {true, true, true}));
    join({.bodyA = seat, .kind = RopeJoint{5}, .anchorA = start, .anchorB = Vec3{}});
    const Character hero = spawn({.position = start + Vec3{0, kSkin}});

    // The second swing to the far side ends after 6.8 s.
    EXPECT_TRUE(alwaysGrounded(walk(hero, {}, ticksIn(6))));
    float furthest = 0;
    for (int count = 0; count < ticksIn(1.5F); ++count)
      furthest = std::max(furthest, wait(hero).position.x);
    EXPECT_NEAR(furthest, 2, 0.06F);
  });
}

TEST_P(LightGround, ASledTakesItDownhillAsFastAsItWouldGoAlone) {
  constexpr float kAngle = 0.25F;
  forEachMassAndRate([&](float mass) {
    const Quat turn = Quat::fromAngle(-kAngle);
    add(slope(-kAngle, {}, 40).frictionless());
    const RigidBody sled = add(board(mass)
                                   .frictionless()
                                   .with(&BodyDesc::position, turn * Vec3{0, 0.05F})
                                   .with(&BodyDesc::rotation, turn));
    const Character hero = spawn({.position = {0, 0.14F}});
    walk(hero, {}, ticksIn(0.5F));
    const Vec3 place = onBoard(sled, hero);

    EXPECT_TRUE(alwaysGrounded(walk(hero, {}, ticksIn(3.5F))));
    EXPECT_NEAR(length(sled.linearVelocity()), 4 * kG * std::sin(kAngle), 0.2F);
    EXPECT_THAT(onBoard(sled, hero), isNear(place, 0.03F));
  });
}

TEST_P(LightGround, ALightBoardThatFallsWithItIsNothingToJumpFrom) {
  for (const float mass : {1.0F, 20.0F, kMass - 1}) {
    open();
    add(board(mass));
    const Character hero = spawn({.position = {0, kSkin}});
    walk(hero, {}, 10);
    for (int count = 10; count < 90; ++count)
      ASSERT_FALSE(wait(hero).grounded) << mass << ", " << count;
    EXPECT_NEAR(hero.velocity().y, -1.5F * kG, 0.3F) << mass;
  }
}

TEST_P(LightGround, OneThatIsPutDownWeighsNoMoreInItsFirstStep) {
  KEEL_NEEDS(JointType::Fixed, Feature::JointReactions);
  forEachMassAndRate([&](float mass) {
    const Joint weld = join({.bodyA = add(board(mass))});
    const Character hero = spawn({.position = {0, kSkin}});
    for (int count = 0; count < 3; ++count) {
      wait(hero);
      EXPECT_NEAR(length(weld.reaction().force), (mass + kMass) * kG, 10) << count;
    }
  });
}

}  // namespace
}  // namespace keel::conformance
