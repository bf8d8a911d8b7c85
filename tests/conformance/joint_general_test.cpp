// General joints: limits, springs and drives on each axis, against what physics says they must do.
#include <algorithm>
#include <cmath>

#include "conformance/joint_fixture.hpp"

namespace keel::conformance {
namespace {

class GeneralJointTest : public JointTest {
 protected:
  static constexpr JointAxis kLocked{Limits{}};
  static constexpr std::array<JointAxis, 3> kAllLocked{kLocked, kLocked, kLocked};
  static constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

  void SetUp() override {
    JointTest::SetUp();
    KEEL_NEEDS(JointType::General);
  }

  /// Turns only about Z.
  static GeneralJoint axle(const JointAxis& axis) { return {kAllLocked, {kLocked, kLocked, axis}}; }

  /// Moves only along Y.
  static GeneralJoint rail(const JointAxis& axis) { return {{kLocked, axis, kLocked}, kAllLocked}; }

  /// Ties a new body's origin to the world's.
  RigidBody mount(const BodyDesc& desc, const GeneralJoint& kind) {
    const RigidBody body = add(desc);
    joint = join({.bodyA = body, .kind = kind, .frames = JointFrames{}});
    return body;
  }

  void edit(const GeneralJoint& kind) const {
    JointDesc desc = joint.desc();
    desc.kind = kind;
    joint.update(desc);
  }

  /// The greatest that `measure()` is after any of that many steps.
  template <class F>
  float mostOver(int steps, F&& measure) {
    float most = -kInfinity;
    for (; steps > 0; --steps) {
      step();
      most = std::max(most, measure());
    }
    return most;
  }

  static Sketch spun(Vec3 spin) { return rotor().with(&BodyDesc::angularVelocity, spin); }
  static Quat about(Vec3 axis, float angle) {
    const Vec3 v = axis * std::sin(angle / 2);
    return {v.x, v.y, v.z, std::cos(angle / 2)};
  }
  static float tiltOf(RigidBody body, Vec3 axis) {
    const Vec3 turned = body.rotation() * axis;
    return std::atan2(length(cross(axis, turned)), dot(axis, turned));
  }

  Joint joint;
};

KEEL_SUITE_ON(GeneralJoints, GeneralJointTest);

TEST_P(GeneralJoints, WithNothingSetItLeavesTheBodyFree) {
  const RigidBody body = mount(spun({1, 2, 3}), {});
  run(1);
  EXPECT_THAT(body.linearVelocity(), isNear({0, -kG}));
  EXPECT_THAT(body.angularVelocity(), isNear({1, 2, 3}));
}

TEST_P(GeneralJoints, AxesAreThoseOfTheFrameOnBodyAAndMayLockAwayFromZero) {
  const RigidBody post =
      add(fixed(round(0.1F), {5, 0}).with(&BodyDesc::rotation, about(kZ, kPi / 2)));
  const RigidBody body = add(rotor({5, 1}));
  join({.bodyA = post,
        .bodyB = body,
        .kind = GeneralJoint{{{{Limits{2, 2}}, kLocked, {Limits{-1, -1}}}},
                             {{{Limits{2.5F, 2.5F}}, kLocked, kLocked}}},
        .frames = JointFrames{}});
  run(1);
  EXPECT_THAT(body.position(), isNear({5, 2, -1}, kPlay));
  EXPECT_LT(angleBetween(body.rotation(), post.rotation() * about(kX, 2.5F)), kAngularPlay);
}

TEST_P(GeneralJoints, HardLimitsStopEachAxisAtBothEnds) {
  const JointAxis range{Limits{-0.5F, 3}};
  for (const Vec3 axis : {kX, kY, kZ}) {
    for (const float speed : {-20.0F, 20.0F}) {
      open(kWeightless);
      const RigidBody body = mount(spun(axis * speed).moving(axis * speed),
                                   {{range, range, range}, {range, range, range}});
      run(1);
      const float end = speed < 0 ? -0.5F : 3;
      EXPECT_THAT(body.position(), isNear(axis * end, kPlay));
      EXPECT_LT(angleBetween(body.rotation(), about(axis, end)), kAngularPlay);
    }
  }
}

TEST_P(GeneralJoints, LockedAnglesAloneLetTheBodyFall) {
  const RigidBody body = mount(spun({1, 2, 3}), {.angular = kAllLocked});
  run(1);
  EXPECT_THAT(body.linearVelocity(), isNear({0, -kG}));
  EXPECT_LT(angleBetween(body.rotation(), {}), kAngularPlay);
}

// The weight hangs off the end of the axle, so the two held angles carry 9.81 N·m throughout.
TEST_P(GeneralJoints, AnAxleSpinsThroughManyTurnsHoweverItIsHeld) {
  const Softness firm{1e5F, 1e3F};
  const JointAxis narrow{Limits{-0.02F, 0.02F}};
  for (const GeneralJoint& kind :
       {axle({}), GeneralJoint{kAllLocked, {narrow, narrow}},
        GeneralJoint{.distance = RadialLimit{}, .swing = RadialLimit{Axis::Z}},
        GeneralJoint{.linear = kAllLocked, .swing = RadialLimit{Axis::Z, {}, firm}}}) {
    open();
    const RigidBody wheel = add(rotor(kZ).spinning(10));
    join({.bodyA = wheel, .kind = kind, .anchor = Vec3{}});
    EXPECT_LT(mostOver(240, [&] { return tiltOf(wheel, kZ); }), kAngularPlay);
    EXPECT_NEAR(wheel.angularVelocity().z, 10, 0.05F);
  }
}

TEST_P(GeneralJoints, AUniversalJointSwingsTwoWaysAndDoesNotTwist) {
  open(kWeightless);
  const RigidBody free = mount(spun({5, 3, 4}), {kAllLocked, {kLocked}});
  EXPECT_LT(mostOver(240, [&] { return std::abs(free.rotation().x); }), kAngularPlay / 2);
  EXPECT_THAT(free.angularVelocity(), isNear({0, 3, 4}, 0.05F));

  open(kWeightless);
  const JointAxis range{Limits{-0.5F, 0.5F}};
  const RigidBody limited = mount(spun({5, 3, -4}), {kAllLocked, {kLocked, range, range}});
  const auto widest = [&limited] {
    const Quat q = limited.rotation();
    return 2 * std::atan(std::max(std::abs(q.y), std::abs(q.z)) / q.w);
  };
  EXPECT_NEAR(mostOver(120, widest), 0.5F, kAngularPlay);
  EXPECT_NEAR(limited.rotation().x, 0, kAngularPlay / 2);
}

TEST_P(GeneralJoints, OneLockedAndOneLimitedAngleLetTheThirdSpin) {
  open(kWeightless);
  const RigidBody wheel = mount(spun({1, 2, 10}), {kAllLocked, {kLocked, {Limits{-0.3F, 0.3F}}}});
  float sideways = 0;
  const auto tilt = [&] {
    sideways = std::max(sideways, std::abs((wheel.rotation() * kZ).y));
    return tiltOf(wheel, kZ);
  };
  EXPECT_NEAR(mostOver(240, tilt), 0.3F, kAngularPlay);
  EXPECT_LT(sideways, kAngularPlay);
  EXPECT_NEAR(length(wheel.angularVelocity()), 10, 0.5F);  // stopping the tilt takes a little
}

TEST_P(GeneralJoints, LockedAnglesAreRestoredFromAnyStart) {
  for (const Vec3 axis : {kX, kY, Vec3{2, 1, 2} / 3}) {
    for (const float angle : {1.0F, 2.0F, 3.0F, kPi}) {
      open(kWeightless);
      const Sketch askew = rotor().with(&BodyDesc::rotation, about(axis, angle)).sleepless();
      const RigidBody wheel = mount(askew, axle({}));
      const RigidBody block =
          mount(askew.with(&BodyDesc::position, kZ * 5), {.angular = kAllLocked});
      run(1);
      EXPECT_LT(tiltOf(wheel, kZ), kAngularPlay) << angle;
      EXPECT_LT(angleBetween(block.rotation(), {}), kAngularPlay) << angle;
    }
  }
}

TEST_P(GeneralJoints, ADistanceIsARodARopeOrAStrut) {
  const auto span = [this](const Sketch& sketch, Limits range) {
    open();
    const RigidBody body = mount(sketch, {.distance = RadialLimit{.limits = range}});
    Limits seen{kInfinity, 0};
    seen.max = mostOver(120, [&] {
      seen.min = std::min(seen.min, length(body.position()));
      return length(body.position());
    });
    return Vec3{seen.min, seen.max};
  };
  EXPECT_THAT(span(ball({1.2F, 1.6F}), {2, 2}), isNear({2, 2}, kPlay));
  EXPECT_THAT(span(ball(), {0, 2}), isNear({0, 2}, kPlay));
  EXPECT_THAT(span(ball({0, 2}), {1, kInfinity}), isNear({1, 2}, kPlay));
  EXPECT_THAT(span(ball().moving({3, 4, 5}), {0, 0}), isNear({}, kPlay));
  EXPECT_NEAR(span(ball().weightless(), {1, 1}).y, 1, kPlay);
}

TEST_P(GeneralJoints, ADistanceFromAnAxisLeavesTheBodyFreeAlongIt) {
  const RigidBody body = mount(ball().moving(kZ), {.distance = RadialLimit{Axis::Z, {0, 0.5F}}});
  run(2);
  EXPECT_THAT(body.position(), isNear({0, -0.5F, 2}, kPlay));
}

TEST_P(GeneralJoints, ASwingIsAConeOrWithNoAxisTheWholeAngle) {
  open(kWeightless);
  const RigidBody cone = mount(spun({3, 0, 4}), {.swing = RadialLimit{Axis::Y, {0, 0.7F}}});
  EXPECT_NEAR(mostOver(60, [&] { return tiltOf(cone, kY); }), 0.7F, kAngularPlay);
  cone.setAngularVelocity(cone.rotation() * kY * 5);
  run(1);
  EXPECT_NEAR(length(cone.angularVelocity()), 5, 0.05F);

  open(kWeightless);
  const RigidBody whole = mount(spun({2, 4, 4}), {.swing = RadialLimit{.limits = {0, 2}}});
  run(1);
  EXPECT_LT(angleBetween(whole.rotation(), about(Vec3{1, 2, 2} / 3, 2)), kAngularPlay);
}

TEST_P(GeneralJoints, SpringsOfEveryKindSagByWeightOverStiffness) {
  const Softness soft{100, 20};
  const Drive spring{.targetPosition = -1, .stiffness = 100, .damping = 20};
  for (const auto& [kind, rest] :
       {std::pair{rail({Limits{-1, 1}, soft}), -1.0F},
        {rail({Limits{-1, -1}, soft}), -1.0F},
        {rail({.drive = spring}), -1.0F},
        {rail({Limits{-1, 1}, Softness{60, 10}, Drive{-1, 0, 40, 10}}), -1.0F},
        {{.distance = RadialLimit{{}, {0, 1}, soft}}, -1.0F},
        {{.distance = RadialLimit{.softness = soft}}, 0.0F}}) {
    open();
    const RigidBody body = mount(ball().with(&BodyDesc::mass, 2.0F).sleepless(), kind);
    run(4);
    EXPECT_THAT(body.position(), isNear({0, rest - 2 * kG / 100}));
  }
}

TEST_P(GeneralJoints, ASpringHasItsNaturalPeriod) {
  open(kWeightless);
  const RigidBody body = mount(rotor().spinning(1), axle({.drive = Drive{.stiffness = 4}}));
  step();
  int steps = 1;
  for (; body.rotation().z > 0 && steps < 200; ++steps) step();
  EXPECT_NEAR(static_cast<float>(steps) * kDt, kPi / 2, kDt);
}

TEST_P(GeneralJoints, ASoftLimitDoesNothingInsideAndNeverPulls) {
  open(kWeightless);
  const RigidBody body = mount(ball().moving(kY), rail({Limits{-1, 1}, Softness{0, 10}}));
  run(0.9F);
  EXPECT_NEAR(body.linearVelocity().y, 1, kRounding);
  run(2);
  EXPECT_NEAR(body.position().y, 1.1F, kDt);  // a damper stops it in m v / c, give or take a step
  body.setLinearVelocity(-kY);
  run(0.5F);
  EXPECT_NEAR(body.linearVelocity().y, -1, kRounding);
}

TEST_P(GeneralJoints, TinySoftLimitsHoldATinyLoad) {
  const JointAxis stalk{Limits{-0.02F, 0.02F}, Softness{0.2F, 0.0005F}};
  const RigidBody leaf = add(ball({0.05F, 0}, 0.02F).with(&BodyDesc::mass, 0.02F).sleepless());
  join({.bodyA = leaf, .kind = GeneralJoint{kAllLocked, {stalk, stalk, stalk}}, .anchor = Vec3{}});
  run(3);
  const float droop = tiltOf(leaf, kX);
  EXPECT_NEAR(droop, 0.02F + 0.02F * kG * 0.05F * std::cos(droop) / 0.2F, kRounding);
}

TEST_P(GeneralJoints, AnyGainIsStable) {
  for (const float gain : {1e3F, 1e9F, 1e18F}) {
    open();
    const JointAxis driven{.drive = Drive{.targetPosition = 0.5F, .stiffness = gain}};
    const JointAxis sprung{Limits{0.5F, 0.5F}, Softness{gain, 0}};
    const RigidBody body = mount(rotor(), {{driven, sprung, driven}, {kLocked, kLocked, driven}});
    run(2);
    EXPECT_THAT(body.position(), isNear({0.5F, 0.5F - kG / gain, 0.5F})) << gain;
    EXPECT_NEAR(tiltOf(body, kX), 0.5F, kRounding) << gain;
  }
}

TEST_P(GeneralJoints, AnAngularDriveTakesTheShortWayRoundUnlessALimitIsInIt) {
  const Drive drive{.targetPosition = -2.5F, .stiffness = 100, .damping = 20};
  for (const std::optional<Limits> limits : {std::optional<Limits>(), {Limits{-3, 3}}}) {
    open(kWeightless);
    const RigidBody body =
        mount(rotor().with(&BodyDesc::rotation, about(kZ, 2.5F)), axle({limits, {}, drive}));
    step();
    EXPECT_EQ(body.angularVelocity().z > 0, !limits);
    run(3);
    EXPECT_LT(angleBetween(body.rotation(), about(kZ, -2.5F)), 0.01F);
  }
}

// The wheel is off centre, so what the drive has to turn is more than its own inertia.
TEST_P(GeneralJoints, AnAccelerationDriveIgnoresMass) {
  for (const float mass : {0.1F, 1000.0F}) {
    open(kWeightless);
    const RigidBody wheel = add(ball(kX).with(&BodyDesc::mass, mass));
    const Drive drive{.targetVelocity = 0.5F, .damping = 1, .mode = DriveMode::Acceleration};
    join({.bodyA = wheel, .kind = axle({.drive = drive}), .anchor = Vec3{}});
    for (const float seconds : {1.0F, 2.0F, 3.0F}) {
      run(1);
      EXPECT_NEAR(wheel.angularVelocity().z / 0.5F, 1 - std::exp(-seconds), kDt);  // first order
    }
  }
}

TEST_P(GeneralJoints, ADriveKeepsToItsEffortThroughManyTurns) {
  const Drive drive{.targetVelocity = 12, .damping = 1e6F, .maxEffort = 4};
  const RigidBody wheel = mount(rotor(), axle({.drive = drive}));
  run(2);
  EXPECT_THAT(wheel.angularVelocity(), isNear(kZ * 8));
  run(3);
  EXPECT_THAT(wheel.angularVelocity(), isNear(kZ * 12));
}

TEST_P(GeneralJoints, ADriveStalledOnALimitLeavesItAtOnce) {
  const RigidBody body = mount(ball(), rail({Limits{0, 1}, {}, Drive{0, 2, 0, 1e9F}}));
  run(5);
  EXPECT_NEAR(body.position().y, 1, kPlay);
  edit(rail({Limits{0, 1}, {}, Drive{0, -2, 0, 1e9F}}));
  step();
  EXPECT_NEAR(body.linearVelocity().y, -2, kRounding);
}

TEST_P(GeneralJoints, ADriveBetweenFreeBodiesConservesMomentum) {
  open(kWeightless);
  const RigidBody a = add(rotor());
  const RigidBody b = add(rotor(kZ * 2));
  join({.bodyA = a, .bodyB = b, .kind = axle({.drive = Drive{0, 6, 0, 1e3F}}), .anchor = kZ});
  run(2);
  EXPECT_THAT(a.angularVelocity(), isNear(kZ * -3));
  EXPECT_THAT(b.angularVelocity(), isNear(kZ * 3));
}

TEST_P(GeneralJoints, ItWorksAroundABodysOwnLocks) {
  KEEL_NEEDS(Feature::AxisLocks);
  const JointAxis driven{.drive = Drive{1, 0, 1e5F, 1e4F}};
  const RigidBody body = mount(rotor()
                                   .with(&BodyDesc::lockTranslation, {.z = true})
                                   .with(&BodyDesc::lockRotation, {.x = true, .y = true}),
                               {{driven, kLocked, driven}, {driven, kLocked, driven}});
  run(3);
  EXPECT_THAT(body.position(), isNear(kX, kPlay));
  EXPECT_LT(angleBetween(body.rotation(), about(kZ, 1)), kAngularPlay);
}

TEST_P(GeneralJoints, ADriveKeepsItsBodyAwakeOnlyWhileItHasSomewhereToGo) {
  KEEL_NEEDS(Feature::Sleep);
  const RigidBody body = mount(ball(), rail({.drive = Drive{0, 0.01F, 0, 1e6F}}));
  run(3);
  EXPECT_NEAR(body.position().y, 0.03F, kRounding);

  // It creeps at under 0.1 m/s all the way, and comes to rest short of its target.
  edit(rail({.drive = Drive{0.2F, 0, 100, 100}}));
  run(10);
  EXPECT_NEAR(body.position().y, 0.2F - kG / 100, 2e-3F);
  EXPECT_TRUE(body.sleeping());
}

// A chain needs its warm start to carry a heavy load, so losing that would show as a stretch.
TEST_P(GeneralJoints, EditingADriveEveryStepDisturbsNothingElse) {
  const auto heightOfLoad = [this](bool edits) {
    open();
    BodyId above;
    RigidBody link;
    std::vector<Joint> chain;
    for (int index = 1; index <= 6; ++index) {
      link = add(ball({0, -static_cast<float>(index)}, 0.2F)
                     .with(&BodyDesc::mass, index < 6 ? 1.0F : 50.0F)
                     .sleepless());
      chain.push_back(join(hanging(
          link, GeneralJoint{kAllLocked, {{{}, {.drive = Drive{.stiffness = 1}}}}}, above)));
      above = link;
    }
    for (int count = 0; count < 60; ++count) {
      for (const Joint each : edits ? chain : std::vector<Joint>{}) {
        joint = each;
        edit({kAllLocked, {{{}, {.drive = Drive{static_cast<float>(count) / 100, 0, 1}}}}});
      }
      step();
    }
    return link.position().y;
  };
  EXPECT_NEAR(heightOfLoad(true), heightOfLoad(false), kRounding);
}

TEST_P(GeneralJoints, TheReactionIncludesDrivesAndSoftLimits) {
  KEEL_NEEDS(Feature::JointReactions);
  const RigidBody arm = add(ball(kX).sleepless());
  const JointAxis sprung{Limits{}, Softness{1000, 100}};
  const JointAxis driven{.drive = Drive{0, 0, 1e5F, 1e3F}};
  joint = join({.bodyA = arm,
                .kind = GeneralJoint{{kLocked, sprung, kLocked}, {kLocked, kLocked, driven}},
                .anchor = Vec3{}});
  run(2);
  EXPECT_THAT(joint.reaction().force, isNear(kY * kG, 0.01F));
  EXPECT_THAT(joint.reaction().torque, isNear(kZ * kG, 0.01F));
}

TEST_P(GeneralJoints, ARollbackAcrossEditsRepeatsBitForBit) {
  KEEL_NEEDS(Feature::ExactRestore);
  const auto aimedAt = [](float target) {
    const JointAxis driven{Limits{-1, 1}, Softness{50, 1}, Drive{target, 0, 20, 1, 8}};
    return GeneralJoint{{driven, kLocked, driven},
                        {driven, {Limits{0, 1}}, driven},
                        RadialLimit{.limits = {0, 0.6F}},
                        RadialLimit{Axis::Y, {0, 0.5F}}};
  };
  const RigidBody first = mount(spun({1, 2, 3}), aimedAt(1));
  join(hanging(add(ball({0.5F, -2})), aimedAt(-1), first));
  const auto play = [&] {
    for (int count = 0; count < 30; ++count) {
      step();
      edit(count % 10 == 5 ? axle({}) : aimedAt(static_cast<float>(count) / 30));
    }
    return world->createSnapshot()->toBytes();
  };
  const auto saved = play();
  const auto expected = play();
  edit(aimedAt(-2));
  ASSERT_TRUE(world->restoreSnapshot(*Snapshot::fromBytes(saved)));
  EXPECT_EQ(joint.desc().kind, aimedAt(29.0F / 30));
  EXPECT_TRUE(play() == expected);
}

TEST_P(GeneralJoints, EveryValueIsInTheWorldsUnits) {
  const auto outcome = [this](float meter, float kilogram) {
    open({.gravity = Vec3{0, -kG * meter}, .units = {1 / meter, 1 / kilogram}});
    const float force = kilogram * meter;
    const float torque = force * meter;
    const RigidBody body = mount(
        ball({}, meter).with(&BodyDesc::mass, kilogram),
        {{{{.drive = Drive{meter, meter, 3 * kilogram, kilogram, 2 * force}},
           {Limits{-0.2F * meter, meter}, Softness{50 * kilogram, 5 * kilogram}},
           {.drive = Drive{meter, 0, 3, 1, kInfinity, DriveMode::Acceleration}}}},
         {kLocked,
          kLocked,
          {Limits{0, 0.2F}, Softness{torque, torque}, Drive{1, 1, torque, torque, 1.5F * torque}}},
         RadialLimit{{}, {0, meter}, Softness{20 * kilogram, kilogram}}});
    run(1);
    return Pose{body.position() / meter, body.rotation()};
  };
  const Pose si = outcome(1, 1);
  const Pose other = outcome(100, 1000);
  EXPECT_THAT(other.position, isNear(si.position));
  EXPECT_LT(angleBetween(other.rotation, si.rotation), kRounding);
}

}  // namespace
}  // namespace keel::conformance
