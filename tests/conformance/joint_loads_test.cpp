// Reactions, and joints that break under them.
#include "conformance/joint_fixture.hpp"

namespace keel::conformance {
namespace {

// In newtons or newton-metres, on loads of 10 to 40: iterative solvers converge to about 1%.
constexpr float kLoadError = 0.3F;

class LoadTest : public JointTest {
 protected:
  void SetUp() override {
    JointTest::SetUp();
    if (IsSkipped()) return;
    KEEL_NEEDS(Feature::JointReactions);
  }

  static void expectReaction(Joint joint, Vec3 force, Vec3 torque = {}) {
    EXPECT_THAT(joint.reaction().force, isNear(force, kLoadError));
    EXPECT_THAT(joint.reaction().torque, isNear(torque, kLoadError));
  }

  // A weld that carries `kG` newtons and `2 * kG` newton-metres.
  JointDesc cantilever(float height = 0) {
    const Mat3 inertia{{{4, 0, 0}, {0, 4, 0}, {0, 0, 4}}};
    return {.bodyA = add(ball({2, height}).with(&BodyDesc::inertia, inertia)),
            .anchor = Vec3{0, height}};
  }
};

KEEL_SUITE_ON(JointReactions, LoadTest);
KEEL_SUITE_ON(JointBreaking, LoadTest);

TEST_P(JointReactions, ATautRopeCarriesItsLoadsWeight) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody load = add(ball({0, -3}).with(&BodyDesc::mass, 2.0F));
  const Joint rope = join(hanging(load, RopeJoint{3}, {}, 3));
  run(1);
  EXPECT_NEAR(length(rope.reaction().force), 19.62F, 0.5F);
}

TEST_P(JointReactions, EveryKindReadsNewtonsAtAnyStepSize) {
  forEachKind([this](const JointKind& kind) {
    for (const int rate : {60, 240}) {
      open();
      const RigidBody load = add(ball().with(&BodyDesc::mass, 2.0F).sleepless());
      const Joint joint = join(hanging(load, kind));
      EXPECT_EQ(joint.reaction(), JointReaction{});
      step(rate, 1.0F / static_cast<float>(rate));
      expectReaction(joint, {0, 2 * kG});
    }
  });
}

TEST_P(JointReactions, AreWhatBodyBFelt) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody beam = add(fixed(round(0.1F), {0, 3}));
    const RigidBody load = add(ball());
    JointDesc desc = hanging(load, kind, beam);
    const Joint onLoad = join(desc);
    run(1);
    expectReaction(onLoad, {0, kG});

    world->removeJoint(onLoad);
    std::swap(desc.bodyA, desc.bodyB);
    std::swap(desc.anchorA, desc.anchorB);
    const Joint onBeam = join(desc);
    run(1);
    expectReaction(onBeam, {0, -kG});
  });
}

TEST_P(JointReactions, AddUpAlongAChain) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody upper = add(ball({0, 2}));
    const RigidBody lower = add(ball());
    const Joint top = join(hanging(upper, kind));
    const Joint bottom = join(hanging(lower, kind, upper));
    run(1);
    expectReaction(top, {0, 2 * kG});
    expectReaction(bottom, {0, kG});
  });
}

TEST_P(JointReactions, LastThroughSleepAndAChangeOfStepSize) {
  KEEL_NEEDS(Feature::Sleep);
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball());
    const Joint joint = join(hanging(load, kind));
    runUntilAsleep(load);
    step(3, kDt / 4);
    expectReaction(joint, {0, kG});
  });
}

TEST_P(JointReactions, AreZeroOnASlackRopeAndWhileAJointRests) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody load = add(ball());
  const Joint rope = join(hanging(load, RopeJoint{2}));
  step(5);
  expectReaction(rope, {});
  run(2);
  expectReaction(rope, {0, kG});
  load.setEnabled(false);
  EXPECT_EQ(rope.reaction(), JointReaction{});
}

TEST_P(JointReactions, IncludeTheTorqueAboutTheAnchor) {
  KEEL_NEEDS(JointType::Fixed, JointType::Hinge, JointType::Slider);
  for (const JointKind& kind :
       {JointKind{}, JointKind{SliderJoint{}}, JointKind{HingeJoint{.limits = Limits{0, 1}}},
        JointKind{HingeJoint{.limits = Limits{0, 0}}}, JointKind{HingeJoint{.motor = Motor{}}},
        JointKind{HingeJoint{.axis = {0, 0, -1}, .motor = Motor{.targetPosition = 0.0F}}}}) {
    SCOPED_TRACE(toString(kind.type()));
    open();
    JointDesc desc = cantilever();
    desc.kind = kind;
    const Joint joint = join(desc);
    run(1);
    expectReaction(joint, {0, kG}, {0, 0, 2 * kG});
  }
}

TEST_P(JointReactions, IncludeWhatAHingeCarriesAcrossItsAxis) {
  KEEL_NEEDS(JointType::Hinge, JointType::Spherical);
  for (const JointKind& kind :
       {JointKind{HingeJoint{.axis = {0, 1, 0}}}, JointKind{HingeJoint{.axis = {1, 0, 0}}},
        JointKind{SphericalJoint{.coneHalfAngle = 0.0F}},
        JointKind{SphericalJoint{.axis = {0, 0, 1}, .twist = Limits{0, 1}}}}) {
    open();
    JointDesc desc = cantilever();
    desc.kind = kind;
    const Joint joint = join(desc);
    run(1);
    expectReaction(joint, {0, kG}, {0, 0, 2 * kG});
  }
}

TEST_P(JointReactions, IncludeASlidersLimitAndMotor) {
  KEEL_NEEDS(JointType::Slider);
  const Vec3 axis{0.6F, 0.8F};
  for (const SliderJoint& slider :
       {SliderJoint{axis, Limits{0, 1}}, SliderJoint{axis, Limits{}},
        SliderJoint{-axis, Limits{-1, 0.1F}}, SliderJoint{axis, {}, Motor{.targetVelocity = 1}}}) {
    open();
    const Joint joint = join({.bodyA = add(ball()), .kind = slider});
    run(1);
    expectReaction(joint, {0, kG});
  }
}

TEST_P(JointReactions, OfAMotorStalledOnItsLimitCancel) {
  KEEL_NEEDS(JointType::Hinge);
  open(kWeightless);
  const HingeJoint hinge{.limits = Limits{0, 0.1F},
                         .motor = Motor{.targetVelocity = 1, .maxEffort = 20}};
  const Joint joint = join({.bodyA = add(rotor()), .kind = hinge});
  run(1);
  expectReaction(joint, {});
}

TEST_P(JointBreaking, EveryKindBreaksAboveItsForceAndHoldsBelow) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball());
    JointDesc desc = hanging(load, kind);
    desc.breakForce = 30;
    desc.userData = 7;
    const Joint joint = join(desc);
    run(2);
    ASSERT_TRUE(joint.valid());
    EXPECT_FALSE(joint.broken());

    load.setMass(5.0F);
    if (!world->supportsLiveProperties()) {
      EXPECT_TRUE(warned());
      load.applyImpulse({0, -5});
    }
    run(1);
    ASSERT_EQ(log.breaks.size(), 1U);
    EXPECT_EQ(log.breaks[0].joint, joint.id());
    EXPECT_EQ(log.breaks[0].userData, 7U);
    EXPECT_TRUE(world->body(log.breaks[0].bodyA).valid());
    EXPECT_GT(log.breaks[0].force, 30);
    EXPECT_TRUE(joint.broken());
    EXPECT_FALSE(joint.valid());
    EXPECT_EQ(world->jointCount(), 0U);
    EXPECT_TRUE(load.joints().empty());
    EXPECT_LT(load.position().y, -3);
  });
}

TEST_P(JointBreaking, TorqueHasAThresholdOfItsOwn) {
  KEEL_NEEDS(JointType::Fixed);
  JointDesc weak = cantilever();
  weak.breakTorque = 15;
  JointDesc strong = cantilever(5);
  strong.breakTorque = 25;
  strong.breakForce = 15;
  const Joint breaks = join(weak);
  const Joint holds = join(strong);
  run(1);
  EXPECT_TRUE(breaks.broken());
  EXPECT_TRUE(holds.valid());
  ASSERT_EQ(log.breaks.size(), 1U);
  EXPECT_NEAR(log.breaks[0].force, kG, kLoadError);
  EXPECT_NEAR(log.breaks[0].torque, 2 * kG, kLoadError);
}

TEST_P(JointBreaking, AReactionEqualToTheThresholdBreaksNothing) {
  forEachKind([this](const JointKind& kind) {
    open(kWeightless);
    JointDesc desc = hanging(add(ball()), kind);
    desc.breakForce = desc.breakTorque = 0;
    const Joint joint = join(desc);
    step(5);
    EXPECT_TRUE(joint.valid());
  });
}

TEST_P(JointBreaking, LoweringTheThresholdBreaksASleepersJoint) {
  KEEL_NEEDS(Feature::Sleep);
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball());
    const Joint joint = join(hanging(load, kind));
    runUntilAsleep(load);
    JointDesc desc = joint.desc();
    desc.breakForce = 5;
    joint.update(desc);
    step(2);
    EXPECT_TRUE(joint.broken());
  });
}

TEST_P(JointBreaking, ListenersHearTheJointsFirstAndFindItGone) {
  KEEL_NEEDS(JointType::Fixed);
  std::vector<Joint> joints;
  for (const float x : {0.0F, 3.0F})
    joints.push_back(join({.bodyA = add(ball({x, 0})), .breakForce = 1}));
  std::vector<std::pair<char, JointId>> heard;
  const Subscription all =
      world->on<JointBreak>([&](const JointBreak& event) { heard.emplace_back('w', event.joint); });
  const Subscription own = joints[1].on<JointBreak>([&](const JointBreak& event) {
    heard.emplace_back('j', event.joint);
    EXPECT_TRUE(joints[1].broken());
    EXPECT_FALSE(joints[1].valid());
  });
  step(3);
  EXPECT_EQ(heard, (std::vector<std::pair<char, JointId>>{
                       {'w', joints[0]}, {'j', joints[1]}, {'w', joints[1]}}));
  EXPECT_FALSE(world->removeJoint(joints[0]));
}

TEST_P(JointBreaking, TheBodiesCollideAgainAfterwards) {
  KEEL_NEEDS(JointType::Fixed);
  const RigidBody floor = add(ground());
  const RigidBody load = add(ball({0, 1}));
  join({.bodyA = floor, .bodyB = load, .breakForce = 1});
  run(2);
  EXPECT_NEAR(load.position().y, 0.5F, slop());
}

}  // namespace
}  // namespace keel::conformance
