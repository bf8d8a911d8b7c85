// What becomes of a listener when its object is removed, revived, or has its id used again.
#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class RevivalTest : public WorldTest {
 protected:
  void restore(const Snapshot& snapshot) {
    const bool exact = missing(Feature::ExactRestore).empty();
    ASSERT_TRUE(world->restoreSnapshot(snapshot, {exact ? Restore::Exact : Restore::Portable}));
    log = {};
  }

  auto count() {
    return [this](const auto&) { ++heard; };
  }

  // It lands in the next step.
  RigidBody drop() { return add(ball({0, 0.49F})); }

  int heard{};
};

KEEL_SUITE_ON(Revival, RevivalTest);

TEST_P(Revival, AHeldListenerHearsAgainHoweverLongItsObjectWasGone) {
  for (const int stepsGone : {0, 1, 30}) {
    open();
    heard = 0;
    add(ground());
    const RigidBody body = drop();
    const RigidBody sensor = add(zone({0, 0.5F}, 1));
    const RigidBody weight = add(ball({9, 9}));
    const Joint joint = join({.bodyA = weight, .breakForce = 1});
    const Snapshot saved = *world->createSnapshot();
    const std::array held{body.on<CollisionStart>(count()), joint.on<JointBreak>(count()),
                          colliderOf(sensor).on<TriggerEnter>(count())};
    world->removeBodies(std::array{body.id(), sensor.id(), weight.id()});
    step(stepsGone);
    EXPECT_EQ(held[0].connected(), stepsGone == 0);

    restore(saved);
    for (const Subscription& each : held) EXPECT_TRUE(each.connected());
    step(3);
    EXPECT_EQ(heard, 3) << "after " << stepsGone << " steps";
  }
}

TEST_P(Revival, AListenerFollowsAnUndoAndARedo) {
  add(ground());
  const Snapshot without = *world->createSnapshot();
  const Subscription held = drop().on<CollisionStart>(count());
  const Snapshot with = *world->createSnapshot();
  restore(without);
  EXPECT_FALSE(held.connected());
  step();
  restore(with);
  step();
  EXPECT_EQ(heard, 1);
}

TEST_P(Revival, AnIdThatIsUsedAgainStartsWithNoListeners) {
  add(ground());
  const Snapshot saved = *world->createSnapshot();
  std::vector<Subscription> held;
  for (int spawn = 0; spawn < 2; ++spawn) {
    restore(saved);
    const RigidBody body = drop();
    const Collider sensor = *world->addCollider(body, {.shape = round(1), .sensor = true});
    const Joint joint = join({.bodyA = add(ball({9, 9})), .breakForce = 1});
    if (spawn > 0) break;
    held.push_back(body.on<CollisionStart>(count()));
    held.push_back(sensor.on<TriggerEnter>(count()));
    held.push_back(joint.on<JointBreak>(count()));
  }
  const Snapshot respawned = *world->createSnapshot();
  step(3);
  restore(saved);
  restore(respawned);
  step(3);
  EXPECT_EQ(heard, 0);
  for (const Subscription& each : held) EXPECT_FALSE(each.connected());
}

TEST_P(Revival, AWaitingListenerIsDestroyedWhenItsSubscriptionLetsGo) {
  const auto captured = std::make_shared<int>();
  const RigidBody body = drop();
  Subscription dropped = body.on<BodySleep>([captured](const BodySleep&) {});
  Subscription detached = body.on<BodySleep>([captured](const BodySleep&) {});
  body.on<BodySleep>([captured](const BodySleep&) {}).detach();
  world->removeBody(body);
  step();
  EXPECT_EQ(captured.use_count(), 3);
  dropped = {};
  detached.detach();
  EXPECT_EQ(captured.use_count(), 1);
}

}  // namespace
}  // namespace keel::conformance
