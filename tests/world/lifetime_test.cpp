// Creating, moving and disposing of a world, and what it does when its solver fails.
#include <algorithm>

#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

KEEL_SUITE_ON(Lifetime, TappedTest);

TEST_P(Lifetime, OmittedOptionsReadBackAsTheirDefaultsInTheWorldsUnits) {
  const PhysicsWorld own = *PhysicsWorld::create(makeAdapter(), {.units = {0.01F, 0.5F}});
  const WorldOptions& options = own.options();
  const SolverDefaults& defaults = own.capabilities().defaults;
  EXPECT_EQ(options.dimension, GetParam().dimension);
  EXPECT_THAT(options.gravity.value(), isNear({0, -981}));
  EXPECT_FLOAT_EQ(options.bounceThreshold.value(), 100);
  EXPECT_FLOAT_EQ(options.sleeping.linearThreshold.value(), 100 * defaults.sleepLinearThreshold);
  EXPECT_EQ(options.sleeping.angularThreshold, defaults.sleepAngularThreshold);
  EXPECT_EQ(options.sleeping.seconds, defaults.sleepSeconds);
  EXPECT_EQ(options.solverIterations, defaults.solverIterations);
  EXPECT_FALSE(options.destroyBelowHeight);
  EXPECT_FLOAT_EQ(own.toSiLength(300), 3);
  EXPECT_FLOAT_EQ(own.fromSiLength(3), 300);
  EXPECT_FLOAT_EQ(own.toSiMass(6), 3);
  EXPECT_FLOAT_EQ(own.fromSiMass(3), 6);
}

TEST_P(Lifetime, TheSolverGetsItsSettingsInSi) {
  open({.gravity = Vec3{0, -500},
        .sleeping = {.linearThreshold = 20.0F},
        .units = {.metersPerLength = 0.01F},
        .bounceThreshold = 30.0F,
        .solverIterations = 7});
  EXPECT_THAT(tap->settings.gravity, isNear({0, -5}));
  EXPECT_FLOAT_EQ(tap->settings.sleepLinearThreshold, 0.2F);
  EXPECT_FLOAT_EQ(tap->settings.bounceThreshold, 0.3F);
  EXPECT_EQ(tap->settings.iterations, 7);
}

TEST_P(Lifetime, WithNoSinkAFailureGoesToStandardError) {
  tap->editCapabilities = [](Capabilities& c) {
    c.dimensions = {Dimension::Two, Dimension::Three};
  };
  testing::internal::CaptureStderr();
  const Result<PhysicsWorld> noAdapter = PhysicsWorld::create(nullptr);
  const Result<PhysicsWorld> noDimension = PhysicsWorld::create(makeAdapter());
  const std::string printed = testing::internal::GetCapturedStderr();
  for (const Result<PhysicsWorld>* result : {&noAdapter, &noDimension}) {
    ASSERT_FALSE(result->ok());
    EXPECT_EQ(result->error().code, ErrorCode::InvalidArgument);
    EXPECT_THAT(printed, HasSubstr(result->error().message));
  }
}

TEST_P(Lifetime, TheSinkMayReadTheWorldButNotWriteToIt) {
  RigidBody body;
  std::vector<bool> accepted;
  open({.onDiagnostic = [&](const Diagnostic&) {
    EXPECT_EQ(body.position(), (Vec3{1, 2}));
    accepted = {body.teleport({}).ok(), world->removeBody(body), world->step(kDt).ok()};
  }});
  body = add(ball({1, 2}));
  body.applyForce({kNan, 0});
  EXPECT_THAT(accepted, ElementsAre(false, false, false));
  EXPECT_TRUE(reported(ErrorCode::InvalidArgument));
  EXPECT_TRUE(body.wake());
}

TEST_P(Lifetime, MovingAWorldKeepsItsHandlesAndSubscriptions) {
  add(ground());
  const RigidBody body = add(ball({0, 0.5F}));
  int starts = 0;
  const Subscription subscription =
      body.on<CollisionStart>([&](const CollisionStart&) { ++starts; });
  PhysicsWorld moved = std::move(*world);
  EXPECT_TRUE(world->disposed());
  EXPECT_EQ(world->bodyCount(), 0U);
  EXPECT_TRUE(world->movedBodies().empty());
  EXPECT_TRUE(body.valid());

  open();
  const int disposals = tap->disposals;
  *world = std::move(moved);
  EXPECT_EQ(tap->disposals, disposals + 1) << "the overwritten world is disposed";
  step(5);
  EXPECT_EQ(starts, 1);
  EXPECT_TRUE(world->body(body) == body);
}

TEST_P(Lifetime, AMovedFromWorldRefusesWrites) {
  const PhysicsWorld moved = std::move(*world);
  testing::internal::CaptureStderr();
  EXPECT_EQ(world->step(kDt).error().code, ErrorCode::InvalidState);
  EXPECT_EQ(world->addBody(ball()).error().code, ErrorCode::InvalidState);
  world->dispose();
  testing::internal::GetCapturedStderr();
  diagnostics.clear();  // Its sink may have gone with the move.
  EXPECT_FALSE(moved.disposed());
}

TEST_P(Lifetime, DisposeDestroysBodiesInReverseAndThenTheSolverOnce) {
  const RigidBody first = add(ball());
  const RigidBody floor = add(ground());
  world->removeBody(first);
  const RigidBody second = add(ball({0, 0.5F}));
  const RigidBody third = add(ball({3, 0.5F}));
  const Subscription subscription = world->on<CollisionEnd>([](const CollisionEnd&) { FAIL(); });
  step(5);
  tap->destroyed.clear();
  world->dispose();
  EXPECT_THAT(tap->destroyed, ElementsAre(third.id(), second.id(), floor.id()));
  EXPECT_EQ(tap->destroyedBeforeDisposal, 3U);
  EXPECT_FALSE(subscription.connected());
  world->dispose();
  world.reset();
  EXPECT_EQ(tap->disposals, 1);
}

TEST_P(Lifetime, TheDestructorDisposes) {
  add(ball());
  world.reset();
  EXPECT_EQ(tap->destroyedBeforeDisposal, 1U);
  EXPECT_EQ(tap->disposals, 1);
}

TEST_P(Lifetime, ADisposedWorldIsEmptyAndRefusesEveryWrite) {
  const Material material = *world->addMaterial({});
  const RigidBody body = add(ball());
  const Collider collider = colliderOf(body);
  step();
  world->dispose();
  EXPECT_TRUE(world->disposed());
  EXPECT_FALSE(body.valid() || collider.valid() || material.valid());
  EXPECT_EQ(world->bodyCount() + world->colliderCount() + world->movedBodies().size(), 0U);
  EXPECT_TRUE(refused(world->step(kDt), ErrorCode::InvalidState, {"disposed"}));
  EXPECT_TRUE(refused(world->addBody(ball()), ErrorCode::InvalidState));
  EXPECT_TRUE(refused(world->addMaterial({}), ErrorCode::InvalidState));
  EXPECT_TRUE(refused(world->setGravity({}), ErrorCode::InvalidState));
  EXPECT_TRUE(refused(body.wake(), ErrorCode::StaleHandle));
  EXPECT_FALSE(world->removeBody(body));
}

KEEL_SUITE_ON(SolverFaults, TappedTest);

TEST_P(SolverFaults, ASolverThatCannotStartCreatesNoWorld) {
  tap->failsInitialize = true;
  EXPECT_TRUE(refused(tryCreate({}), ErrorCode::SolverFailed, {"planted"}));
}

TEST_P(SolverFaults, AfterAFailedStepTheWorldCanOnlyBeReadAndDisposed) {
  const RigidBody body = add(ball({1, 2}));
  tap->afterStep = [](StepOutput&) { return Error{ErrorCode::SolverFailed, "planted fault"}; };
  EXPECT_TRUE(refused(world->step(kDt), ErrorCode::SolverFailed, {"planted"}));
  tap->afterStep = {};
  EXPECT_FALSE(world->step(kDt) || world->addBody(ball()) || body.teleport({}));
  EXPECT_EQ(std::exchange(diagnostics, {}).size(), 3U);
  EXPECT_EQ(tap->steps, 1);
  EXPECT_EQ(body.position(), (Vec3{1, 2}));
  world->dispose();
  EXPECT_EQ(tap->disposals, 1);
}

TEST_P(SolverFaults, ABodyThatEndsAStepNonFiniteOrTooFarIsPutBackDisabledAndReported) {
  void (*const faults[])(BodyMotion&) = {
      [](BodyMotion& motion) { motion.pose.position.x = kNan; },
      [](BodyMotion& motion) { motion.pose.position.y = -1.1F * limits::kMaxDistance; },
      [](BodyMotion& motion) { motion.pose.rotation.w = kNan; },
      [](BodyMotion& motion) { motion.linearVelocity.y = kInfinity; },
      [](BodyMotion& motion) { motion.angularVelocity.z = kNan; },
  };
  for (const auto fault : faults) {
    open();
    add(ground());
    const RigidBody victim = add(ball({0, 0.5F}).moving({1, 0}));
    const RigidBody other = add(ball({5, 9}));
    step(5);
    const Pose before = victim.pose();
    tap->afterStep = [&](StepOutput& output) {
      for (BodyMotion& motion : output.moved) {
        if (motion.body == victim.id()) fault(motion);
      }
      return Result<>{};
    };
    step();
    tap->afterStep = {};
    EXPECT_EQ(diagnostics.at(0).body, victim.id());
    EXPECT_TRUE(reported(ErrorCode::SolverFailed));
    EXPECT_FALSE(victim.enabled());
    EXPECT_EQ(victim.pose(), before);
    step();
    EXPECT_EQ(log.openContacts(), 0U);
    EXPECT_THAT(other.linearVelocity(), isNear({0, -7 * kG * kDt}));
    victim.setEnabled(true);
    run(0.5F);
    EXPECT_NEAR(victim.position().y, 0.5F, slop());
  }
}

TEST_P(SolverFaults, TheOrderOfASolversMovedBodiesDoesNotShow) {
  tap->afterStep = [](StepOutput& output) {
    std::sort(output.moved.begin(), output.moved.end(),
              [](const BodyMotion& a, const BodyMotion& b) { return a.body > b.body; });
    return Result<>{};
  };
  const RigidBody first = add(ball());
  add(ball({5, 0}));
  step();
  ASSERT_EQ(world->movedBodies().size(), 2U);
  EXPECT_EQ(world->movedBodies()[0].body, first.id());
}

}  // namespace
}  // namespace keel::conformance
