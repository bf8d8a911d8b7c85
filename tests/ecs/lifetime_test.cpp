// A binding whose world or registry is moved, assigned over or destroyed before it.
#include "ecs/binding_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(BindingLifetime, BindingTest);

TEST_P(BindingLifetime, FollowsAWorldAndARegistryThatMove) {
  const entity first = spawn(ball({0, 10}));
  tick();
  PhysicsWorld movedWorld = std::move(*world);
  open();
  entt::registry movedRegistry = std::move(registry);
  const entity second = movedRegistry.create();
  movedRegistry.emplace<ecs::Body>(second, ball({5, 10}));
  tick(59);
  EXPECT_NEAR(movedRegistry.get<Place>(first).at.y, 10 - kG / 2, kG * kDt);
  EXPECT_EQ(movedWorld.bodyCount(), 2U);
  EXPECT_EQ(world->bodyCount(), 0U);
}

TEST_P(BindingLifetime, RefusesToStepOnceItsWorldIsGone) {
  const entity made = spawn(ball({0, 10}));
  tick();
  const Vec3 last = at(made);
  open();
  spawn(ball());
  testing::internal::CaptureStderr();
  EXPECT_EQ(binding->step(kDt).error().code, ErrorCode::InvalidState);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("the world was"));
  binding->publish();
  EXPECT_FALSE(binding->body(made).valid());
  EXPECT_EQ(at(made), last);
  EXPECT_EQ(world->bodyCount(), 0U);
}

TEST_P(BindingLifetime, ReportsARegistryThatWasAssignedOverAndANewBindingClearsUp) {
  const entity made = spawn(ball({0, 10}));
  tie(made, kNone);
  tick();
  registry = entt::registry{};
  EXPECT_TRUE(refused(binding->step(kDt), ErrorCode::InvalidState, {"registry", "assigned over"}));
  EXPECT_TRUE(refused(binding->sync(), ErrorCode::InvalidState, {"registry"}));
  binding->publish();
  EXPECT_FALSE(binding->interpolatedPose(made, 1));

  binding.emplace(registry, *world);
  tick();
  EXPECT_EQ(world->bodyCount() + world->jointCount(), 0U);
}

TEST_P(BindingLifetime, GoesOnAfterTheRegistryIsCleared) {
  spawn(ball());
  tick();
  registry.clear();
  const entity made = spawn(ball({4, 4}));
  tick();
  EXPECT_EQ(world->bodies(), std::vector{binding->body(made).id()});
}

}  // namespace
}  // namespace keel::conformance
