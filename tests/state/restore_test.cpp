// What a restore does to ids, listeners and events, and what it refuses.
#include <atomic>
#include <thread>

#include "conformance/play_fixture.hpp"
#include "support/allocation_counter.hpp"
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr RestoreOptions kPortably{.mode = Restore::Portable};

class RestoreTest : public TappedTest {
 protected:
  // Exact wherever the adapter has it.
  RestoreOptions best(bool rewindIds = true) const {
    return {missing(Feature::ExactRestore).empty() ? Restore::Exact : Restore::Portable, rewindIds};
  }

  RestoreReport restore(const Snapshot& snapshot, bool rewindIds = true) {
    log = {};
    return *world->restoreSnapshot(snapshot, best(rewindIds));
  }
};

KEEL_SUITE_ON(Restoring, RestoreTest);

TEST_P(Restoring, FromBytesGoesOnExactlyAsAOneWayDeckSlidesIntoASleepingStack) {
  KEEL_NEEDS(Feature::ExactRestore, Feature::Sleep);
  for (const float speed : {3.0F, 10.0F, 30.0F, 60.0F}) {
    open();
    add(ground());
    add(crate({0, 0.5F}));
    const RigidBody load = add(crate({0, 1.5F}));
    run(2);
    ASSERT_TRUE(load.sleeping());
    add(fixed(box(1, 0.02F), {-1.55F - 2 * speed * kDt, 0.15F})
            .as(BodyType::KinematicVelocity)
            .with(&ColliderDesc::oneWay, Vec3{0, 1})
            .moving({speed, 0}));
    for (int frame = 0; frame < 10; ++frame) {
      PhysicsWorld other = *tryCreate({});
      ASSERT_TRUE(other.restoreSnapshot(*Snapshot::fromBytes(world->createSnapshot()->toBytes())));
      step();
      ASSERT_TRUE(other.step(kDt));
      ASSERT_EQ(other.stateHash(), world->stateHash()) << speed << " m/s, frame " << frame;
    }
  }
}

TEST_P(Restoring, AnotherWorldsSnapshotGetsTheWarningsThatBuildingItWould) {
  add(fixed(round(1), {20'000, 0}).with(&BodyDesc::name, "outpost"));
  EXPECT_TRUE(warned({"10 km"}));
  const Snapshot saved = *world->createSnapshot();
  open();
  restore(saved);
  EXPECT_TRUE(warned({"restoreSnapshot", "outpost", "10 km"}));
}

TEST_P(Restoring, ReportsWhatWasRevivedDiscardedAndMoved) {
  add(fixed(round(1), {20, 0}));
  const RigidBody shifted = add(fixed(round(1), {10, 0}));
  const RigidBody falling = add(ball());
  const RigidBody removed = add(ball({-5, 0}));
  const JointId hinge = *world->addJoint({.bodyA = removed, .kind = HingeJoint{}});
  const Snapshot snapshot = *world->createSnapshot();
  world->removeBody(removed);
  shifted.teleport({11, 0});
  const RigidBody spawned = add(ball({5, 0}));
  const JointId rope = *world->addJoint({.bodyA = spawned, .kind = RopeJoint{1}});
  step();

  const RestoreReport report = restore(snapshot);
  EXPECT_THAT(report.revived, ElementsAre(removed.id()));
  EXPECT_THAT(report.discarded, ElementsAre(spawned.id()));
  EXPECT_THAT(report.moved, ElementsAre(shifted.id(), falling.id()));
  EXPECT_THAT(report.revivedJoints, ElementsAre(hinge));
  EXPECT_THAT(report.discardedJoints, ElementsAre(rope));
  EXPECT_FALSE(spawned.valid());
  EXPECT_THAT(restore(snapshot).moved, IsEmpty());
}

TEST_P(Restoring, ASpawnGetsItsIdAgainOnlyIfIdsAreRewound) {
  const Snapshot snapshot = *world->createSnapshot();
  const RigidBody first = add(ball());
  const ColliderId firstCollider = first.colliders().front();
  restore(snapshot);
  EXPECT_EQ(add(crate()).id(), first.id());

  restore(snapshot, false);
  const RigidBody fresh = add(ball());
  EXPECT_GT(fresh.id(), first.id());
  EXPECT_GT(fresh.colliders().front(), firstCollider);
  EXPECT_FALSE(first.valid());
  restore(snapshot, false);
  EXPECT_GT(add(ball()).id(), fresh.id());
}

TEST_P(Restoring, ARewoundIdThatNamesAnotherShapeIsRebuilt) {
  const Snapshot empty = *world->createSnapshot();
  add(fixed(round(2)));
  const Snapshot large = *world->createSnapshot();
  restore(empty);
  add(fixed(round(1)));
  restore(large);
  EXPECT_NEAR(world->raycast({{0, 5}, {0, -1}}).value_or(CastHit{}).distance, 3, kRounding);
}

TEST_P(Restoring, StopsTheListenersOfWhatIsGoneAndKeepsTheRest) {
  const RigidBody kept = add(ball());
  const RigidBody revived = add(ball({5, 0}));
  const Snapshot snapshot = *world->createSnapshot();
  const RigidBody discarded = add(zone({9, 0}, 1));
  const auto ignore = [](const auto&) {};
  const Subscription onWorld = world->on<CollisionStart>(ignore);
  const Subscription onKept = kept.on<CollisionStart>(ignore);
  const Subscription onRevived = revived.on<CollisionStart>(ignore);
  const Subscription onBody = discarded.on<CollisionStart>(ignore);
  const Subscription onCollider = colliderOf(discarded).on<TriggerEnter>(ignore);
  world->removeBody(revived);

  restore(snapshot);
  EXPECT_TRUE(onWorld.connected() && onKept.connected() && onRevived.connected());
  EXPECT_FALSE(onBody.connected() || onCollider.connected());
}

TEST_P(Restoring, DropsEventsThatWereNotDispatched) {
  open({.dispatch = Dispatch::Manual});
  add(ground());
  add(ball({0, 0.6F}));
  int starts = 0;
  const Subscription counting = world->on<CollisionStart>([&starts](const auto&) { ++starts; });
  const Snapshot snapshot = *world->createSnapshot();
  runUntilStart();
  restore(snapshot);
  EXPECT_THAT(world->events<CollisionStart>(), IsEmpty());
  world->dispatchEvents();
  EXPECT_EQ(starts, 0);

  runUntilStart();
  world->dispatchEvents();
  EXPECT_EQ(starts, 1);
}

TEST_P(Restoring, BringsBackTimeGravityAndWhetherAJointBroke) {
  const Joint joint = *world->addJoint({.bodyA = add(ball()), .breakForce = 20});
  step(3);
  const Snapshot snapshot = *world->createSnapshot();
  const double time = world->time();
  world->setGravity({0, -50});
  step(3);
  ASSERT_TRUE(joint.broken());
  restore(snapshot);
  EXPECT_TRUE(joint.valid() && !joint.broken());
  EXPECT_EQ(world->time(), time);
  EXPECT_EQ(world->stepCount(), 3U);
  EXPECT_EQ(world->options().gravity, (Vec3{0, -kG}));
  step(3);
  EXPECT_FALSE(joint.broken());
}

TEST_P(Restoring, IsRefusedInsideAListener) {
  add(ground());
  add(ball({0, 0.5F}));
  const Snapshot snapshot = *world->createSnapshot();
  const Subscription trying = world->on<CollisionStart>([&](const auto&) {
    EXPECT_TRUE(refused(world->createSnapshot(), ErrorCode::InvalidState, {"listener"}));
    EXPECT_TRUE(refused(world->restoreSnapshot(snapshot), ErrorCode::InvalidState, {"listener"}));
  });
  runUntilStart();
}

TEST_P(Restoring, RefusesAnEmptySnapshotAndADisposedWorld) {
  EXPECT_TRUE(invalid(world->restoreSnapshot({}), {"empty"}));
  const Snapshot snapshot = *world->createSnapshot();
  world->dispose();
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot), ErrorCode::InvalidState, {"disposed"}));
  EXPECT_TRUE(refused(world->createSnapshot(), ErrorCode::InvalidState, {"disposed"}));
}

TEST_P(Restoring, OtherOptionsNeedAPortableRestoreAndTheErrorSaysSo) {
  KEEL_NEEDS(Feature::ExactRestore);
  const BodyId sleeper = add(ball().asleep());
  const Snapshot snapshot = *world->createSnapshot();
  open({.sleeping = {.enabled = false}});
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot), ErrorCode::Incompatible,
                      {"sleeping.enabled", "Restore::Portable"}));
  EXPECT_EQ(world->bodyCount(), 0U);

  ASSERT_TRUE(world->restoreSnapshot(snapshot, kPortably));
  step();
  EXPECT_EQ(log.wakes.size(), 1U);
  EXPECT_LT(world->body(sleeper).position().y, 0);
}

TEST_P(Restoring, ASnapshotsOwnOptionsMakeAWorldThatTakesIt) {
  open({.gravity = Vec3{0, -300},
        .sleeping = {.seconds = 2.0F},
        .units = {0.01F, 3},
        .destroyBelowHeight = -900.0F});
  add(ball({0, 70}, 50));
  step(5);
  const Snapshot snapshot = *Snapshot::fromBytes(world->createSnapshot()->toBytes());
  EXPECT_EQ(snapshot.stepCount(), 5U);
  EXPECT_EQ(snapshot.adapterName(), world->adapter().name());
  open(snapshot.options());
  restore(snapshot);
  EXPECT_EQ(world->stateHash(), snapshot.stateHash());
}

TEST_P(Restoring, RefusesOtherUnitsAMissingLawAndWhatTheAdapterLacks) {
  world->registerFieldLaw("swirl", [](const FieldSample&) { return Vec3{}; });
  add(ball().with(&BodyDesc::ccd, CcdMode::Swept));
  world->addField({.law = CustomField{"swirl"}});
  const Snapshot snapshot = *world->createSnapshot();

  open({.units = {0.5F}});
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot, kPortably), ErrorCode::Incompatible,
                      {"metersPerLength", "0.5"}));
  open();
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot, kPortably), ErrorCode::Incompatible,
                      {"swirl", "registerFieldLaw"}));
  openDeclaring([](Capabilities& can) { can.ccdModes.erase(CcdMode::Swept); });
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot, kPortably), ErrorCode::Unsupported,
                      {"bodies[0].ccd"}));
  EXPECT_EQ(world->bodyCount(), 0U);
}

TEST_P(Restoring, RecoversAWorldWhoseSolverFailed) {
  const RigidBody body = add(ball());
  world->addJoint({.bodyA = body, .kind = RopeJoint{5}});
  const Snapshot snapshot = *world->createSnapshot();
  step();
  const std::uint64_t expected = world->stateHash();

  tap->afterStep = [](StepOutput&) { return Error{ErrorCode::SolverFailed, "planted fault"}; };
  EXPECT_TRUE(refused(world->step(kDt), ErrorCode::SolverFailed));
  tap->afterStep = {};
  restore(snapshot);

  tap->failsCreation = true;
  EXPECT_TRUE(refused(body.setControlMode(BodyType::KinematicVelocity), ErrorCode::SolverFailed));
  EXPECT_TRUE(refused(world->restoreSnapshot(snapshot, best()), ErrorCode::SolverFailed));
  tap->failsCreation = false;
  restore(snapshot);
  step();
  EXPECT_EQ(world->stateHash(), expected);
}

TEST_P(Restoring, TouchesNothingInTheSolverThatIsTheSame) {
  KEEL_NEEDS(Feature::ExactRestore);
  add(ground());
  add(ball({0, 2}));
  const RigidBody edited = add(ball({3, 2}));
  const Snapshot snapshot = *world->createSnapshot();
  edited.setMass(4.0F);
  step(5);
  tap->created.clear();
  restore(snapshot);
  EXPECT_THAT(tap->created, ElementsAre(edited.id()));
}

TEST_P(Restoring, CapturingIntoASnapshotLeavesItsCopiesAlone) {
  add(ball());
  Snapshot reused = *world->createSnapshot();
  const Snapshot copy = reused;
  const std::vector<std::byte> before = copy.toBytes();
  add(ball({3, 0}));
  step();
  ASSERT_TRUE(world->captureSnapshot(reused));
  EXPECT_EQ(reused.stateHash(), world->stateHash());
  world.reset();
  EXPECT_TRUE(copy.toBytes() == before);
}

TEST_P(Restoring, ASnapshotCanBeSavedOnAnotherThreadWhileTheWorldIsEdited) {
  PhysicsWorld game = *PhysicsWorld::create(makeAdapter(), playOptions(GetParam().dimension));
  buildPlayground(game);
  for (std::uint64_t round = 0; round < 10; ++round) {
    const std::vector<std::byte> expected = game.createSnapshot()->toBytes();
    std::vector<std::byte> saved;
    std::thread saver([&saved, snapshot = *game.createSnapshot()] { saved = snapshot.toBytes(); });
    for (std::uint64_t frame = 0; frame < 3; ++frame) playFrame(game, round * 3 + frame);
    saver.join();
    EXPECT_TRUE(saved == expected);
  }
}

TEST_P(Restoring, ARingHoldsTheLastStepsOfOneTimeline) {
  add(ball());
  SnapshotRing ring(3);
  EXPECT_FALSE(ring.oldestStep());
  EXPECT_TRUE(invalid(ring.rollBack(*world, 0), {"empty"}));
  for (int count = 0; count < 5; ++count) {
    step();
    ASSERT_TRUE(ring.capture(*world));
  }
  EXPECT_EQ(ring.oldestStep(), 3U);
  EXPECT_EQ(ring.find(5)->stateHash(), world->stateHash());
  EXPECT_EQ(ring.find(2), nullptr);
  EXPECT_TRUE(invalid(ring.rollBack(*world, 2), {"is 2", "from 3 to 5"}));

  ASSERT_TRUE(ring.rollBack(*world, 4, best()));
  EXPECT_EQ(world->stepCount(), 4U);
  EXPECT_EQ(ring.newestStep(), 4U);
  add(ball({3, 0}));
  ASSERT_TRUE(ring.capture(*world));
  EXPECT_EQ(ring.size(), 2U);
  EXPECT_EQ(ring.find(4)->stateHash(), world->stateHash());
}

TEST_P(Restoring, ARingAllocatesNothingInSteadyState) {
  KEEL_NEEDS(Feature::ExactRestore);
  add(ground());
  for (const float y : {0.5F, 1.5F, 2.5F}) add(crate({0, y}).sleepless());
  const RigidBody napper = add(ball({9, 9}).weightless());
  SnapshotRing ring(4);
  const auto play = [&] {
    for (int frame = 0; frame < 48; ++frame) {
      frame % 2 == 0 ? napper.sleep() : napper.wake();  // each writes to a shared page
      world->step(kDt);
      world->stateHash();
      EXPECT_TRUE(ring.capture(*world).ok());
      EXPECT_TRUE(frame % 8 != 7 || ring.rollBack(*world, world->stepCount() - 2).ok());
    }
  };
  play();
  play();
  EXPECT_EQ(allocationsIn(play), 0U);
}

}  // namespace
}  // namespace keel::conformance
