// A graph whose world is moved or destroyed first, and a node that outlives its graph.
#include "scene/graph_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(GraphLifetime, GraphTest);

TEST_P(GraphLifetime, FollowsAWorldThatMoves) {
  const Node moving = actor(kDynamic);
  moving.body().setLinearVelocity({1, 0});
  const PhysicsWorld moved = std::move(*world);
  open();
  tick(60);
  EXPECT_THAT(moving.worldTransform().position, isNear({1, 0}));
  graph.reset();
  EXPECT_EQ(moved.bodyCount(), 0U);
}

TEST_P(GraphLifetime, KeepsItsNodesAndTouchesNoOtherWorldOnceItsOwnIsGone) {
  const Node kept = actor(kDynamic, {2, 3});
  tick();
  open();
  const RigidBody unrelated = add(ball());
  testing::internal::CaptureStderr();
  EXPECT_EQ(graph->step(kDt).error().code, ErrorCode::InvalidState);
  testing::internal::GetCapturedStderr();
  EXPECT_FALSE(kept.body().valid());
  EXPECT_EQ(kept.worldTransform().position, (Vec3{2, 3}));
  graph.reset();
  EXPECT_TRUE(unrelated.valid());
}

TEST_P(GraphLifetime, ANodeIsStaleOnceItsGraphIsGone) {
  const Node old = actor(kDynamic);
  reopen({});
  const Node fresh = actor(kDynamic);
  EXPECT_FALSE(old.valid());
  EXPECT_FALSE(old.body().valid());
  EXPECT_FALSE(graph->removeNode(old));
  EXPECT_TRUE(fresh.valid());
}

}  // namespace
}  // namespace keel::conformance
