// The contact hook: what it is shown, what it can change, and when it runs.
#include <atomic>
#include <cmath>
#include <mutex>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

class HookTest : public WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(Feature::ContactEditing);
  }

  static Sketch hooked(const Sketch& desc) { return desc.with(&ColliderDesc::contactHook, true); }

  void setHook(std::function<void(PendingContact&)> call) {
    world->setContactHook({"test", std::move(call)});
  }

  void recordCalls() {
    setHook([this](PendingContact& contact) {
      const std::lock_guard lock(mutex_);
      calls.push_back(contact);
    });
  }

  std::vector<PendingContact> calls;

 private:
  std::mutex mutex_;
};

KEEL_SUITE_ON(ContactHooks, HookTest);

TEST_P(ContactHooks, SeeThePartiesThePlaceAndTheCombinedSurfaceInTheWorldsUnits) {
  for (const bool floorFirst : {true, false}) {
    open({.units = {.metersPerLength = 0.01F}});
    std::vector<BodyDesc> descs{
        hooked(fixed(box(1000, 50), {0, 50})).with(&ColliderDesc::friction, 0.2F),
        ball({300, 149.9F}, 50).with(&ColliderDesc::restitution, 0.4F)};
    if (!floorFirst) std::swap(descs[0], descs[1]);
    descs[0].userData = 7;
    descs[1].colliders[0].userData = 8;
    const RigidBody a = add(descs[0]);
    const RigidBody b = add(descs[1]);
    calls.clear();
    recordCalls();
    step(2);
    ASSERT_FALSE(calls.empty());
    const PendingContact& seen = calls.back();
    EXPECT_EQ(seen.a, (Party{a, colliderOf(a), 7, 0}));
    EXPECT_EQ(seen.b, (Party{b, colliderOf(b), 0, 8}));
    EXPECT_THAT(seen.point, isNear({300, 100}, 100 * slop()));
    EXPECT_THAT(seen.normal, isNear({0, floorFirst ? 1.0F : -1.0F}));
    EXPECT_FLOAT_EQ(seen.friction, 0.35F);
    EXPECT_FLOAT_EQ(seen.restitution, 0.4F);
    EXPECT_TRUE(seen.enabled);
  }
}

TEST_P(ContactHooks, RunOnlyForCollidersThatAskAndInEveryStepWhileOneIsAwake) {
  KEEL_NEEDS(Feature::Sleep);
  add(ground());
  add(ball({0, 0.499F}).sleepless());
  const RigidBody body = add(hooked(ball({3, 0.499F})));
  recordCalls();
  for (int done = 0; done < 15; ++done) {
    step();
    EXPECT_FALSE(calls.empty()) << done;
    for (const PendingContact& call : std::exchange(calls, {})) EXPECT_EQ(call.b.body, body.id());
  }
  runUntilAsleep(body);
  calls.clear();
  step(5);
  EXPECT_TRUE(calls.empty());
}

TEST_P(ContactHooks, ADroppedContactNeitherPushesNorTouches) {
  add(hooked(ground()));
  const RigidBody ghost = add(ball({0, 1}).with(&BodyDesc::userData, 1));
  const RigidBody solid = add(ball({3, 1}));
  setHook([](PendingContact& contact) { contact.enabled = contact.b.bodyUserData != 1; });
  run(1);
  EXPECT_NEAR(ghost.linearVelocity().y, -kG, kRounding);
  EXPECT_NEAR(solid.position().y, 0.5F, slop());
  EXPECT_EQ(log.starts.size(), 1U);
}

TEST_P(ContactHooks, DroppingAContactThatHeldEndsIt) {
  add(ground());
  const RigidBody body = add(hooked(ball({0, 0.5F})).sleepless());
  bool holds = true;
  setHook([&holds](PendingContact& contact) { contact.enabled = holds; });
  run(1);
  holds = false;
  step();
  EXPECT_EQ(log.ends.size(), 1U);
  EXPECT_NEAR(body.linearVelocity().y, -kG * kDt, 0.01F);
  holds = true;
  step();
  EXPECT_EQ(log.starts.size(), 2U);
}

TEST_P(ContactHooks, ASweptBodyPassesADroppedContact) {
  KEEL_NEEDS(CcdMode::Swept);
  open(kWeightless);
  add(hooked(wall(5, 0.05F)));
  const RigidBody bullet =
      add(ball({}, 0.05F).with(&BodyDesc::ccd, CcdMode::Swept).moving({90, 0}));
  setHook([](PendingContact& contact) { contact.enabled = false; });
  step(10);
  EXPECT_THAT(bullet.position(), isNear({15, 0}, 0.01F));
  EXPECT_TRUE(log.pairsUnchanged());
}

TEST_P(ContactHooks, CanChangeFriction) {
  KEEL_NEEDS(Need::Crates);
  // What is out of range is clamped, and NaN leaves the 0.5 of the materials.
  const std::pair<float, float> frictions[] = {{0.2F, 0.2F}, {-3.0F, 0.0F}, {kNan, 0.5F}};
  for (const auto& friction : frictions) {
    open();
    add(hooked(ground()));
    const RigidBody body = add(crate({0, 0.5F}).moving({8, 0}));
    setHook([friction](PendingContact& contact) { contact.friction = friction.first; });
    run(1);
    EXPECT_NEAR(body.linearVelocity().x, 8 - friction.second * kG, 0.15F);  // it settles first
  }
}

TEST_P(ContactHooks, CanChangeRestitution) {
  const std::pair<float, float> bounces[] = {{0.5F, 0.5F}, {9.0F, 1.0F}, {kNan, 0.0F}};
  for (const auto& bounce : bounces) {
    open(kWeightless);
    add(wall(2));
    const RigidBody body = add(hooked(ball()).moving({4, 0}));
    setHook([bounce](PendingContact& contact) { contact.restitution = bounce.first; });
    run(1);
    EXPECT_NEAR(body.linearVelocity().x, -4 * bounce.second, 0.01F);
  }
}

TEST_P(ContactHooks, TheFlagAndTheHookReachAContactThatAlreadyExists) {
  add(ground());
  const RigidBody body = add(ball({0, 0.5F}).sleepless());
  run(1);
  const auto drop = [](PendingContact& contact) { contact.enabled = false; };
  setHook(drop);
  world->setContactHook({});
  ColliderDesc desc = colliderOf(body).desc();
  desc.contactHook = true;
  colliderOf(body).update(desc);
  run(1);
  EXPECT_NEAR(body.position().y, 0.5F, slop());
  setHook(drop);
  run(1);
  EXPECT_LT(body.position().y, -3);
}

TEST_P(ContactHooks, NeedBothANameAndAFunction) {
  EXPECT_TRUE(invalid(world->setContactHook({.name = "ice"}), {"setContactHook", "call"}));
  EXPECT_TRUE(invalid(world->setContactHook({.call = [](PendingContact&) {}}), {"name"}));
}

TEST_P(ContactHooks, CannotUndoOneWay) {
  add(hooked(fixed(box(5, 0.1F), {0, 2})).with(&ColliderDesc::oneWay, Vec3{0, 1}));
  const RigidBody body = add(ball().weightless().moving({0, 4}));
  setHook([](PendingContact& contact) { contact.enabled = true; });
  run(1);
  EXPECT_NEAR(body.position().y, 4, kRounding);
}

TEST_P(ContactHooks, ReadTheStateAtTheStartOfTheStepAndChangeNothing) {
  add(hooked(ground()));
  const RigidBody body = add(ball({0, 0.499F}).moving({2, 0}));
  step();
  const Pose before = body.pose();
  std::atomic<std::size_t> count{};
  setHook([&](PendingContact& /*contact*/) {
    ++count;
    EXPECT_EQ(body.pose(), before);
    EXPECT_FALSE(body.teleport({9, 9}));
    EXPECT_FALSE(world->removeBody(body));
    EXPECT_FALSE(world->raycast({{0, 5}, {0, -1}}));
    EXPECT_FALSE(world->setContactHook({}));
    EXPECT_FALSE(world->step(kDt));
  });
  step();
  EXPECT_GT(count, 0U);
  EXPECT_EQ(diagnostics.size(), 5 * count);
  for (const Report& report : std::exchange(diagnostics, {})) {
    EXPECT_EQ(report.code, ErrorCode::InvalidState) << report.message;
  }
  EXPECT_THAT(body.position(), isNear(before.position, 0.1F));
}

TEST_P(ContactHooks, APureHookGivesTheSameBitsOnAnyNumberOfThreads) {
  KEEL_NEEDS(Feature::Threads, Need::Determinism);
  std::vector<std::uint32_t> checksums;
  for (const int threads : {1, 3}) {
    open({.threads = threads});
    add(ground());
    for (int index = 0; index < 100; ++index) {
      const auto at = static_cast<float>(index);
      add(hooked(ball({std::sin(at) * 4, 1 + at / 4})));
    }
    setHook([](PendingContact& contact) {
      contact.friction = std::abs(contact.normal.x);
      contact.enabled = serialOf(contact.a.collider) % 5 != 0;
    });
    run(2);
    checksums.push_back(world->checksum());
  }
  EXPECT_EQ(checksums[0], checksums[1]);
}

}  // namespace
}  // namespace keel::conformance
