// Baking again only what has changed.
#include <thread>

#include "keel/terrain.hpp"
#include "nav/nav_fixture.hpp"

namespace keel::nav {
namespace {

KEEL_SUITE_ON(NavUpdate, NavTest);

TEST_P(NavUpdate, OnlyTheTilesThatAChangeReachesAreBaked) {
  const BodyId terrain =
      addTerrain(*world, {.heightField = {61, 61, std::vector<float>(61 * 61), {60, 1, 60}}})
          .value();
  NavMesh mesh = bake();
  const NavMesh before = mesh;
  EXPECT_EQ(mesh.update(*world).value(), 0U);
  EXPECT_EQ(mesh.id(), before.id());

  const RigidBody post = add(block({9, 0, 9}, {11, 3, 11}));
  EXPECT_EQ(mesh.update(*world).value(), 1U);
  EXPECT_FALSE(mesh.stale(*world) || canStand(mesh, {10, 0, 10}));
  EXPECT_TRUE(before.stale(*world) && canStand(before, {10, 0, 10}));

  post.teleport({-10, 1.5F, -10});
  EXPECT_EQ(mesh.update(*world).value(), 2U);
  ASSERT_TRUE(editTerrain(*world, terrain, {.column = 40, .row = 40, .heights = {kHole}}));
  EXPECT_EQ(mesh.update(*world).value(), 1U);
  EXPECT_FALSE(canStand(mesh, {10, 0, 10}));
}

TEST_P(NavUpdate, AnyRunOfEditsEndsAsAFreshBakeDoes) {
  add(block({-22, -1, -22}, {22, 0, 22}));
  NavMesh mesh = bake();
  const Mark mud = Area{Box{{5, 1, 5}}, {}, 3};
  ASSERT_TRUE(mesh.add(mud));
  std::vector<RigidBody> bodies;
  for (int round = 0; round < 24; ++round) {
    const Pose frame = anyFrame();
    if (round % 4 == 3) {
      world->removeBody(bodies.front());
      bodies.erase(bodies.begin());
    } else {
      // Some are islands, in tiles that had no ground.
      const float x = round % 4 == 0 ? 45 : 0;
      bodies.push_back(add(block({x, 0, 0}, {x + between(0.1F, 6), between(0.1F, 3), 2}, frame)));
    }
    ASSERT_TRUE(mesh.update(*world));
    if (round % 3 != 2) continue;
    NavMesh fresh = bake();
    ASSERT_TRUE(fresh.add(mud));
    ASSERT_TRUE(mesh.toBytes() == fresh.toBytes()) << "round " << round;
    ASSERT_TRUE(mesh.triangles() == fresh.triangles()) << "round " << round;
    EXPECT_EQ(pathOn(mesh, {-21, 0, -21}, {21, 0, 21}), pathOn(fresh, {-21, 0, -21}, {21, 0, 21}));
  }
}

TEST_P(NavUpdate, ItFollowsAShiftOfTheOriginAndALevelThatMovesFarAway) {
  NavMesh mesh = bake({.region = Aabb{{-1e5F, -5, -1e5F}, {1e5F, 5, 1e5F}}});
  const RigidBody floor = addFloor();
  EXPECT_EQ(mesh.update(*world).value(), 4U);
  ASSERT_TRUE(world->shiftOrigin({100, 20, 0}));
  EXPECT_EQ(mesh.update(*world).value(), 0U);
  EXPECT_TRUE(!mesh.stale(*world) && canStand(mesh, {-100, -20, 0}));

  ASSERT_TRUE(world->shiftOrigin({3e4F, 0, 0}));
  floor.teleport({0, -20.5F, 0});
  ASSERT_TRUE(mesh.update(*world));
  EXPECT_TRUE(canStand(mesh, {0, -20, 0}));
  EXPECT_FALSE(canStand(mesh, {-30100, -20, 0}));
}

TEST_P(NavUpdate, ACopyIsUpdatedOnAnotherThread) {
  addFloor();
  const NavMesh mesh = bake();
  add(divider(8));
  const Level level = mesh.level().regather(*world).value();
  NavMesh next = mesh;
  std::thread baker([&] { EXPECT_TRUE(next.update(level)); });
  EXPECT_EQ(pathOn(mesh).status, PathStatus::Complete);
  baker.join();
  EXPECT_EQ(pathOn(next).status, PathStatus::Partial);
}

TEST_P(NavUpdate, ARefusedUpdateChangesNothing) {
  addFloor();
  NavMesh mesh = bake();
  const BakeId id = mesh.id();
  EXPECT_EQ(mesh.update(Level::gather(*world, {{.radius = 0.5F}}).value()).error().code,
            ErrorCode::InvalidArgument);
  add(block({6, 0, 6}, {8, 400, 8}));
  EXPECT_THAT(mesh.update(*world).error().message,
              testing::StartsWith("update: the ground in the tile"));
  open({.units = {.metersPerLength = 0.01F}});
  EXPECT_EQ(mesh.update(*world).error().code, ErrorCode::Incompatible);
  EXPECT_EQ(mesh.id(), id);
}

}  // namespace
}  // namespace keel::nav
