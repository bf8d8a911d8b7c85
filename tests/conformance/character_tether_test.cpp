// A character on a joint: it swings, hangs and is held back, and the joint bears its weight.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class TetherTest : public CharacterTest {
 protected:
  Joint tie(Character hero, Vec3 anchor, float breakForce = kInfinity) {
    const Vec3 hand = hero.position() + Vec3{0, 1};
    return join({.bodyA = hero,
                 .kind = RopeJoint{length(anchor - hand)},
                 .anchorA = hand,
                 .anchorB = anchor,
                 .breakForce = breakForce});
  }
};

KEEL_SUITE_ON(Tethers, TetherTest);

TEST_P(Tethers, ItSwingsFromARopeAsAPendulum) {
  KEEL_NEEDS(JointType::Rope);
  for (const auto& [rate, steps] : {std::pair(30.0F, 1), {60.0F, 1}, {60.0F, 4}, {144.0F, 1}}) {
    for (const float rope : {2.0F, 8.0F}) {
      SCOPED_TRACE(testing::Message() << rate << " Hz, " << steps << " steps, " << rope << " m");
      tickSeconds = 1 / rate;
      stepsInTick = steps;
      open();
      const Vec3 start = Quat::fromAngle(-0.3F) * Vec3{0, -rope};
      const Character hero = spawn({.position = start - Vec3{0, 1}});
      tie(hero, {});
      const float period = 2 * kPi * std::sqrt(rope / kG);
      float farthest = 0;
      float fall = 0;
      for (int left = ticksIn(period); left > 0; --left) {
        fall = tick(hero, {0, fall - kG * tickSeconds}).velocity.y;
        ASSERT_NEAR(length(hero.position() + Vec3{0, 1}), rope, 0.01F);
        farthest = std::max(farthest, hero.position().x);
      }
      EXPECT_NEAR(farthest, -start.x, -start.x / 20);  // a step's length costs it a little
      EXPECT_NEAR(hero.position().x, start.x, -start.x / 10);
    }
  }
}

TEST_P(Tethers, ARopeReportsItsWeightAndBreaksUnderIt) {
  KEEL_NEEDS(JointType::Rope, Feature::JointReactions);
  const Character hero = spawn();
  const Character other = spawn({.position = {3, 0}});
  const Joint strong = tie(hero, {0, 4}, 1.1F * kMass * kG);
  const Joint weak = tie(other, {3, 4}, 0.9F * kMass * kG);
  walk(hero, {}, 30);
  EXPECT_THAT(hero.position(), isNear({}, kPlace));
  EXPECT_THAT(strong.reaction().force, isNear({0, kMass * kG}, 1));
  EXPECT_LT(walk(other, {}, 30).back().position.y, -1);
  EXPECT_FALSE(weak.valid());
}

TEST_P(Tethers, ItHangsFromALightChainAndFromAMovingHook) {
  KEEL_NEEDS(JointType::Rope, JointType::Hinge);
  const RigidBody hook = add(ball({0, 4}, 0.05F).as(BodyType::KinematicVelocity).moving({0, 1}));
  const Character hero = spawn();
  BodyId above = hook;
  for (int link = 0; link < 8; ++link) {
    const Vec3 top{0, 4 - 0.25F * static_cast<float>(link)};
    const RigidBody added =
        add(dynamic(box(0.02F, 0.1F), top - Vec3{0, 0.125F}).with(&BodyDesc::mass, 0.5F));
    join({.bodyA = added, .bodyB = above, .kind = HingeJoint{}, .anchor = top});
    above = added;
  }
  join({.bodyA = hero, .bodyB = above, .kind = HingeJoint{}, .anchor = Vec3{0, 2}});
  walk(hero, {}, 120);
  EXPECT_THAT(hero.position(), isNear({0, 2}, 0.02F));  // 1% of the chain
}

TEST_P(Tethers, ARopeHoldsItAgainstItsWalkAndLetsItStandStillAfterwards) {
  KEEL_NEEDS(JointType::Rope, Feature::JointReactions);
  add(ground());
  const Character hero = stand();
  const Joint leash = tie(hero, {-2, 1 + kSkin});
  walk(hero, {3, 0}, 60);
  EXPECT_NEAR(hero.position().x, 0, kPlace);
  EXPECT_NEAR(leash.reaction().force.x, -kStrength, 5);
  walk(hero, {}, 30);
  EXPECT_NEAR(hero.position().x, 0, kPlace);
  EXPECT_NEAR(walk(hero, {-3, 0}, 20).back().position.x, -1, 2 * kPlace);
}

}  // namespace
}  // namespace keel::conformance
