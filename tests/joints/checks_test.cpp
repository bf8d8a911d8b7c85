// What the core does around a joint: refusals, descriptions, stale handles, warnings and cost.
#include "support/allocation_counter.hpp"
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

class JointCheckTest : public TappedTest {
 protected:
  void SetUp() override {
    TappedTest::SetUp();
    KEEL_NEEDS(JointType::Fixed, JointType::Hinge, JointType::Slider, JointType::Rope,
               JointType::Spring, Feature::JointReactions);
    populate();
  }

  void populate() {
    a = add(ball());
    b = add(ball({2, 0}));
  }

  RigidBody a, b;
};

KEEL_SUITE_ON(JointChecks, JointCheckTest);

TEST_P(JointChecks, BadJointsAreRefusedByNameAndChangeNothing) {
  std::vector<std::pair<JointDesc, const char*>> cases{
      {{.bodyB = a}, "bodyB"},
      {{.kind = HingeJoint{.axis = {}}}, "kind.axis"},
      {{.kind = SliderJoint{.axis = {kNan, 0}}}, "kind.axis.x"},
      {{.kind = HingeJoint{.limits = Limits{1, -1}}}, "kind.limits.min is 1"},
      {{.kind = SliderJoint{.limits = Limits{0, kNan}}}, "kind.limits.max"},
      {{.kind = SliderJoint{.limits = Limits{kInfinity, kInfinity}}}, "kind.limits.min"},
      {{.kind = HingeJoint{.motor = Motor{kInfinity}}}, "kind.motor.targetVelocity"},
      {{.kind = HingeJoint{.motor = Motor{0, kNan}}}, "kind.motor.targetPosition"},
      {{.kind = SliderJoint{.motor = Motor{.maxEffort = -1}}}, "kind.motor.maxEffort"},
      {{.kind = RopeJoint{0}}, "kind.maxLength"},
      {{.kind = SpringJoint{-1, 1, 1}}, "kind.restLength"},
      {{.kind = SpringJoint{1, kInfinity, 1}}, "kind.stiffness"},
      {{.kind = SpringJoint{1, 1, -1}}, "kind.damping"},
      {{.anchor = Vec3{kNan, 0}}, "anchor.x"},
      {{.anchorA = Vec3{0, 1e30F}}, "anchorA.y"},
      {{.anchorB = Vec3{kInfinity, 0}}, "anchorB.x"},
      {{.anchor = Vec3{}, .frames = JointFrames{}}, "frames"},
      {{.frames = JointFrames{.onB = {{}, {0, 0, 0, 2}}}}, "frames.onB.rotation"},
      {{.breakForce = -1}, "breakForce"},
      {{.breakTorque = kNan}, "breakTorque"},
  };
  if (planar()) {
    cases.insert(cases.end(), {{{.kind = SphericalJoint{}}, "SphericalJoint"},
                               {{.kind = GeneralJoint{}}, "GeneralJoint"},
                               {{.kind = HingeJoint{.axis = {0, 1, 0}}}, "kind.axis"},
                               {{.kind = SliderJoint{.axis = {0, 0, 1}}}, "kind.axis.z"},
                               {{.anchor = Vec3{0, 0, 1}}, "anchor.z"}});
  } else {
    cases.insert(cases.end(), {{{.kind = SphericalJoint{.coneHalfAngle = 4.0F}}, "coneHalfAngle"},
                               {{.kind = SphericalJoint{.twist = Limits{0, 4}}}, "twist.max"}});
    const auto sliding = [](const JointAxis& axis) {
      return JointDesc{.kind = GeneralJoint{.linear = {{{}, axis}}}};
    };
    const auto swinging = [](const RadialLimit& swing) {
      return JointDesc{.kind = GeneralJoint{.swing = swing}};
    };
    cases.insert(
        cases.end(),
        {{sliding({Limits{1, -1}}), "kind.linear[1].limits.min is 1"},
         {sliding({.softness = Softness{-1, 0}}), "kind.linear[1].softness.stiffness is -1"},
         {sliding({.drive = Drive{kNan}}), "kind.linear[1].drive.targetPosition"},
         {sliding({.drive = Drive{0, kInfinity}}), "drive.targetVelocity"},
         {sliding({.drive = Drive{.damping = kInfinity}}), "drive.damping"},
         {sliding({.drive = Drive{.maxEffort = -1}}), "drive.maxEffort"},
         {sliding({.drive = Drive{.mode = static_cast<DriveMode>(2)}}), "drive.mode is 2"},
         {{.kind = GeneralJoint{.angular = {{{Limits{0, 4}}}}}}, "kind.angular[0].limits.max is 4"},
         {{.kind = GeneralJoint{.distance = RadialLimit{.limits = {-2, -1}}}},
          "kind.distance.limits.max is -1"},
         {swinging({static_cast<Axis>(3)}), "kind.swing.axis is 3"},
         {swinging({.limits = {0, 4}}), "kind.swing.limits.max"},
         {swinging({.softness = Softness{0, kNan}}), "kind.swing.softness.damping"}});
  }
  const Joint joint = join({.bodyA = a, .bodyB = b});
  const JointDesc before = joint.desc();
  for (auto [desc, words] : cases) {
    desc.name = "pin";
    desc.bodyA = a;
    EXPECT_TRUE(invalid(world->addJoint(desc), {"addJoint \"pin\"", words}));
    EXPECT_TRUE(invalid(joint.update(desc), {"update", words}));
  }
  EXPECT_EQ(joint.desc(), before);
  EXPECT_EQ(world->jointCount(), 1U);
  EXPECT_EQ(serialOf(join({.bodyA = a}).id()), serialOf(joint.id()) + 1);
}

TEST_P(JointChecks, AJointNeedsLiveBodies) {
  world->removeBody(b);
  EXPECT_TRUE(refused(world->addJoint({.bodyB = a}), ErrorCode::StaleHandle, {"bodyA", "null"}));
  EXPECT_TRUE(
      refused(world->addJoint({.bodyA = a, .bodyB = b}), ErrorCode::StaleHandle, {"bodyB"}));
}

TEST_P(JointChecks, OnlyHingesAndSlidersTakeLimitsAndMotors) {
  const Joint rope = join({.name = "line", .bodyA = a, .kind = RopeJoint{1}});
  EXPECT_TRUE(refused(rope.setLimits(Limits{}), ErrorCode::InvalidState, {"line", "RopeJoint"}));
  EXPECT_TRUE(refused(rope.setMotor(Motor{}), ErrorCode::InvalidState, {"setMotor"}));
  const Joint hinge = join({.bodyA = b, .kind = HingeJoint{}});
  EXPECT_TRUE(invalid(hinge.setLimits(Limits{2, 1}), {"setLimits", "limits.min"}));
  EXPECT_TRUE(invalid(hinge.setMotor(Motor{kNan}), {"setMotor", "targetVelocity"}));
  EXPECT_EQ(hinge.desc().kind, HingeJoint{});
}

TEST_P(JointChecks, WhatTheAdapterLacksIsRefused) {
  openDeclaring([](Capabilities& c) {
    c.joints.erase(JointType::Rope);
    c.features.erase(Feature::JointReactions);
  });
  populate();
  constexpr ErrorCode kCode = ErrorCode::Unsupported;
  EXPECT_TRUE(refused(world->addJoint({.bodyA = a, .kind = RopeJoint{1}}), kCode, {"RopeJoint"}));
  EXPECT_TRUE(refused(world->addJoint({.bodyA = a, .breakForce = 1}), kCode, {"breakForce"}));
  EXPECT_TRUE(refused(world->addJoint({.bodyA = a, .breakTorque = 1}), kCode, {"breakTorque"}));
  EXPECT_EQ(join({.bodyA = a}).reaction(), JointReaction{});
  EXPECT_TRUE(reported(kCode, {"reaction"}));

  tap->hidesJoints = true;
  open();
  populate();
  EXPECT_FALSE(world->supportsJoints());
  EXPECT_TRUE(refused(world->addJoint({.bodyA = a}), kCode, {"FixedJoint"}));
}

TEST_P(JointChecks, ADescriptionReadsBackAsAuthoredWithFramesForAnchors) {
  open({.units = {0.013F, 0.7F}});
  a = add(ball({100, 0}, 50).with(&BodyDesc::rotation, Quat::fromAngle(kPi / 2)));
  b = add(ball({300, 0}, 50));
  JointDesc desc{.name = "door",
                 .bodyA = a,
                 .bodyB = b,
                 .kind = SliderJoint{{3, 4}, Limits{-kInfinity, 7.7F}, Motor{0.3F, 1.1F, 9.9F}},
                 .anchor = Vec3{200, 0},
                 .collide = true,
                 .breakForce = 123.4F,
                 .userData = 7};
  const JointDesc read = join(desc).desc();
  const JointFrames frames = read.frames.value_or(JointFrames{});
  EXPECT_THAT(frames.onA.position, isNear({0, -100}));
  EXPECT_THAT(frames.onB.position, isNear({-100, 0}));
  desc.anchor.reset();
  desc.frames = frames;
  EXPECT_EQ(read, desc);
}

TEST_P(JointChecks, JointsAreListedInCreationOrder) {
  const Joint first = join({.bodyA = a});
  const Joint second = join({.bodyA = b, .bodyB = a});
  world->removeJoint(first);
  const Joint third = join({.bodyA = a});
  JointDesc desc = second.desc();
  desc.kind = RopeJoint{5};
  second.update(desc);
  EXPECT_THAT(world->joints(), testing::ElementsAre(second.id(), third.id()));
  EXPECT_THAT(a.joints(), testing::ElementsAre(second.id(), third.id()));
  EXPECT_EQ(world->joint(third), third);
}

TEST_P(JointChecks, AStaleHandleReportsAndReachesNothing) {
  const Joint stale = join({.bodyA = a, .kind = HingeJoint{}});
  const JointDesc desc = stale.desc();
  world->removeJoint(stale);
  const Joint heir = join({.bodyA = a, .kind = HingeJoint{}});
  constexpr ErrorCode kCode = ErrorCode::StaleHandle;
  EXPECT_TRUE(refused(stale.update(desc), kCode, {"update"}));
  EXPECT_TRUE(refused(stale.setLimits(Limits{}), kCode, {"setLimits"}));
  EXPECT_TRUE(refused(stale.setMotor(Motor{}), kCode, {"setMotor"}));
  EXPECT_TRUE(stale.desc() == JointDesc{} && reported(kCode, {"desc"}));
  EXPECT_TRUE(stale.position() == 0 && reported(kCode, {"position"}));
  EXPECT_TRUE(stale.reaction() == JointReaction{} && reported(kCode, {"reaction"}));
  EXPECT_TRUE(!stale.on<JointBreak>([](JointBreak) {}).connected() && reported(kCode, {"on"}));
  EXPECT_EQ(heir.desc(), desc);
}

TEST_P(JointChecks, DisposingBreaksNothing) {
  const Joint broken = join({.bodyA = a, .breakForce = 1});
  const Joint whole = join({.bodyA = b, .breakForce = 100});
  step();
  world->dispose();
  EXPECT_TRUE(broken.broken());
  EXPECT_FALSE(whole.broken() || whole.valid());
}

TEST_P(JointChecks, TheLargestAcceptedValuesLeaveEveryBodyFinite) {
  const Motor motor{1e6F, {}, kInfinity};
  const JointAxis most{Limits{-3, 1}, Softness{1e18F, 1e18F},
                       Drive{1e6F, 1e6F, 1e18F, 1e18F, kInfinity, DriveMode::Acceleration}};
  const JointAxis least{Limits{1, 1}, Softness{1e-44F, 0}, Drive{1, 1, 1e-44F, 0, 1e-44F}};
  for (const JointKind& kind :
       {JointKind{}, JointKind{HingeJoint{.motor = motor}}, JointKind{SliderJoint{.motor = motor}},
        JointKind{SliderJoint{.limits = Limits{1e6F, 1e6F}}}, JointKind{RopeJoint{1e-30F}},
        JointKind{HingeJoint{.limits = Limits{1e6F, 1e6F}}},
        JointKind{SpringJoint{1e6F, 1e18F, 1e18F}}, JointKind{SpringJoint{0, 1e-30F, 1e-30F}},
        JointKind{GeneralJoint{
            {most, least, most}, {least, most, most}, RadialLimit{{}, {1e6F, 1e6F}}}}}) {
    if (!missing(kind.type()).empty()) continue;
    for (const float arm : {0.0F, 1e6F}) {
      open();
      populate();
      const Joint joint = join({.bodyA = a, .bodyB = b, .kind = kind, .anchorA = Vec3{0, arm}});
      step(10);
      EXPECT_LT(length(a.position()) + length(b.position()) + length(joint.reaction().force),
                kInfinity);
      // A body that the solver spoils is set aside and reported, which is all that is promised.
      diagnostics.clear();
    }
  }
}

TEST_P(JointChecks, AStepThatTheCoreRetakesAllocatesNothing) {
  for (const int subSteps : {1, 3}) {
    open({.subSteps = subSteps});
    BodyId above;
    for (int link = 0; link < 8; ++link) {
      const Vec3 top{0, -0.25F * static_cast<float>(link)};
      const BodyId body = add(ball(top - Vec3{0, 0.125F}, 0.05F)
                                  .with(&BodyDesc::mass, link == 7 ? 300.0F : 1.0F)
                                  .moving({0.1F * static_cast<float>(link), 0}));
      join({.bodyA = body, .bodyB = above, .kind = HingeJoint{}, .anchor = top});
      above = body;
    }
    for (const float x : {5.0F, 9.0F}) add(wall(x, 0.05F));
    const RigidBody shot = add(
        ball({7, 0}, 0.02F).weightless().moving({100, 0}).with(&ColliderDesc::restitution, 1.0F));
    const auto cycle = [&] {
      for (int done = 0; done < 300; ++done) world->step(kDt);
    };
    for (int swing = 0; swing < 2; ++swing) cycle();  // until a hinge has first turned far
    EXPECT_EQ(allocationsIn(cycle), 0U) << subSteps;
    EXPECT_NEAR(shot.position().x, 7, 2);
  }
}

TEST_P(JointChecks, ASteadyStepWithJointsFieldsAndAHookAllocatesNothing) {
  add(ground().with(&BodyDesc::position, {0, -1}).with(&ColliderDesc::contactHook, true));
  world->setContactHook({"ice", [](PendingContact& contact) { contact.friction = 0; }});
  world->registerFieldLaw("a law with a long name",
                          [](const FieldSample& at) { return -at.velocity; });
  addField({.law = CustomField{"a law with a long name"}, .wakesSleepers = true});
  addField({.law = TurbulenceField{1}, .volume = FieldVolume{round(50)}, .mask = 1});
  join({.bodyA = a, .bodyB = b, .kind = SpringJoint{2, 10, 1}, .breakForce = 1e6F});
  const Joint wheel = join({.bodyA = add(ball({0, 5})),
                            .kind = HingeJoint{.limits = Limits{-1, 40}, .motor = Motor{5}}});
  join({.bodyA = add(ball({0, 9})), .kind = SliderJoint{.motor = Motor{0.1F, 100.0F}}});
  const auto cycle = [&] {
    for (int done = 0; done < 300; ++done) {
      world->step(kDt);
      wheel.reaction();
    }
  };
  cycle();
  EXPECT_EQ(allocationsIn(cycle), 0U);
  EXPECT_NEAR(wheel.position(), 40, 0.05F);
}

}  // namespace
}  // namespace keel::conformance
