// One test for each behaviour of Box2D's joints that its adapters work around.
#include <algorithm>
#include <cmath>

#include "conformance/fixture.hpp"
#include "keel/box2d.hpp"
#include "keel/limits.hpp"

namespace keel::conformance {
namespace {

class Box2dJoints : public WorldTest {};
INSTANTIATE_TEST_SUITE_P(, Box2dJoints,
                         testing::Values(Solver{makeBox2dAdapter, Dimension::Two, "box2d_2d"}),
                         testing::PrintToStringParamName());

// Box2D leaves a joint up to 5 mm open.
constexpr float kOpen = 0.005F;

const AxisLocks kPinned{.x = true, .y = true};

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

TEST_P(Box2dJoints, OneOfTwoSleepersCanGoAsSoonAsTheyAreJoined) {
  const RigidBody first = add(ball().asleep());
  const RigidBody second = add(ball({3, 0}).asleep());
  step(2);
  join({.bodyA = first.id(), .bodyB = second.id()});
  world->removeBody(first);
  run(1);
  EXPECT_NEAR(second.linearVelocity().y, -kG, kRounding);
}

}  // namespace
}  // namespace keel::conformance
