// A character that dynamic bodies hold up is on the ground, however awkwardly they hold it.
#include "conformance/character_fixture.hpp"

namespace keel::conformance {
namespace {

class PerchTest : public CharacterTest {
 protected:
  // An overhang that faces down and along +X by `lean`, and is `gap` from the character's head.
  RigidBody addOverhang(Character character, float lean, float gap, float mass) {
    const Quat tilt = Quat::fromAngle(lean);
    const Vec3 head = character.position() + Vec3{0, kHeight - kRadius};
    return add(dynamic(box(0.9F, 0.2F), head + tilt * Vec3{0, kRadius + gap + 0.2F})
                   .with(&BodyDesc::rotation, tilt)
                   .with(&BodyDesc::mass, mass));
  }
};

KEEL_SUITE_ON(Perch, PerchTest);

TEST_P(Perch, ItLandsOnTheEdgeOfACrateWhateverItsKnockback) {
  for (const float rate : {30.0F, 120.0F}) {
    for (const float overhang : {0.15F, 0.22F, 0.25F, 0.28F}) {
      for (const float knockback : {-0.005F, 0.0F, 0.005F, 0.05F}) {
        SCOPED_TRACE(testing::Message() << rate << " Hz, " << overhang << " m, " << knockback);
        tickSeconds = 1 / rate;
        open();
        add(ground());
        add(crate({0.5F, 0.5F}).with(&BodyDesc::mass, 300));
        const Character hero = spawn({.position = {-overhang, 1.1F}});
        hero.setKnockback({knockback, 0});

        const MoveResult last = walk(hero, {}, ticksIn(0.7F)).back();
        EXPECT_TRUE(last.grounded);
        EXPECT_EQ(last.velocity.y, 0);
      }
    }
  }
}

TEST_P(Perch, ItStandsWhereItSlidesUnderAnOverhangAndThatSleeps) {
  KEEL_NEEDS(JointType::Fixed);
  for (const float rate : {30.0F, 120.0F}) {
    for (const float lean : {degrees(54), degrees(58)}) {
      for (const float mass : {5.0F, 1000.0F}) {
        SCOPED_TRACE(testing::Message() << rate << " Hz, " << lean << ", " << mass << " kg");
        tickSeconds = 1 / rate;
        open();
        const float incline = degrees(48);
        add(slope(incline));
        const Character hero =
            spawn({.position = {0, (kRadius + kSkin) / std::cos(incline) - kRadius}});
        const RigidBody slab = addOverhang(hero, lean, 0.02F, mass);
        join({.bodyA = slab, .kind = FixedJoint{}});

        for (int done = 0; done < ticksIn(3); ++done) walk(hero, {0, hero.velocity().y}, 1);
        const Vec3 place = hero.position();
        EXPECT_GT(place.y, -0.5F);
        EXPECT_TRUE(slab.sleeping());
        EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 30)));
        EXPECT_EQ(hero.position(), place);
      }
    }
  }
}

TEST_P(Perch, ItStandsWhereAPressHoldsItOnASlopeAndFallsOnceThatIsGone) {
  KEEL_NEEDS(JointType::Slider);
  for (const float rate : {30.0F, 120.0F}) {
    for (const float lean : {degrees(35), degrees(45), degrees(52)}) {
      for (const float mass : {400.0F, 1000.0F}) {
        SCOPED_TRACE(testing::Message() << rate << " Hz, " << lean << ", " << mass << " kg");
        tickSeconds = 1 / rate;
        open();
        const float incline = degrees(52);
        const RigidBody bank =
            add(slope(incline).as(BodyType::Dynamic).with(&BodyDesc::mass, 10'000));
        join({.bodyA = bank, .kind = FixedJoint{}});
        const Character hero =
            spawn({.position = {0, (kRadius + kSkin) / std::cos(incline) - kRadius}});
        const RigidBody press = addOverhang(hero, lean, 0, mass);
        join({.bodyA = press, .kind = SliderJoint{.axis = Quat::fromAngle(lean) * Vec3{0, 1}}});

        for (int done = 0; done < ticksIn(3); ++done) walk(hero, {0, hero.velocity().y}, 1);
        ASSERT_GT(hero.position().y, -0.5F);
        EXPECT_TRUE(press.sleeping());
        EXPECT_TRUE(alwaysGrounded(walk(hero, {}, 30)));

        world->removeBody(press);
        EXPECT_FALSE(walk(hero, {}, 2).back().grounded);
      }
    }
  }
}

}  // namespace
}  // namespace keel::conformance
