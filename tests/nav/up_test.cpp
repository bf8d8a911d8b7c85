// One level, turned so that each of the six axes is up.
#include "keel/nav/crowd.hpp"
#include "nav/nav_fixture.hpp"

namespace keel::nav {
namespace {

using conformance::isNear;

class UpTest : public NavTest {
 protected:
  // Calls `check` in a world for each up, with the frame that takes +Y to it. The level has a door
  // 0.8 wide and 2 high, and beyond it a step and a shelf.
  template <class Check>
  void forEachUp(const Check& check) {
    for (const Vec3 up :
         {Vec3{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
      SCOPED_TRACE(testing::PrintToString(up));
      const Vec3 axis = up.y == 0 ? cross({0, 1, 0}, up) : Vec3{0, 0, 1};
      const Pose frame{{3, -40, 7}, Quat::fromAxisAngle(axis, std::acos(up.y))};
      open({.up = up});
      add(block({-6, -1, -4}, {6, 0, 4}, frame));
      add(block({-0.1F, 0, -4}, {0.1F, 3, -0.4F}, frame));
      add(block({-0.1F, 0, 0.4F}, {0.1F, 3, 4}, frame));
      add(block({-0.1F, 2, -1}, {0.1F, 3, 1}, frame));
      add(block({2, 0, -4}, {6, 0.25F, 4}, frame));
      add(block({-6, 3.8F, -4}, {-3, 4, 4}, frame));
      check(frame);
    }
  }

  static constexpr Vec3 kStart{-4, 0, 2};
  static constexpr Vec3 kGoal{4, 0.25F, 2};
};

KEEL_SUITE_ON(NavUp, UpTest);

TEST_P(NavUp, BakesRegionsAndShapesFollowIt) {
  forEachUp([&](const Pose& frame) {
    const auto fits = [&](const CharacterDesc& who) {
      return pathOn(bake({who}), frame * kStart, frame * kGoal).status == PathStatus::Complete;
    };
    const auto inWorld = [&](Vec3 size) {
      const Vec3 v = frame.rotation * size;
      return Vec3{std::abs(v.x), std::abs(v.y), std::abs(v.z)};
    };
    EXPECT_TRUE(fits({}));
    EXPECT_FALSE(fits({.height = 2.1F}));
    EXPECT_TRUE(fits({.shape = Cylinder{0.3F, 0.9F}}));
    EXPECT_FALSE(fits({.shape = Capsule{0.3F, 0.8F}}));
    EXPECT_TRUE(fits({.shape = Box{inWorld({0.2F, 0.9F, 0.2F})}}));
    EXPECT_FALSE(fits({.shape = Box{inWorld({0.9F, 0.2F, 0.2F})}}));

    const Vec3 middle = frame * Vec3{-4, 0, 0};
    const Vec3 half = inWorld({2, 1, 3});
    const NavMesh part = bake({.region = Aabb{middle - half, middle + half}});
    EXPECT_TRUE(canStand(part, frame * kStart));
    EXPECT_FALSE(canStand(part, frame * Vec3{-1, 0, 2}) || canStand(part, frame * Vec3{-4, 4, 0}));
    const std::vector<Vec3> v = part.triangles().vertices;
    EXPECT_THAT(normalized(cross(v.at(1) - v[0], v.at(2) - v[0])), isNear(*world->options().up));
  });
}

TEST_P(NavUp, MarksSavesUpdatesAndAgentsFollowIt) {
  forEachUp([&](const Pose& frame) {
    NavMesh baked = bake();
    const MarkId door = baked.add(Obstacle{Box{{0.1F, 1, 0.4F}}, frame * Pose{{0, 1, 0}}}).value();
    ASSERT_TRUE(baked.add(Link{frame * Vec3{-2.5F, 0, 0}, frame * Vec3{-3.5F, 4, 0}}));
    NavMesh mesh = NavMesh::fromBytes(baked.toBytes()).value();
    EXPECT_EQ(pathOn(mesh, frame * kStart, frame * kGoal).status, PathStatus::Partial);
    EXPECT_EQ(pathOn(mesh, frame * kStart, frame * Vec3{-5, 4, 0}).links.size(), 1U);

    add(block({-2, 0, 0.5F}, {-1.5F, 2, 4}, frame));
    ASSERT_TRUE(mesh.setEnabled(door, false) && mesh.update(*world));
    EXPECT_FALSE(canStand(mesh, frame * Vec3{-1.75F, 0, 2}));

    Agent agent;
    agent.setGoal(mesh, frame * kGoal);
    Vec3 feet = frame * kStart;
    Steering way;
    for (int count = 0; count < 150 && !way.arrived; ++count) {
      way = agent.steer(mesh, feet).value();
      ASSERT_EQ(dot(way.direction, *world->options().up), 0);
      feet += way.direction * std::min(way.distance, 0.1F);
    }
    EXPECT_TRUE(way.arrived);
    EXPECT_THAT(feet, isNear(frame * kGoal, kTwoCells));
  });
}

TEST_P(NavUp, ACrowdFollowsIt) {
  forEachUp([&](const Pose& frame) {
    const NavMesh mesh = bake();
    const Vec3 crateAt = frame * Vec3{-2.5F, 0.3F, 1.2F};
    add(dynamic(Box{{0.3F, 0.3F, 0.3F}}, crateAt));
    const Character character = world->addCharacter({.position = frame * kStart}).value();
    Crowd crowd;
    ASSERT_TRUE(crowd.add(character.id(), 3) && crowd.setGoal(mesh, character.id(), frame * kGoal));
    CrowdMove move;
    for (int count = 0; count < 300 && !move.steering.arrived; ++count) {
      move = crowd.steer(*world, mesh, conformance::kDt)->front();
      character.moveAndSlide(move.velocity - *world->options().up, conformance::kDt);
      ASSERT_GT(length(character.position() - crateAt), 0.65F);
    }
    EXPECT_TRUE(move.steering.arrived);
    EXPECT_THAT(character.position(), isNear(frame * kGoal, kTwoCells));
  });
}

}  // namespace
}  // namespace keel::nav
