// One test for each behaviour of Box2D 2.4.1's joints that its adapter works around.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"
#include "keel/box2d.hpp"
#include "keel/limits.hpp"

namespace keel::conformance {
namespace {

class Box2dJoints : public WorldTest {
 protected:
  Joint join(const JointDesc& desc) { return world->addJoint(desc).value(); }

  /// 1 kg on a level arm of 1 m. Its own inertia is a thousandth of the arm's.
  Joint hingeBead(const HingeJoint& hinge) {
    return join({.bodyA = add(ball({1, 0}, 0.045F)).id(), .kind = hinge, .anchor = Vec3{}});
  }
};
INSTANTIATE_TEST_SUITE_P(, Box2dJoints,
                         testing::Values(Solver{makeBox2dAdapter, Dimension::Two, "box2d_2d"}),
                         testing::PrintToStringParamName());

// Box2D leaves a joint up to 5 mm open.
constexpr float kOpen = 0.005F;

const AxisLocks kPinned{.x = true, .y = true};

TEST_P(Box2dJoints, ALimitStopsASmallBodyOnALongArm) {
  const Joint hinge = hingeBead({.limits = Limits{-0.5F, 0.5F}});
  float lowest = 0;
  for (int i = 0; i < 60; ++i) {
    step();
    lowest = std::min(lowest, hinge.position());
  }
  EXPECT_NEAR(lowest, -0.5F, kOpen);
  EXPECT_THAT(hinge.reaction().force, isNear({0, kG}, 0.01F));
  EXPECT_NEAR(hinge.reaction().torque.z, kG * std::cos(0.5F), 0.05F);  // kOpen of arm
}

TEST_P(Box2dJoints, AMotorTurnsASmallBodyOnALongArmAtOnce) {
  const Joint hinge = hingeBead({.motor = Motor{.targetVelocity = 1}});
  run(1);
  EXPECT_NEAR(hinge.position(), 1, kOpen);
}

TEST_P(Box2dJoints, AHingeOutsideItsLimitsIsBroughtIn) {
  const Joint hinge = hingeBead({.limits = Limits{2, 2.5F}});
  step(20);
  EXPECT_THAT(hinge.position(), testing::AllOf(testing::Ge(2 - kOpen), testing::Le(2.5F + kOpen)));
}

TEST_P(Box2dJoints, AMotorStalledOnItsLimitDoesNotWindUp) {
  const Joint hinge = hingeBead({.limits = Limits{-1, 0}, .motor = Motor{.targetVelocity = 1000}});
  step(5000);
  EXPECT_NEAR(hinge.reaction().torque.z, kG, 0.01F);
}

TEST_P(Box2dJoints, ASliderDrivesABodyFarFromItsRail) {
  const RigidBody bead = add(ball({1, 0}, 0.045F));
  const SliderJoint lift{
      .axis = {0, 1}, .limits = Limits{0, 0.5F}, .motor = Motor{.targetVelocity = 1}};
  const Joint slider = join({.bodyA = bead.id(), .kind = lift, .anchor = Vec3{}});
  run(0.25F);
  EXPECT_NEAR(slider.position(), 0.25F, kOpen);
  run(1);
  EXPECT_NEAR(slider.position(), 0.5F, kOpen);
  EXPECT_NEAR(slider.reaction().torque.z, kG, 0.01F);
}

TEST_P(Box2dJoints, ASmallBodyIsHeldFarFromItsAnchor) {
  const Vec3 place{24, -18};
  for (const JointKind& kind : std::initializer_list<JointKind>{
           FixedJoint{}, HingeJoint{.limits = Limits{0, 0}}, SliderJoint{.limits = Limits{0, 0}}}) {
    SCOPED_TRACE(toString(kind.type()));
    open();
    const RigidBody bead = add(ball(place, 0.1F).sleepless());
    const Joint joint = join({.bodyA = bead.id(), .kind = kind, .anchor = Vec3{}});
    bead.teleport(place + Vec3{0.1F, 0.1F});
    run(2);
    EXPECT_THAT(bead.position(), isNear(place, kOpen));
    EXPECT_NEAR(joint.reaction().torque.z, kG * place.x, kG * kOpen);
  }
}

TEST_P(Box2dJoints, EqualLimitsHoldASliderAwayFromZero) {
  const Joint slider =
      join({.bodyA = add(crate()).id(), .kind = SliderJoint{.limits = Limits{2, 2}}});
  run(1);
  EXPECT_NEAR(slider.position(), 2, kOpen);
}

TEST_P(Box2dJoints, ABodyFallsPastTheAnchorOfItsRope) {
  const RigidBody bob = add(ball({0, 1}));
  join({.bodyA = bob.id(), .kind = RopeJoint{2}, .anchorB = Vec3{}});
  run(1);
  EXPECT_NEAR(bob.position().y, -2, kOpen);
}

TEST_P(Box2dJoints, ASpringWithoutStiffnessStillDamps) {
  open(kWeightless);
  const RigidBody bob = add(ball({1, 0}).moving({1, 0}));
  join({.bodyA = bob.id(), .kind = SpringJoint{.damping = 1}, .anchorB = Vec3{}});
  run(1);
  EXPECT_NEAR(bob.linearVelocity().x, std::exp(-1.0F), 0.005F);  // first order in the step
}

TEST_P(Box2dJoints, JointsKeepTheirAnglesWhileTheirBodiesSpinAndAreTeleported) {
  open(kWeightless);
  const Sketch wheel = ball().spinning(80).sleepless();
  const RigidBody hub = add(wheel.with(&BodyDesc::rotation, Quat::fromAngle(3)));
  const RigidBody welded =
      add(wheel.with(&BodyDesc::rotation, Quat::fromAngle(-2)).with(&ColliderDesc::sensor, true));
  const RigidBody hinged = add(wheel.with(&ColliderDesc::sensor, true));
  const RigidBody sliding = add(wheel.with(&ColliderDesc::sensor, true));
  join({.bodyA = hub.id(), .bodyB = welded.id()});
  join({.bodyA = hub.id(), .bodyB = hinged.id(), .kind = HingeJoint{.limits = Limits{0, 0}}});
  join({.bodyA = hub.id(), .bodyB = sliding.id(), .kind = SliderJoint{}});

  const auto offsets = [&] {
    const auto to = [&](RigidBody body) {
      return (inverse(hub.rotation()) * body.rotation()).angle();
    };
    return Vec3{to(welded), to(hinged), to(sliding)};
  };
  const Vec3 before = offsets();
  for (int i = 0; i < 10'000; ++i) {  // 2,000 turns
    if (i % 7 == 0) hub.teleport(hub.position(), hub.rotation());
    step();
    ASSERT_THAT(offsets(), isNear(before)) << i;
  }
  EXPECT_NEAR(hub.angularVelocity().z, 80, 0.01F);
}

TEST_P(Box2dJoints, AHingeMeetsALimitThousandsOfTurnsAway) {
  open(kWeightless);
  const HingeJoint winch{.limits = Limits{0, 7000}, .motor = Motor{.targetVelocity = 60}};
  const Joint hinge = join({.bodyA = add(ball()).id(), .kind = winch});
  step(7100);
  EXPECT_NEAR(hinge.position(), 7000, kOpen);
}

TEST_P(Box2dJoints, JoinedBodiesSleepAndWakeTogether) {
  open(kWeightless);
  const RigidBody first = add(ball());
  const RigidBody second = add(ball({3, 0}).spinning(1));
  join({.bodyA = first.id(), .bodyB = second.id(), .kind = RopeJoint{3}});
  run(2);
  EXPECT_FALSE(first.sleeping());

  second.setAngularVelocityZ(0);
  runUntilAsleep(first);
  EXPECT_TRUE(second.sleeping());

  add(ball({5, 0}).moving({-10, 0}));
  runUntilStart();
  EXPECT_FALSE(first.sleeping());
}

TEST_P(Box2dJoints, APinnedBodyCanBeWeldedToTheWorld) {
  const RigidBody wheel = add(ball().with(&BodyDesc::lockTranslation, kPinned));
  const Joint weld = join({.bodyA = wheel.id(), .anchor = Vec3{0.3F, 0.2F}});
  wheel.applyAngularImpulseZ(1);
  run(1);
  EXPECT_NEAR(wheel.rotation().angle(), 0, kRounding);

  world->removeJoint(weld.id());
  wheel.setAngularVelocityZ(1);
  run(1);
  EXPECT_NEAR(wheel.rotation().angle(), 1, kRounding);
  EXPECT_EQ(wheel.position(), Vec3{});
}

TEST_P(Box2dJoints, ALockHoldsAgainstASpringToTheWorld) {
  open(kWeightless);
  const RigidBody bob =
      add(ball().with(&BodyDesc::lockTranslation, {.x = true}).with(&BodyDesc::linearDamping, 5));
  join({.bodyA = bob.id(), .kind = SpringJoint{0, 100, 0}, .anchorB = Vec3{1, 1}});
  bob.teleport({-1, 0});
  run(5);
  EXPECT_EQ(bob.position().x, -1);
  EXPECT_NEAR(bob.position().y, 1, kOpen);
}

// Box2D's continuous collision asserts on a NaN.
TEST_P(Box2dJoints, ExtremeJointsAtWorstFailTheStep) {
  const Motor motor{.targetVelocity = limits::kMaxSpeed};
  for (const JointKind& kind : std::initializer_list<JointKind>{
           FixedJoint{}, HingeJoint{}, HingeJoint{.limits = Limits{1, 1}, .motor = motor},
           SliderJoint{}, SliderJoint{.limits = Limits{1, 1}, .motor = motor}, RopeJoint{1e-9F},
           SpringJoint{0, limits::kMaxEffort, 0}, SpringJoint{0, 1e-38F, 0}}) {
    for (const float mass : {limits::kMinMass, 1.0F, limits::kMaxMass}) {
      for (const float reach : {0.0F, 1.0F, limits::kMaxCoordinate}) {
        open();
        add(ground());
        const RigidBody body = add(crate({0, 0.5F}).with(&BodyDesc::mass, mass));
        join({.bodyA = body.id(), .kind = kind, .anchorA = Vec3{reach, reach}, .anchorB = Vec3{}});
        Result<> stepped;
        for (const float dt : {kDt, limits::kMinStep, limits::kMaxStep, kDt, kDt}) {
          if (stepped) stepped = world->step(dt);
        }
        EXPECT_TRUE(stepped ||
                    (stepped.error().code == ErrorCode::SolverFailed && (mass != 1 || reach > 1)));
        EXPECT_TRUE(std::isfinite(length(body.position())));
        diagnostics.clear();
      }
    }
  }
}

}  // namespace
}  // namespace keel::conformance
