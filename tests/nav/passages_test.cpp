// Whatever the character can walk has a path, and an agent walks it: doors, corners and stairs.
#include "nav/nav_fixture.hpp"

namespace keel::nav {
namespace {

class PassageTest : public NavTest {
 protected:
  // Treads wind round a post. Returns the middle of the last.
  Vec3 addSpiral(const Pose& frame, int treads, int treadsPerTurn, float rise, float width) {
    constexpr float kPost = 0.3F;
    add(block({-5, -1, -5}, {5, 0, 5}, frame));
    const float height = rise * static_cast<float>(treads);
    add(fixed(Cylinder{kPost, height / 2 + 1}, frame * Vec3{0, height / 2 + 1, 0}));
    const float angle = 2 * kPi / static_cast<float>(treadsPerTurn);
    const float half = (kPost + width) * std::tan(angle / 2);
    Vec3 middle;
    for (int tread = 1; tread <= treads; ++tread) {
      const auto count = static_cast<float>(tread);
      const Pose turned =
          frame * Pose{{0, rise * count, 0}, Quat::fromAxisAngle({0, 1, 0}, angle * count)};
      add(block({0, -rise, -half}, {kPost + width, 0, half}, turned));
      middle = turned * Vec3{kPost + width / 2, 0, 0};
    }
    return middle;
  }
};

KEEL_SUITE_ON(NavPassages, PassageTest);

TEST_P(NavPassages, ADoorThatTheCharacterFitsIsWalkedWhereverItStands) {
  for (const float door : {0.64F, 0.7F, 0.8F, 1.0F}) {
    for (int round = 0; round < 40; ++round) {
      const Pose frame = anyFrame();
      const float thickness = round % 2 == 0 ? 0.2F : between(0.02F, 2);
      openRooms(frame, door, thickness);
      const NavMesh mesh = bake();
      EXPECT_TRUE(walks(mesh, {.position = frame * Vec3{-2, 0, between(-3, 3)}},
                        frame * Vec3{2, 0, between(-3, 3)}))
          << door << " wide and " << thickness << " deep, round " << round;
      EXPECT_THAT(mesh.warnings(), testing::IsEmpty());
    }
  }
}

TEST_P(NavPassages, AGapThatTheCharacterDoesNotFitHasNoPath) {
  for (const float door : {0.3F, 0.55F, 0.6F}) {
    for (int round = 0; round < 40; ++round) {
      const Pose frame = anyFrame();
      openRooms(frame, door, round % 2 == 0 ? 0.02F : between(0.02F, 2));
      EXPECT_EQ(pathOn(bake(), frame * Vec3{-2, 0, 1}, frame * Vec3{2, 0, 1}).status,
                PathStatus::Partial)
          << door << " wide, round " << round;
    }
  }
}

TEST_P(NavPassages, DoorsAreJudgedAsFinelyForAnySizeOfCharacter) {
  for (int round = 0; round < 30; ++round) {
    const float radius = between(0.12F, 0.8F);
    const Pose frame = anyFrame();
    BakeDesc desc{{.radius = radius}};
    if (round % 5 == 0) desc.cellSize = radius / between(1.5F, 4);
    for (const float share : {0.97F, 1.04F}) {
      openRooms(frame, 2 * (radius + 0.01F) * share);
      const Path path = pathOn(bake(desc), frame * Vec3{-2, 0, 1}, frame * Vec3{2, 0, 1});
      EXPECT_EQ(path.status == PathStatus::Complete, share > 1) << "radius " << radius;
    }
  }
}

TEST_P(NavPassages, ANarrowCorridorIsWalkedRoundItsBends) {
  for (int round = 0; round < 30; ++round) {
    const Pose frame = anyFrame();
    const float width = between(0.66F, 0.9F);
    open();
    add(block({-5, -1, -3}, {5, 0, 3}, frame));
    add(block({-3, 0, -3}, {0, 3, 1}, frame));
    add(block({-3, 0, 1 + width}, {3, 3, 3}, frame));
    add(block({width, 0, -1}, {3, 3, 3}, frame));
    add(block({0, 0, -3}, {3, 3, -1 - width}, frame));
    EXPECT_TRUE(walks(bake(), {.position = frame * Vec3{-4, 0, 0}}, frame * Vec3{4, 0, 0}))
        << width << " wide, round " << round;
  }
}

TEST_P(NavPassages, AnAgentRoundsStaggeredWallsAtAnySpeedAndStepRate) {
  for (int round = 0; round < 60; ++round) {
    const Pose frame = anyFrame();
    const bool usual = round < 20;
    const float half = usual ? 0.1F : between(0.01F, 0.5F);
    const float apart = usual ? 3 : between(1.8F, 4);
    const float speed = usual ? 3 : between(1, 12);
    const float dt = 1 / (usual ? 60 : between(10, 144));
    open();
    add(block({-6, -1, -5}, {6, 0, 5}, frame));
    add(block({-apart / 2 - half, 0, -5}, {-apart / 2 + half, 3, 2}, frame));
    add(block({apart / 2 - half, 0, -2}, {apart / 2 + half, 3, 5}, frame));
    CharacterDesc who{.position = frame * Vec3{-4, 0, -3}};
    if (round % 10 == 9) who.shape = Box{{0.2F, 0.9F, 0.2F}};
    EXPECT_TRUE(walks(bake({who}), who, frame * Vec3{4, 0, 3}, speed, dt)) << "round " << round;
  }
}

TEST_P(NavPassages, ASpiralStairHasAPathWhereverItStands) {
  for (int round = 0; round < 40; ++round) {
    const Pose frame = anyFrame();
    const bool usual = round < 25;
    const int perTurn = usual ? 16 : static_cast<int>(between(14, 24));
    open();
    const Vec3 top = addSpiral(frame, 3 * perTurn, perTurn, usual ? 0.18F : between(0.17F, 0.24F),
                               usual ? 2.5F : between(1.5F, 3));
    const NavMesh mesh = bake();
    const Vec3 foot = frame * Vec3{4, 0, 4};
    const Path path = pathOn(mesh, foot, top);
    ASSERT_EQ(path.status, PathStatus::Complete) << "round " << round;
    EXPECT_THAT(path.points.back(), conformance::isNear(top, kTwoCells));
    EXPECT_THAT(mesh.warnings(), testing::IsEmpty());
    if (round % 5 == 0) {
      EXPECT_TRUE(walks(mesh, {.position = foot}, top, 1.5F)) << "round " << round;
    }
  }
}

TEST_P(NavPassages, EachFloorOfATowerIsWalkable) {
  for (const int floors : {70, 97}) {
    const Pose frame = anyFrame();
    const auto storey = [&frame](int floor) {
      return frame * Pose{{0, 3 * static_cast<float>(floor), 0}};
    };
    open();
    for (int floor = 0; floor < floors; ++floor)
      add(block({-3, -0.2F, -3}, {3, 0, 3}, storey(floor)));
    const NavMesh mesh = bake();
    for (int floor = 0; floor < floors; ++floor) {
      const Vec3 goal = storey(floor) * Vec3{2, 0, 2};
      const Path path = pathOn(mesh, storey(floor) * Vec3{-2, 0, -2}, goal);
      ASSERT_EQ(path.status, PathStatus::Complete) << "floor " << floor;
      EXPECT_THAT(path.points.back(), conformance::isNear(goal, 0.1F));
    }
  }
}

TEST_P(NavPassages, AStairOfSeventyTurnsLeadsToItsTop) {
  const Vec3 top = addSpiral({}, 70 * 16, 16, 0.18F, 2);
  const Path path = pathOn(bake(), {4, 0, 4}, top);
  ASSERT_EQ(path.status, PathStatus::Complete);
  EXPECT_THAT(path.points.back(), conformance::isNear(top, kTwoCells));
}

// The wall lies along the edge of a tile, so that one long edge faces all of the doors.
TEST_P(NavPassages, EachOfManyDoorsIsAWayThrough) {
  add(block({-4, -1, 0}, {4, 0, 19}));
  for (float z = 0; z < 19; z += 1) add(block({0.3F, 0, z}, {4, 3, z + 0.2F}));
  const NavMesh mesh = bake();
  for (float z = 0.6F; z < 18; z += 1) {
    EXPECT_EQ(pathOn(mesh, {-3, 0, 9}, {3, 0, z}).status, PathStatus::Complete) << z;
  }
}

TEST_P(NavPassages, PathsThroughClutterKeepTheirDistanceAndAreWalked) {
  for (int round = 0; round < 10; ++round) {
    open();
    add(block({-12, -1, -12}, {12, 0, 12}));
    for (int count = 0; count < 50; ++count) {
      const Pose frame{{between(-9, 9), 0, between(-9, 9)}, anyFrame().rotation};
      const Vec3 size{between(0.05F, 1.5F), between(1, 3), between(0.05F, 0.5F)};
      add(count % 4 == 0 ? fixed(Cylinder{size.z, size.y}, frame.position)
                         : block(-size, size, frame));
    }
    const NavMesh mesh = bake();
    EXPECT_THAT(mesh.warnings(), testing::IsEmpty());
    for (int walk = 0; walk < 4; ++walk) {
      const Vec3 start{-11, 0, between(-11, 11)};
      const Vec3 goal{11, 0, between(-11, 11)};
      const Path path = pathOn(mesh, start, goal);
      for (std::size_t at = 1; at < path.points.size(); ++at) {
        const Vec3 way = path.points[at] - path.points[at - 1];
        // Thinner than the character by the third of a cell that an outline may be off.
        EXPECT_FALSE(world->shapeCast(
            {Capsule{0.25F, 0.5F}, {path.points[at - 1] + Vec3{0, 0.9F, 0}}, way, length(way)}))
            << "round " << round;
      }
      EXPECT_TRUE(walks(mesh, {.position = start}, goal)) << "round " << round;
    }
  }
}

// Rough ground has many small polygons, with edges that line up and so are walked along.
TEST_P(NavPassages, RoughGroundIsCrossedBetweenItsWalls) {
  for (int round = 0; round < 8; ++round) {
    HeightField field{31, 31, {}, {30, 1, 30}};
    for (float z = 0; z < 31; ++z) {
      for (float x = 0; x < 31; ++x)
        field.heights.push_back(std::sin(0.3F * x) * std::cos(0.27F * z) + between(-0.15F, 0.15F));
    }
    open();
    add(fixed(field));
    for (int count = 0; count < 20; ++count) {
      const Vec3 size{between(0.2F, 1.5F), 5, between(0.2F, 1)};
      add(block(-size, size, {{between(-10, 10), 0, between(-12, 12)}, anyFrame().rotation}));
    }
    const NavMesh mesh = bake();
    const auto ground = [&](float x) {
      return mesh.nearest({x, 0, between(-13, 13)})->value().position;
    };
    for (int walk = 0; walk < 10; ++walk) {
      Vec3 feet = ground(-14);
      const Vec3 goal = ground(14);
      const float ticks = 1.1F * lengthOf(pathOn(mesh, feet, goal)) / 0.05F + 20;
      Agent agent;
      agent.setGoal(mesh, goal);
      Steering way;
      for (float count = 0; count < ticks && !way.arrived; ++count) {
        way = agent.steer(mesh, feet).value();
        feet += way.direction * std::min(way.distance, 0.05F);
        feet.y = mesh.nearest(feet)->value().position.y;
      }
      EXPECT_TRUE(way.arrived) << "round " << round << ", walk " << walk;
    }
  }
}

TEST_P(NavPassages, ASteepBankThatIsHigherThanAStepIsNotClimbed) {
  for (int round = 0; round < 20; ++round) {
    const Pose frame = anyFrame();
    const float rise = between(0.4F, 0.6F);
    const float run = rise / std::tan(between(1, 1.4F));
    open();
    add(block({-4, -1, -4}, {4, 0, 4}, frame));
    ConvexHull bank;
    for (const float z : {-4.0F, 4.0F}) {
      for (const Vec3 corner : {Vec3{0, 0, z}, {run, rise, z}, {4, rise, z}, {4, 0, z}})
        bank.points.push_back(frame * corner);
    }
    add(fixed(bank));
    EXPECT_EQ(pathOn(bake(), frame * Vec3{-2, 0, 0}, frame * Vec3{2, rise, 0}).status,
              PathStatus::Partial)
        << "round " << round;
  }
}

}  // namespace
}  // namespace keel::nav
