// What a step publishes, the walks over bodies, and what a step costs in allocations.
#include <cmath>
#include <set>
#include <stdexcept>

#include "support/allocation_counter.hpp"
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class SteppingTest : public TappedTest {
 protected:
  std::vector<BodyId> stepAndListMoved() {
    step();
    std::vector<BodyId> ids;
    for (const MovedBody& moved : world->movedBodies()) ids.push_back(moved.body);
    return ids;
  }
};

KEEL_SUITE_ON(Stepping, SteppingTest);

TEST_P(Stepping, TheWorldCountsStepsAndSumsTimeInDoubles) {
  step(3000, 0.25F);
  step(1, 1e-6F);
  EXPECT_EQ(world->stepCount(), 3001U);
  EXPECT_DOUBLE_EQ(world->time(), 750 + static_cast<double>(1e-6F));
}

TEST_P(Stepping, OnlyAwakeDrivenAndTeleportedBodiesAreListedAsMoved) {
  const RigidBody stale = add(ball());
  const RigidBody rock = add(fixed(round(1), {0, -9}));
  const RigidBody door = add(ball({3, 0}).as(BodyType::KinematicPosition));
  const RigidBody lift = add(ball({6, 0}).as(BodyType::KinematicVelocity));
  add(ball({9, 0}).asleep());
  add(ball({12, 0}).with(&BodyDesc::enabled, false));
  world->removeBody(stale);
  const RigidBody falling = add(ball({15, 0}));
  EXPECT_THAT(stepAndListMoved(), ElementsAre(falling.id()));

  lift.setLinearVelocity({0, 1});
  door.setKinematicTarget({{3, 0.1F}});
  rock.teleport({0, -8});
  EXPECT_THAT(stepAndListMoved(), ElementsAre(rock.id(), door.id(), lift.id(), falling.id()));
  step();
  EXPECT_THAT(stepAndListMoved(), ElementsAre(lift.id(), falling.id()));
}

TEST_P(Stepping, ABodyIsListedOnTheStepInWhichItFallsAsleepAndNotAfter) {
  add(ground());
  const RigidBody body = add(ball({0, 1}));
  runUntilAsleep(body);
  ASSERT_EQ(world->movedBodies().size(), 1U);
  EXPECT_EQ(world->movedBodies()[0].current, body.pose());
  EXPECT_THAT(stepAndListMoved(), IsEmpty());
  EXPECT_EQ(body.interpolatedPose(0), body.pose());
}

TEST_P(Stepping, AMovedBodyRunsFromWhereTheStepBeganAfterAnyTeleport) {
  const RigidBody body = add(ball().weightless().moving({6, 0}).with(&BodyDesc::userData, 7));
  step();
  body.teleport({10, 0});
  step();
  ASSERT_EQ(world->movedBodies().size(), 1U);
  EXPECT_EQ(world->movedBodies()[0], (MovedBody{body, 7, {{10, 0}}, body.pose()}));
}

TEST_P(Stepping, InterpolationSpansTheLastStepAndATeleportResetsIt) {
  const RigidBody body = add(ball().weightless().moving({6, 0}).spinning(6));
  step();
  const Pose before = body.pose();
  step();
  EXPECT_EQ(body.interpolatedPose(0), before);
  EXPECT_EQ(body.interpolatedPose(1), body.pose());
  EXPECT_THAT(body.interpolatedPose(0.5F).position, isNear({0.15F, 0}));
  EXPECT_NEAR(body.interpolatedPose(0.5F).rotation.angle(), 0.15F, kRounding);
  body.teleport({10, 0});
  EXPECT_EQ(body.interpolatedPose(0), body.pose());
}

TEST_P(Stepping, AFrameOfSeveralStepsLosesNoPoseAndNoEvent) {
  add(ground());
  const RigidBody body = add(ball({0, 1}));
  const RigidBody rock = add(fixed(round(1), {9, 9}));
  FixedStepper stepper(1.0 / 60, 1000);
  PoseInterpolator interpolator;
  int starts = 0;
  world->on<CollisionStart>([&](const CollisionStart&) { ++starts; }).detach();
  rock.teleport({7, 7});
  stepper.advance(5, [&](float dt) {
    world->step(dt);
    interpolator.record(world->movedBodies());
  });
  ASSERT_TRUE(world->movedBodies().empty());
  std::vector<Pose> drawn;
  interpolator.present(stepper.alpha(),
                       [&](BodyId, std::uint64_t, Pose pose) { drawn.push_back(pose); });
  EXPECT_THAT(drawn, ElementsAre(body.pose(), rock.pose()));
  EXPECT_EQ(starts, 1);
}

TEST_P(Stepping, ASteadyStepAllocatesNothing) {
  // Nothing is subtracted for the adapter: only the solver's own allocator is out of sight.
  open();
  add(ground());
  const RigidBody paddle = add(fixed(box(1, 0.25F), {10, 0.25F}).as(BodyType::KinematicPosition));
  const RigidBody scanner = add(zone({20, 0.5F}, 1).as(BodyType::KinematicPosition));
  add(crate({10, 1}).sleepless());
  add(crate({20, 0.5F}));
  add(zone({0, 3}, 0.5F));
  for (const float y : {0.5F, 1.5F, 2.5F}) add(crate({-5, y}).sleepless());
  const RigidBody hopper = add(ball({0, 0.5F}).with(&BodyDesc::ccd, CcdMode::Swept));
  const RigidBody napper = add(ball({5, 0.5F}));

  std::set<std::string_view> heard;
  const auto hear = [&heard](std::string_view kind) {
    return [&heard, kind](const auto&) { heard.insert(kind); };
  };
  const Subscription subscriptions[] = {
      hopper.on<CollisionStart>(hear("start")), world->on<CollisionStay>(hear("stay")),
      world->on<CollisionEnd>(hear("end")),     world->on<TriggerEnter>(hear("enter")),
      world->on<TriggerExit>(hear("exit")),     napper.on<BodySleep>(hear("sleep")),
      world->on<BodyWake>(hear("wake"))};
  PoseInterpolator interpolator;
  const auto cycle = [&] {
    hopper.applyImpulse({0, 7});
    napper.wake();
    for (int done = 0; done < 180; ++done) {
      const float sway = std::sin(2 * kPi * static_cast<float>(done) / 180);
      paddle.setKinematicTarget({{10 + 0.3F * sway, 0.25F}});
      scanner.setKinematicTarget({{20 + 3 * sway, 0.5F}});
      world->forEachActiveBody([&](RigidBody body, Vec3) {
        if (body != napper) body.applyForce({0, -0.1F});
      });
      world->step(kDt);
      interpolator.record(world->movedBodies());
      interpolator.present(0.5F, [](BodyId, std::uint64_t, Pose) {});
      world->checksum();
    }
  };
  EXPECT_GT(allocationsIn(cycle), 0U) << "the counter must see the buffers grow";
  cycle();
  cycle();
  ASSERT_EQ(heard.size(), 7U);
  EXPECT_EQ(allocationsIn(cycle), 0U);
}

TEST_P(Stepping, ACharactersMovesAllocateNothing) {
  add(ground());
  add(fixed(box(0.5F, 0.1F), {2, 0.1F}));
  add(wall(4));
  add(crate({-2, 0.5F}).with(&BodyDesc::mass, 50.0F).sleepless());
  add(wall(-5.5F));
  const Character hero = *world->addCharacter({});
  const auto cycle = [&] {
    for (int done = 0; done < 240; ++done) {
      hero.moveAndSlide({done < 120 ? 4.0F : -4.0F, done % 60 < 5 ? 4.0F : -2.0F}, kDt);
      world->step(kDt);
    }
  };
  EXPECT_GT(allocationsIn(cycle), 0U);
  cycle();
  EXPECT_EQ(allocationsIn(cycle), 0U);
}

TEST_P(Stepping, ShapesWithoutPointsAndSuccessfulResultsNeverAllocate) {
  const RigidBody body = add(ball());
  body.applyForce({1, 0});
  EXPECT_EQ(allocationsIn([&] {
              const Shape shapes[] = {round(1), box(1, 1), Capsule{1, 1}, Cone{1, 1}};
              EXPECT_TRUE(body.applyForce({1, 0}).ok() && shapes[0] != shapes[1]);
            }),
            0U);
}

KEEL_SUITE(Walks);

TEST_P(Walks, EachVisitsItsOwnDynamicBodiesInCreationOrderWithTheirCentres) {
  const RigidBody stale = add(ball());
  const RigidBody first = add(ball({1, 0}).with(&ColliderDesc::offset, {{0, 2}}));
  const RigidBody sleeper = add(ball({5, 0}).asleep());
  add(ball({9, 0}).as(BodyType::KinematicVelocity).moving({1, 0}));
  add(ball({12, 0}).with(&BodyDesc::enabled, false));
  add(ball({15, 0}).asleep().with(&BodyDesc::enabled, false));
  add(fixed(round(1), {18, 0}));
  world->removeBody(stale);
  const RigidBody second = add(ball({21, 0}));

  using Visit = std::pair<BodyId, Vec3>;
  std::vector<Visit> visits;
  const auto note = [&](RigidBody body, Vec3 center) { visits.emplace_back(body, center); };
  world->forEachActiveBody(note);
  EXPECT_EQ(std::exchange(visits, {}), (std::vector<Visit>{{first, {1, 2}}, {second, {21, 0}}}));
  world->forEachSleepingBody(note);
  EXPECT_EQ(visits, (std::vector<Visit>{{sleeper, {5, 0}}}));
}

TEST_P(Walks, AVisitorMayAddWakeAndRemoveButMeetsNoneOfThose) {
  const RigidBody first = add(ball());
  const RigidBody doomed = add(ball({3, 0}));
  const RigidBody sleeper = add(ball({6, 0}).asleep());
  const RigidBody last = add(ball({9, 0}));
  std::vector<BodyId> visited;
  world->forEachActiveBody([&](RigidBody body, Vec3) {
    visited.push_back(body);
    world->removeBody(doomed);
    world->removeBody(body);
    sleeper.update(ball({6, 0}));
    for (int count = 0; count < 100; ++count) add(ball({0, 50}));
  });
  EXPECT_THAT(visited, ElementsAre(first.id(), last.id()));
}

TEST_P(Walks, WalksNest) {
  for (const float x : {0.0F, 3.0F, 6.0F}) add(ball({x, 0}));
  int pairs = 0;
  world->forEachActiveBody(
      [&](RigidBody, Vec3) { world->forEachActiveBody([&](RigidBody, Vec3) { ++pairs; }); });
  EXPECT_EQ(pairs, 9);
}

TEST_P(Walks, StepAndDisposeAreRefusedDuringAWalkAndAllowedAfterItThrows) {
  add(ball());
  const auto visit = [&](RigidBody, Vec3) {
    EXPECT_TRUE(refused(world->step(kDt), ErrorCode::InvalidState, {"step"}));
    world->dispose();
    EXPECT_TRUE(reported(ErrorCode::InvalidState, {"dispose"}));
    throw std::runtime_error("from the visitor");
  };
  EXPECT_THROW(world->forEachActiveBody(visit), std::runtime_error);
  EXPECT_TRUE(world->step(kDt));
}

}  // namespace
}  // namespace keel::conformance
