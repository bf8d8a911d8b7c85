// An agent that steers a point, which goes exactly where it is told.
#include "keel/nav/agent.hpp"

#include "nav/nav_fixture.hpp"
#include "support/allocation_counter.hpp"

namespace keel::nav {
namespace {

using conformance::isNear;

class AgentTest : public NavTest {
 protected:
  Steering walk(const NavMesh& mesh, int ticks) {
    Steering steering;
    for (int tick = 0; tick < ticks && !steering.arrived; ++tick) {
      steering = agent.steer(mesh, feet).value();
      plans += steering.planned ? 1 : 0;
      feet += steering.direction * std::min(steering.distance, 0.1F);
    }
    return steering;
  }

  Agent agent;
  Vec3 feet{-5, 0, 0};
  int plans{};
};

KEEL_SUITE_ON(NavAgent, AgentTest);

TEST_P(NavAgent, ItGoesRoundAWallOnOnePlanThoughItIsJostled) {
  addFloor();
  add(divider(5));
  const NavMesh mesh = bake();
  EXPECT_EQ(walk(mesh, 1), Steering{});
  EXPECT_EQ(agent.polygon(), mesh.nearest(feet)->value().polygon);

  ASSERT_TRUE(agent.setGoal(mesh, {5, 0, 0}));
  walk(mesh, 10);
  for (int shove = 0; shove < 12; ++shove) {
    feet.z -= 0.5F;
    walk(mesh, 1);
  }
  EXPECT_EQ(conformance::allocationsIn([&] { walk(mesh, 10); }), 0U);
  for (int tick = 0; tick < 200 && feet.x < 0; ++tick) walk(mesh, 1);
  EXPECT_GT(feet.z, 5);

  const Steering last = walk(mesh, 100);
  EXPECT_EQ(last, (Steering{.status = PathStatus::Complete, .arrived = true}));
  EXPECT_THAT(feet, isNear({5, 0, 0}, mesh.level().cellSize()));
  EXPECT_EQ(plans, 1);
}

TEST_P(NavAgent, ANewBakeIsNoticedAndItsPolygonsLookedUpAgain) {
  addFloor();
  const RigidBody gate = add(divider(8));
  const NavMesh shut = bake();
  ASSERT_TRUE(agent.setGoal(shut, {5, 0, 0}));
  EXPECT_EQ(walk(shut, 200), (Steering{.status = PathStatus::Partial, .arrived = true}));
  EXPECT_EQ(agent.polygon().bake, shut.id());

  world->removeBody(gate);
  const NavMesh clear = bake();
  EXPECT_NE(clear.id(), shut.id());
  EXPECT_EQ(walk(clear, 200), (Steering{.status = PathStatus::Complete, .arrived = true}));
  EXPECT_EQ(agent.polygon(), clear.nearest(feet)->value().polygon);
  EXPECT_EQ(plans, 2);
}

TEST_P(NavAgent, ItFindsItselfAgainAfterATeleportOrAFall) {
  addFloor();
  add(block({-8, 2.5F, -2}, {8, 3, 2}));
  const NavMesh mesh = bake();
  ASSERT_TRUE(agent.setGoal(mesh, {5, 3, 0}));
  feet.y = 3;
  EXPECT_EQ(walk(mesh, 5).status, PathStatus::Complete);
  feet.y = 0;
  EXPECT_EQ(walk(mesh, 5).status, PathStatus::Partial);
  feet.y = -30;
  EXPECT_EQ(walk(mesh, 1), Steering{});
  EXPECT_FALSE(agent.polygon());
  feet = {0, 3, 1};
  EXPECT_EQ(walk(mesh, 100), (Steering{.status = PathStatus::Complete, .arrived = true}));
  agent.clearGoal();
  EXPECT_EQ(walk(mesh, 1), Steering{});
}

TEST_P(NavAgent, ItKeepsItsGoalAndItsPathAcrossAShift) {
  addFloor();
  add(divider(5));
  NavMesh mesh = bake();
  ASSERT_TRUE(agent.setGoal(mesh, {5, 0, 0}));
  walk(mesh, 20);
  const Vec3 shift{300, 40, -70};
  ASSERT_TRUE(world->shiftOrigin(shift) && mesh.setOrigin(world->origin()));
  feet -= shift;
  walk(mesh, 20);
  EXPECT_EQ(plans, 1);
  EXPECT_TRUE(walk(bake(), 200).arrived);
  EXPECT_THAT(feet, isNear(Vec3{5, 0, 0} - shift, mesh.level().cellSize()));
}

TEST_P(NavAgent, BeingEasedRoundOrHeldStillIsNotTakenForBeingBlocked) {
  addFloor();
  const NavMesh mesh = bake();
  const Vec3 goal{5, 0, 0};
  ASSERT_TRUE(agent.setGoal(mesh, goal));
  Vec3 stride{-0.03F, 0, 0.03F};
  for (int count = 0; count < 100; ++count) {
    const Vec3 direction = agent.steer(mesh, feet)->direction;
    ASSERT_THAT(direction, isNear(normalized(goal - feet)));
    stride = lerp(stride, direction * 0.05F, 0.04F);
    feet += stride;
  }

  // It tries each heading once, and then leaves the character in peace.
  for (int count = 0; count < 100; ++count) {
    const Vec3 direction = agent.steer(mesh, feet)->direction;
    if (count < 30) continue;
    ASSERT_THAT(direction, isNear(normalized(goal - feet)));
  }
}

TEST_P(NavAgent, BadInputChangesNothing) {
  const NavMesh mesh = bake();
  EXPECT_FALSE(agent.setGoal(mesh, {kInfinity, 0, 0}));
  EXPECT_FALSE(agent.steer(mesh, {0, conformance::kNan, 0}));
  EXPECT_EQ(agent.steer(mesh, {}, {.arrivalDistance = -1.0F}).error().message,
            "steer: arrivalDistance is -1; it must be at least 0");
  EXPECT_EQ(agent, Agent{});
}

}  // namespace
}  // namespace keel::nav
