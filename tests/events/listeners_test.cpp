// Who hears an event and in what order, what a listener may do, and how long it lives.
#include <stdexcept>

#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ListenerTest : public TappedTest {
 protected:
  void SetUp() override {
    TappedTest::SetUp();
    build();
  }

  // Two balls, each of which starts touching the floor in the next step.
  void build() {
    floor = add(ground());
    left = add(ball({-3, 0.49F}).sleepless());
    right = add(ball({3, 0.49F}).sleepless());
  }

  void buildWithManualDispatch() {
    open({.dispatch = Dispatch::Manual});
    build();
  }

  // A listener for any event, which notes its label.
  auto note(const char* label) {
    return [this, label](const auto&) { heard.emplace_back(label); };
  }

  RigidBody floor, left, right;
  std::vector<std::string> heard;
};

KEEL_SUITE_ON(Listeners, ListenerTest);

TEST_P(Listeners, AnEventGoesToAThenBThenTheWorldEachInOrderOfSubscription) {
  world->on<CollisionStart>(note("world 1")).detach();
  right.on<CollisionStart>(note("right")).detach();
  left.on<CollisionStart>(note("left 1")).detach();
  left.on<CollisionStart>(note("left 2")).detach();
  floor.on<CollisionStart>(note("floor")).detach();
  world->on<CollisionStart>(note("world 2")).detach();
  step();
  EXPECT_THAT(heard, ElementsAre("floor", "left 1", "left 2", "world 1", "world 2", "floor",
                                 "right", "world 1", "world 2"));
}

TEST_P(Listeners, KindsComeInTheirFixedOrder) {
  const RigidBody rider = add(ball({10, 0.49F}));
  const RigidBody napper = add(ball({0, 20}).asleep());
  const RigidBody drowsy = add(ball({5, 20}));
  add(zone({10, 2}, 1.2F));
  add(zone({20, 2}, 1.2F));
  world->removeBody(right);
  step();
  world->on<BodySleep>(note("sleep")).detach();
  world->on<BodyWake>(note("wake")).detach();
  world->on<CollisionStay>(note("stay")).detach();
  world->on<TriggerEnter>(note("enter")).detach();
  world->on<CollisionStart>(note("start")).detach();
  world->on<TriggerExit>(note("exit")).detach();
  world->on<CollisionEnd>(note("end")).detach();
  world->removeBody(rider);
  add(ball({20, 0.49F}));
  napper.wake();
  drowsy.sleep();
  step();
  EXPECT_THAT(heard, ElementsAre("end", "exit", "start", "enter", "stay", "wake", "sleep"));
}

TEST_P(Listeners, ATriggerGoesOnlyToItsSensorAndSleepOnlyToItsBody) {
  const RigidBody visitor = add(ball({0, 9}));
  colliderOf(add(zone({0, 9}, 1))).on<TriggerEnter>(note("sensor")).detach();
  colliderOf(visitor).on<TriggerEnter>(note("visitor")).detach();
  left.on<BodySleep>(note("left")).detach();
  visitor
      .on<BodySleep>(
          [&](BodySleep) { heard.emplace_back(visitor.sleeping() ? "asleep" : "awake"); })
      .detach();
  visitor.sleep();
  step();
  EXPECT_THAT(heard, ElementsAre("sensor", "asleep"));
}

TEST_P(Listeners, AListenerSeesWhatPollingSeesWithTheResultsInPlace) {
  std::vector<CollisionStart> events;
  const Subscription subscription = world->on<CollisionStart>(
      [&, moveOnly = std::make_unique<int>()](const CollisionStart& event) {
        events.push_back(event);
        EXPECT_EQ(world->stepCount(), 1U);
        EXPECT_EQ(world->movedBodies().size(), 2U);
        EXPECT_EQ(world->contactPoints(event.a.collider, event.b.collider).size(), 1U);
      });
  step();
  EXPECT_EQ(events.size(), 2U);
  EXPECT_TRUE(events == log.starts);
}

TEST_P(Listeners, AListenerMayAddEditAndRemoveWithoutLosingEvents) {
  world->on<CollisionEnd>(note("end")).detach();
  right.on<CollisionStart>(note("right")).detach();
  left.on<CollisionStart>([&](const CollisionStart& event) {
        world->removeBody(left);
        world->removeBody(right);
        for (int count = 0; count < 200; ++count) {
          add(ball({2 * static_cast<float>(count), 50})).on<BodyWake>(note("never")).detach();
        }
        colliderOf(floor).setShape(box(9, 0.5F));
        EXPECT_EQ(event.b.body, left.id());
      })
      .detach();
  step(2);
  EXPECT_THAT(heard, ElementsAre("right", "end", "end"));
}

TEST_P(Listeners, AListenerMayStepAnotherWorldButNotItsOwn) {
  PhysicsWorld other = *tryCreate({});
  const Subscription subscription = left.on<CollisionStart>([&](const CollisionStart&) {
    other.step(kDt);
    EXPECT_TRUE(refused(world->step(kDt), ErrorCode::InvalidState, {"step"}));
    world->dispatchEvents();
    EXPECT_TRUE(reported(ErrorCode::InvalidState, {"dispatchEvents"}));
    world->dispose();
    EXPECT_TRUE(reported(ErrorCode::InvalidState, {"dispose"}));
  });
  step();
  EXPECT_EQ(other.stepCount(), 1U);
  EXPECT_EQ(world->stepCount(), 1U);
}

TEST_P(Listeners, OneAddedDuringDispatchStartsWithTheNextStep) {
  left.on<CollisionStart>([&](const CollisionStart&) {
        world->on<CollisionStart>(note("late")).detach();
        right.on<CollisionStart>(note("late on a body")).detach();
      })
      .detach();
  step();
  EXPECT_THAT(heard, IsEmpty());
  add(ball({9, 0.49F}));
  step();
  EXPECT_THAT(heard, ElementsAre("late"));
}

TEST_P(Listeners, OneDisconnectedDuringDispatchIsNeverCalledAgain) {
  Subscription self;
  Subscription next;
  self = world->on<CollisionStart>([&, label = std::string(64, 'x')](const CollisionStart&) {
    self.disconnect();
    next.disconnect();
    heard.push_back(label);  // Its captures must outlive the call.
  });
  next = world->on<CollisionStart>(note("next"));
  step();
  EXPECT_THAT(heard, ElementsAre(std::string(64, 'x')));
}

TEST_P(Listeners, AfterOneThrowsTheNextDispatchDeliversWhatWasLeft) {
  floor.on<CollisionStart>(note("floor")).detach();
  left.on<CollisionStart>([](const CollisionStart&) { throw std::runtime_error("from the game"); })
      .detach();
  world->on<CollisionStart>(note("world")).detach();
  EXPECT_THROW(world->step(kDt), std::runtime_error);
  EXPECT_THAT(heard, ElementsAre("floor"));
  EXPECT_TRUE(world->step(kDt));
  EXPECT_THAT(heard, ElementsAre("floor", "world", "floor", "world"));
}

TEST_P(Listeners, ARemovedObjectsListenersGetItsLastEventsAndThenStop) {
  const Collider sensor = colliderOf(add(zone({3, 1}, 1)));
  const auto captured = std::make_shared<int>();
  Subscription ends =
      left.on<CollisionEnd>([&, captured](CollisionEnd) { heard.emplace_back("end"); });
  const Subscription exits = sensor.on<TriggerExit>(note("exit"));
  step();
  world->removeBody(left);
  world->removeCollider(sensor);
  add(ball({0, 50})).on<CollisionEnd>(note("the slot's next body")).detach();
  step();
  EXPECT_THAT(heard, ElementsAre("end", "exit"));
  EXPECT_FALSE(ends.connected() || exits.connected());
  ends = {};
  EXPECT_EQ(captured.use_count(), 1);
}

TEST_P(Listeners, ASubscriptionDisconnectsWhenDestroyedOrOverwrittenButNotWhenMoved) {
  { const Subscription scoped = left.on<CollisionStart>(note("scoped")); }
  Subscription kept = left.on<CollisionStart>(note("overwritten"));
  Subscription source = left.on<CollisionStart>(note("moved"));
  kept = std::move(source);
  source = left.on<CollisionStart>(note("detached"));
  source.detach();
  EXPECT_TRUE(kept.connected());
  EXPECT_FALSE(source.connected() || Subscription().connected());
  source.disconnect();
  step();
  EXPECT_THAT(heard, ElementsAre("moved", "detached"));
}

TEST_P(Listeners, ASubscriptionMayOutliveItsWorld) {
  const auto captured = std::make_shared<int>();
  Subscription subscription = world->on<BodyWake>([captured](const BodyWake&) {});
  world.reset();
  EXPECT_FALSE(subscription.connected());
  EXPECT_EQ(captured.use_count(), 1);
  subscription.disconnect();
}

TEST_P(Listeners, AListenerMayOwnAnotherSubscription) {
  Subscription outer =
      world->on<BodyWake>([inner = world->on<CollisionStart>(note("inner"))](const BodyWake&) {});
  outer.disconnect();
  step();
  EXPECT_THAT(heard, IsEmpty());
}

TEST_P(Listeners, StaysAreBuiltOnlyWhileSomeoneAsks) {
  step(3);
  EXPECT_THAT(tap->interests, IsEmpty());
  Subscription subscription = left.on<CollisionStay>(note("stay"));
  step(2);
  EXPECT_THAT(heard, ElementsAre("stay", "stay"));
  subscription.disconnect();
  step(2);
  EXPECT_TRUE(world->events<CollisionStay>().empty());
  world->collectStayEvents(true);
  step();
  EXPECT_EQ(world->events<CollisionStay>().size(), 2U);
  world->collectStayEvents(false);
  step();
  EXPECT_TRUE(tap->interests == (std::vector<EventInterest>{{true}, {false}, {true}, {false}}));
}

TEST_P(Listeners, ARemovedBodyNoLongerAsksForStays) {
  left.on<CollisionStay>(note("stay")).detach();
  step(2);
  world->removeBody(left);
  step(2);
  EXPECT_TRUE(world->events<CollisionStay>().empty());
}

KEEL_SUITE_ON(ManualDispatch, ListenerTest);

TEST_P(ManualDispatch, EventsAccumulateAndAreDeliveredOnceOldestFirst) {
  buildWithManualDispatch();
  left.on<CollisionEnd>(note("end")).detach();
  left.on<CollisionStart>(note("start")).detach();
  step();
  EXPECT_EQ(world->events<CollisionStart>().size(), 2U) << "polling does not wait for dispatch";
  left.teleport({-3, 9});
  step();
  left.teleport({-3, 0.49F});
  step();
  world->removeBody(left);
  step(3);
  EXPECT_THAT(heard, IsEmpty());
  world->dispatchEvents();
  world->dispatchEvents();
  EXPECT_THAT(heard, ElementsAre("start", "end", "start", "end"));
}

TEST_P(ManualDispatch, DispatchingLeavesTheLastStepsEventsToPoll) {
  buildWithManualDispatch();
  step();
  world->dispatchEvents();
  EXPECT_EQ(world->events<CollisionStart>().size(), 2U);
}

TEST_P(ManualDispatch, DisposingDropsWhatWasNotDispatched) {
  buildWithManualDispatch();
  world->on<CollisionStart>(note("start")).detach();
  step();
  world->dispose();
  EXPECT_THAT(heard, IsEmpty());
}

}  // namespace
}  // namespace keel::conformance
