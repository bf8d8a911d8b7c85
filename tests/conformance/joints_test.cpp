// What each kind of joint holds and leaves free, and how anchors, axes and frames place it.
#include <algorithm>
#include <cmath>

#include "conformance/joint_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Joints, JointTest);

TEST_P(Joints, EveryKindHoldsALoadOnTheWorld) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball({3, 4}));
    join(hanging(load, kind));
    run(2);
    EXPECT_THAT(load.position(), isNear({3, 4}, kPlay));
  });
}

TEST_P(Joints, EveryKindHoldsALoadOnATurnedStaticBody) {
  forEachKind([this](const JointKind& kind) {
    const Quat turn = planar() ? Quat::fromAngle(2) : Quat::fromAxisAngle({1, 2, 3}, 2);
    const RigidBody beam = add(fixed(round(0.1F), {-2, 7}).with(&BodyDesc::rotation, turn));
    const RigidBody load = add(ball({3, 4}).with(&BodyDesc::rotation, inverse(turn)));
    join(hanging(load, kind, beam));
    run(2);
    EXPECT_THAT(load.position(), isNear({3, 4}, kPlay));
    EXPECT_LT(angleBetween(load.rotation(), inverse(turn)), kAngularPlay);
  });
}

TEST_P(Joints, EveryKindFollowsAKinematicBody) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody crane = add(ball({0, 3}).as(BodyType::KinematicVelocity).moving({0, 1}));
    const RigidBody load = add(ball());
    join(hanging(load, kind, crane));
    run(2);
    EXPECT_THAT(load.position(), isNear({0, 2}, 2 * kPlay));
  });
}

TEST_P(Joints, EveryKindSharesMomentumBetweenTwoBodies) {
  forEachKind([this](const JointKind& kind) {
    open(kWeightless);
    const RigidBody tug = add(ball({0, 2}).with(&BodyDesc::mass, 3.0F).moving({0, 4}));
    const RigidBody load = add(ball());
    join(hanging(load, kind, tug));
    run(1);
    EXPECT_THAT(tug.linearVelocity() * 3 + load.linearVelocity(), isNear({0, 12}, 0.01F));
    EXPECT_GT(load.linearVelocity().y, 2.9F);  // a rope may throw it a little ahead
  });
}

TEST_P(Joints, AFixedJointWithNoAnchorHoldsTheBodiesAsTheyStand) {
  KEEL_NEEDS(JointType::Fixed);
  open(kWeightless);
  const RigidBody a = add(ball({1, 1}).with(&BodyDesc::rotation, Quat::fromAngle(0.7F)));
  const RigidBody b = add(ball({2.5F, 1}).with(&BodyDesc::rotation, Quat::fromAngle(-2)));
  const Pose before = inverse(a.pose()) * b.pose();
  const Joint weld = join({.bodyA = a, .bodyB = b});
  b.applyImpulse({0, 1});
  run(2);

  const Pose after = inverse(a.pose()) * b.pose();
  EXPECT_GT(angleBetween(a.rotation(), Quat::fromAngle(0.7F)), 0.5F);
  EXPECT_THAT(after.position, isNear(before.position, kPlay));
  EXPECT_LT(angleBetween(after.rotation, before.rotation), kAngularPlay);
  EXPECT_EQ(weld.position(), 0);
}

TEST_P(Joints, AStartListenerCanStickADartToWhatItHit) {
  KEEL_NEEDS(JointType::Fixed, Need::Crates);
  add(ground());
  const RigidBody target = add(crate({0, 0.5F}));
  const RigidBody dart =
      add(ball({-1.5F, 0.7F}, 0.1F).with(&BodyDesc::mass, 0.1F).weightless().moving({5, 0}));
  const auto offset = [&] { return inverse(target.pose()) * dart.position(); };
  std::optional<Vec3> stuckAt;
  const Subscription sticks = dart.on<CollisionStart>([&](const CollisionStart&) {
    EXPECT_TRUE(world->addJoint({.bodyA = target, .bodyB = dart}));
    stuckAt = offset();
  });
  for (int done = 0; done < 60 && !stuckAt; ++done) step();
  ASSERT_TRUE(stuckAt);
  dart.setGravityScale(1);
  run(1);
  EXPECT_THAT(offset(), isNear(stuckAt.value_or(Vec3{}), 0.05F));
  EXPECT_EQ(world->jointCount(), 1U);
}

// A quarter of the period, 2π√(1 m / g), is 0.50 s.
TEST_P(Joints, APendulumCrossesTheVerticalOnTime) {
  KEEL_NEEDS(JointType::Hinge);
  const RigidBody bob = add(ball({std::sin(0.2F), -std::cos(0.2F)}, 0.1F));
  const Joint hinge = join({.bodyA = bob, .kind = HingeJoint{}, .anchor = Vec3{}});
  while (bob.position().x > 0 && world->time() < 1) step();
  EXPECT_NEAR(world->time(), 0.5, 0.03);
  EXPECT_NEAR(length(bob.position()), 1, kPlay);
  EXPECT_NEAR(hinge.position(), -0.2F, 0.02F);
}

TEST_P(Joints, AHingeCountsWholeTurnsEitherWay) {
  KEEL_NEEDS(JointType::Hinge);
  for (const float rate : {10.0F, -10.0F, 40.0F}) {
    open();
    const RigidBody wheel = add(ball({2, 3}).spinning(rate));
    const Joint hinge = join({.bodyA = wheel, .kind = HingeJoint{}});
    run(2);
    // Solvers that integrate a quaternion lose a little of each step's turn.
    EXPECT_NEAR(hinge.position(), 2 * rate, std::abs(rate) * 0.02F);
    EXPECT_THAT(wheel.position(), isNear({2, 3}, kPlay));
  }
}

TEST_P(Joints, AHingeCountsSeveralTurnsInOneStep) {
  KEEL_NEEDS(JointType::Hinge);
  KEEL_NEEDS(QueryType::Overlap);
  for (const float dt : {1.0F / 15, kDt, 1.0F / 240}) {
    for (const float rate : {100.0F, 189.0F, -250.0F, 377.0F, 900.0F}) {
      open(kWeightless);
      const RigidBody housing = add(ball().spinning(-rate));
      const RigidBody rotor = add(ball().spinning(rate));
      const Joint hinge = join({.bodyA = housing, .bodyB = rotor, .kind = HingeJoint{}});
      step(30, dt);
      // A solver that adds to a rotation and normalises it loses up to 2% of a large turn.
      EXPECT_NEAR(hinge.position(), 60 * rate * dt, std::abs(60 * rate * dt) * 0.02F)
          << rate << " rad/s, dt " << dt;
    }
  }
}

TEST_P(Joints, AFastHingeStopsAtALimitThatIsSeveralTurnsAway) {
  KEEL_NEEDS(JointType::Hinge, QueryType::Overlap);
  for (const float limit : {4.0F, 10.0F, 40.0F}) {
    for (const float rate : {60.0F, 170.0F, -250.0F, 900.0F}) {
      open(kWeightless);
      const Joint hinge = join({.bodyA = add(ball().spinning(rate)),
                                .kind = HingeJoint{.limits = Limits{-limit, limit}}});
      for (int done = 0; done < 60; ++done) {
        step();
        // Box2D allows a limit 2 degrees of play.
        ASSERT_LT(std::abs(hinge.position()), limit + 0.06F) << limit << ' ' << rate;
      }
      EXPECT_GT(hinge.position() * rate, 0) << limit << ' ' << rate;
    }
  }
}

TEST_P(Joints, AHingeCountsOnlyTheTurnsThatAKinematicBodyMakes) {
  KEEL_NEEDS(JointType::Hinge);
  open(kWeightless);
  const RigidBody wheel = add(ball());
  const RigidBody driver = add(ball().as(BodyType::KinematicVelocity).spinning(400));
  const Joint hinge = join({.bodyA = wheel, .bodyB = driver, .kind = HingeJoint{}});
  step(10);
  diagnostics.clear();  // the warning of a solver that clamps the spin

  const float most =
      missing(QueryType::Overlap).empty() ? kInfinity : capabilities().limits.maxAnglePerStep;
  const float clamped = 10 * std::min(400 * kDt, most);
  const float turned = driver.rotation().angle();
  EXPECT_NEAR(std::remainder(hinge.position() - turned, 2 * kPi), 0, kAngularPlay);
  EXPECT_NEAR(hinge.position(), clamped, clamped * 0.05F);
}

TEST_P(Joints, AHingeMeasuresBodyBAgainstBodyAAboutItsAxis) {
  KEEL_NEEDS(JointType::Hinge);
  for (const float z : {1.0F, -3.0F}) {
    open(kWeightless);
    const RigidBody a = add(ball().spinning(-1));
    const RigidBody b = add(ball().spinning(3));
    const Joint hinge = join({.bodyA = a, .bodyB = b, .kind = HingeJoint{.axis = {0, 0, z}}});
    run(1);
    EXPECT_NEAR(hinge.position(), std::copysign(4.0F, z), 0.01F);
  }
}

TEST_P(Joints, AHingeTurnsOnlyAboutItsAxis) {
  KEEL_NEEDS(JointType::Hinge, Dimension::Three);
  for (const Vec3 axis : {Vec3{0, 1, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, -1}, Vec3{1, -2, 2} / 3}) {
    open();
    const Quat start = Quat::fromAxisAngle({3, 1, 1}, 1);
    const RigidBody door = add(rotor().with(&BodyDesc::rotation, start));
    const Joint hinge = join({.bodyA = door, .kind = HingeJoint{.axis = axis * 5}});
    const Vec3 kick{1, 2, 3};
    door.applyAngularImpulse(kick);
    run(0.5F);
    EXPECT_THAT(door.angularVelocity(), isNear(axis * dot(axis, kick), 0.02F));
    EXPECT_NEAR(hinge.position(), dot(axis, kick) / 2, 0.02F);
  }
}

TEST_P(Joints, ASliderRunsDownItsAxisWithoutTurning) {
  KEEL_NEEDS(JointType::Slider);
  const Vec3 slanted = planar() ? Vec3{-0.6F, 0.8F} : Vec3{1, -2, 2} / 3;
  for (const Vec3 axis : {Vec3{0.8F, -0.6F}, Vec3{-1, 0}, Vec3{0, 1}, slanted}) {
    open();
    const Quat start = Quat::fromAngle(1);
    const RigidBody bead = add(ball({1, 2}).with(&BodyDesc::rotation, start).spinning(3));
    const Joint rail = join({.bodyA = bead, .kind = SliderJoint{.axis = axis * 2}});
    run(1);
    const float speed = -kG * axis.y;
    const float travel = speed * (1 + kDt) / 2;  // of semi-implicit Euler
    EXPECT_THAT(bead.linearVelocity(), isNear(axis * speed, 0.02F));
    EXPECT_THAT(bead.position(), isNear(Vec3{1, 2} + axis * travel, 0.1F));
    EXPECT_NEAR(rail.position(), dot(bead.position() - Vec3{1, 2}, axis), kRounding);
    EXPECT_LT(angleBetween(bead.rotation(), start), kAngularPlay);
  }
}

TEST_P(Joints, ASlidersAxisTurnsWithBodyA) {
  KEEL_NEEDS(JointType::Slider);
  open(kWeightless);
  const RigidBody table = add(ball().as(BodyType::KinematicVelocity).spinning(1));
  const RigidBody bead = add(ball({1, 0}));
  const Joint rail =
      join({.bodyA = table, .bodyB = bead, .kind = SliderJoint{}, .anchor = Vec3{1, 0}});
  run(1);
  // A bead on a turning rod is at cosh(ωt).
  EXPECT_NEAR(rail.position(), std::cosh(1.0F) - 1, 0.05F);
  EXPECT_THAT(inverse(table.pose()) * bead.position(), isNear({1 + rail.position(), 0}, kPlay));
}

TEST_P(Joints, ARopeIsSlackUntilItsLengthAndNeverPushes) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody load = add(ball({0, 2}));
  const Joint rope = join({.bodyA = load, .kind = RopeJoint{3}, .anchorB = Vec3{0.01F, 0}});
  EXPECT_NEAR(rope.position(), 2, kRounding);
  run(0.9F);  // through the anchor, and 2 m beyond
  EXPECT_THAT(load.linearVelocity(), isNear({0, -kG * 0.9F}, 0.01F));
  run(2);
  EXPECT_NEAR(rope.position(), 3, kPlay);
  EXPECT_NEAR(load.position().y, -3, kPlay);

  load.applyImpulse({0, 5});
  step(6);
  EXPECT_NEAR(load.linearVelocity().y, 5 - kG * 0.1F, 0.05F);
}

TEST_P(Joints, ARopeStopsAFastBodyAtItsLength) {
  KEEL_NEEDS(JointType::Rope);
  for (const float rate : {30.0F, 60.0F, 240.0F}) {
    for (const float speed : {3.0F, 29.0F, 55.0F}) {
      open(kWeightless);
      const RigidBody load = add(ball({0.5F, 0}).moving({speed, 0}));
      const Joint rope = join({.bodyA = load, .kind = RopeJoint{3}, .anchorB = Vec3{}});
      float longest = 0;
      for (int done = 0; done < static_cast<int>(rate); ++done) {
        step(1, 1 / rate);
        longest = std::max(longest, rope.position());
      }
      EXPECT_NEAR(longest, 3, kPlay) << speed << " m/s at " << rate << " Hz";
    }
  }
}

TEST_P(Joints, ARopeWhoseEndsStartTogetherPaysOut) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody load = add(ball({1, 1}));
  join({.bodyA = load, .kind = RopeJoint{2}});
  run(2);
  EXPECT_THAT(load.position(), isNear({1, -1}, kPlay));
}

TEST_P(Joints, ASpringStretchesAndCompressesByHookesLaw) {
  KEEL_NEEDS(JointType::Spring);
  for (const float side : {-1.0F, 1.0F}) {
    open();
    const RigidBody load = add(ball({0, 2 * side}).with(&BodyDesc::mass, 2.0F).sleepless());
    const Joint spring = join({.bodyA = load,
                               .kind = SpringJoint{.restLength = 2, .stiffness = 50, .damping = 15},
                               .anchorB = Vec3{}});
    run(3);
    EXPECT_NEAR(spring.position(), 2 - side * 2 * kG / 50, 0.005F);
  }
}

TEST_P(Joints, ASpringSwingsAtItsNaturalFrequency) {
  KEEL_NEEDS(JointType::Spring);
  open(kWeightless);
  const RigidBody a = add(ball().with(&BodyDesc::mass, 2.0F));
  const RigidBody b = add(ball({4, 0}).with(&BodyDesc::mass, 2.0F));
  const Joint spring =
      join({.bodyA = a, .bodyB = b, .kind = SpringJoint{.restLength = 3, .stiffness = 4}});
  while (spring.position() > 3 && world->time() < 2) step();
  EXPECT_NEAR(world->time(), kPi / 4, 2 * kDt);  // a quarter period, at a reduced mass of 1 kg
}

TEST_P(Joints, ASpringWithNoStiffnessIsSlackOrOnlyDamps) {
  KEEL_NEEDS(JointType::Spring);
  const RigidBody slack = add(ball({0, -1}));
  const RigidBody damped = add(ball({5, -1}));
  join(hanging(slack, SpringJoint{.restLength = 1}));
  join(hanging(damped, SpringJoint{.restLength = 1, .damping = 10}));
  run(1);
  EXPECT_NEAR(slack.linearVelocity().y, -kG, kRounding);
  EXPECT_NEAR(damped.linearVelocity().y, -kG / 10, 0.01F);
}

TEST_P(Joints, ASphericalJointTurnsEveryWay) {
  KEEL_NEEDS(JointType::Spherical);
  const RigidBody globe = add(ball({1, 2, 3}).with(&BodyDesc::angularVelocity, {3, -4, 5}));
  const Joint socket = join({.bodyA = globe, .kind = SphericalJoint{}});
  run(2);
  EXPECT_THAT(globe.angularVelocity(), isNear({3, -4, 5}, 0.02F));
  EXPECT_THAT(globe.position(), isNear({1, 2, 3}, kPlay));
  EXPECT_EQ(socket.position(), 0);
}

TEST_P(Joints, AConeStopsTheSwingInAnyDirection) {
  KEEL_NEEDS(JointType::Spherical);
  for (const float cone : {0.0F, 0.5F, 2.0F}) {
    for (const Vec3 torque : {Vec3{1, 0, 0}, Vec3{0, 0, -1}, Vec3{-0.6F, 0, 0.8F}}) {
      open();
      const RigidBody limb = add(rotor().with(&BodyDesc::angularDamping, 2));
      join({.bodyA = limb, .kind = SphericalJoint{.coneHalfAngle = cone}});
      for (int done = 0; done < 150; ++done) {
        limb.applyTorque(torque * 3);
        step();
      }
      const float up = std::min((limb.rotation() * Vec3{0, 1, 0}).y, 1.0F);
      EXPECT_NEAR(std::acos(up), cone, kAngularPlay);
    }
  }
}

TEST_P(Joints, AConeIsNotPassedInAnyStepOfAFastSwing) {
  KEEL_NEEDS(JointType::Spherical);
  for (const float spin : {3.0F, 17.0F, 40.0F}) {
    open(kWeightless);
    const RigidBody body = add(ball().spinning(spin));
    join({.bodyA = body, .kind = SphericalJoint{.axis = {1, 0, 0}, .coneHalfAngle = 0.8F}});
    float widest = 0;
    for (int done = 0; done < 60; ++done) {
      step();
      widest = std::max(widest, angleBetween(body.rotation(), {}));
    }
    EXPECT_NEAR(widest, 0.8F, kAngularPlay) << spin;
  }
}

TEST_P(Joints, TwistLimitsStopTheTurnAboutTheAxis) {
  KEEL_NEEDS(JointType::Spherical);
  for (const Limits twist : {Limits{-0.3F, 0.8F}, Limits{0.5F, 1}, Limits{0.4F, 0.4F}}) {
    for (const float torque : {-3.0F, 3.0F}) {
      open();
      const RigidBody limb = add(rotor().with(&BodyDesc::angularDamping, 2));
      join({.bodyA = limb, .kind = SphericalJoint{.coneHalfAngle = 1.0F, .twist = twist}});
      for (int done = 0; done < 120; ++done) {
        limb.applyTorque({0, torque, 0});
        step();
      }
      EXPECT_THAT(rotationBetween({}, limb.rotation()),
                  isNear({0, torque < 0 ? twist.min : twist.max, 0}, kAngularPlay));
    }
  }
}

TEST_P(Joints, AnEndLeftUnsetIsItsBodysOrigin) {
  KEEL_NEEDS(JointType::Rope);
  const RigidBody a = add(ball({1, 0}));
  const RigidBody b = add(ball({4, 4}));
  const RopeJoint rope{20};
  EXPECT_NEAR(join({.bodyA = a, .bodyB = b, .kind = rope}).position(), 5, kRounding);
  EXPECT_NEAR(join({.bodyA = a, .bodyB = b, .kind = rope, .anchorA = Vec3{4, 1}}).position(), 3,
              kRounding);
  EXPECT_NEAR(join({.bodyA = a, .bodyB = b, .kind = rope, .anchorB = Vec3{1, 2}}).position(), 2,
              kRounding);
  EXPECT_NEAR(join({.bodyA = a, .kind = rope, .anchorA = Vec3{9, 9}}).position(), 0, kRounding);
}

TEST_P(Joints, LocalFramesPullTheBodyIntoPlace) {
  KEEL_NEEDS(JointType::Fixed);
  const JointFrames frames{.onA = {{1, 0}, Quat::fromAngle(0.3F)},
                           .onB = {{0, -0.5F}, Quat::fromAngle(-0.2F)}};
  const RigidBody base =
      add(fixed(round(0.1F), {2, 2}).with(&BodyDesc::rotation, Quat::fromAngle(-0.4F)));
  const RigidBody part = add(rotor({3, 2}));
  const Joint weld = join({.bodyA = base, .bodyB = part, .frames = frames});
  run(2);
  const Pose expected = base.pose() * frames.onA * inverse(frames.onB);
  EXPECT_THAT(part.position(), isNear(expected.position, 2 * kPlay));
  EXPECT_LT(angleBetween(part.rotation(), expected.rotation), kAngularPlay);
  EXPECT_EQ(weld.desc().frames, frames);
}

TEST_P(Joints, WithFramesTheAxisAndThePositionAreInThem) {
  KEEL_NEEDS(JointType::Slider, JointType::Hinge);
  const Quat quarter = Quat::fromAngle(kPi / 2);
  const RigidBody bead = add(ball({0, 2}));
  const Joint rail = join(
      {.bodyA = bead, .kind = SliderJoint{}, .frames = JointFrames{{{}, quarter}, {{}, quarter}}});
  const RigidBody wheel = add(ball({5, 0}).with(&BodyDesc::rotation, Quat::fromAngle(1)));
  const Joint hinge =
      join({.bodyA = wheel, .kind = HingeJoint{}, .frames = JointFrames{.onB = {{5, 0}}}});
  EXPECT_NEAR(rail.position(), 2, kRounding);
  EXPECT_NEAR(hinge.position(), 1, kRounding);
  run(0.5F);
  EXPECT_THAT(bead.linearVelocity(), isNear({0, -kG / 2}, 0.01F));
  EXPECT_NEAR(hinge.position(), 1, kRounding);
}

TEST_P(Joints, AnAnchorIsPlacedFromTheOriginWhereverTheCentreOfMassIs) {
  forEachKind([this](const JointKind& kind) {
    const RigidBody load = add(ball({3, 4}).with(&BodyDesc::centerOfMass, Vec3{0, -0.4F}));
    join(hanging(load, kind));
    run(1);
    EXPECT_THAT(load.position(), isNear({3, 4}, kPlay));
  });
}

TEST_P(Joints, AChainOfHingesHangsTogether) {
  KEEL_NEEDS(JointType::Hinge);
  std::vector<RigidBody> links;
  for (int index = 0; index < 10; ++index) {
    const auto x = static_cast<float>(index);
    links.push_back(add(ball({x + 0.5F, 0}, 0.45F).with(&BodyDesc::linearDamping, 2).sleepless()));
    const BodyId last = index > 0 ? links[links.size() - 2].id() : BodyId{};
    join({.bodyA = links.back(), .bodyB = last, .kind = HingeJoint{}, .anchor = Vec3{x, 0}});
  }
  run(12);
  EXPECT_THAT(links.back().position(), isNear({0, -9.5F}, 0.1F));  // 1 cm a link
}

}  // namespace
}  // namespace keel::conformance
