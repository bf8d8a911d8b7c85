// Obstacles, doors, areas and links, which change paths with no new bake.
#include "keel/nav/crowd.hpp"
#include "nav/nav_fixture.hpp"

namespace keel::nav {
namespace {

using conformance::isNear;
using testing::HasSubstr;

class MarkTest : public NavTest {
 protected:
  // Two banks, with a gap from x = -1 to 1.
  NavMesh bakeBanks() {
    add(block({-8, -1, -8}, {-1, 0, 8}));
    add(block({1, -1, -8}, {8, 0, 8}));
    return bake();
  }

  static float areaOf(const NavMesh& mesh) {
    const std::vector<Vec3> v = mesh.triangles().vertices;
    float sum = 0;
    for (std::size_t at = 0; at < v.size(); at += 3)
      sum += cross(v[at + 1] - v[at], v[at + 2] - v[at]).y / 2;
    return sum;
  }
};

KEEL_SUITE_ON(NavMarks, MarkTest);

TEST_P(NavMarks, ADoorShutsAndOpensAndCopiesDoNotSeeIt) {
  for (int round = 0; round < 20; ++round) {
    const Pose frame = anyFrame();
    openRooms(frame, 0.8F);
    NavMesh mesh = bake();
    const auto across = [&](const NavMesh& on) {
      return pathOn(on, frame * Vec3{-2, 0, 1}, frame * Vec3{2, 0, 1});
    };
    const NavMesh before = mesh;
    const MarkId door = mesh.add(Obstacle{Box{{0.02F, 1, 0.4F}}, frame * Pose{{0, 1, 0}}}).value();
    EXPECT_EQ(across(mesh).status, PathStatus::Partial);
    EXPECT_EQ(across(before).status, PathStatus::Complete);
    EXPECT_NE(mesh.id(), before.id());
    EXPECT_FALSE(mesh.stale(*world));

    ASSERT_TRUE(mesh.setEnabled(door, false));
    EXPECT_EQ(across(mesh), across(before));
    ASSERT_TRUE(mesh.setEnabled(door, true) && mesh.remove(door));
    EXPECT_EQ(across(mesh), across(before));
  }
}

TEST_P(NavMarks, AnObstacleTakesItsOutlineGrownByTheRadiusFromItsOwnFloor) {
  addFloor();
  add(block({-8, 3.8F, -8}, {8, 4, 8}));
  const NavMesh bare = bake();
  for (int round = 0; round < 20; ++round) {
    NavMesh mesh = bare;
    const Pose pose{{between(-3, 3), 1, between(-3, 3)}, anyFrame().rotation};
    ASSERT_TRUE(mesh.add(Obstacle{Box{{1, 1, 0.5F}}, pose}));
    EXPECT_NEAR(areaOf(bare) - areaOf(mesh), 2 + 6 * 0.31F + kPi * 0.31F * 0.31F, 0.03F);
    EXPECT_TRUE(canStand(mesh, pose.position + Vec3{0, 3, 0}));
    EXPECT_EQ(pathOn(mesh, {-7, 0, 0}, {7, 0, 0}).status, PathStatus::Complete);
  }
  NavMesh mesh = bare;
  ASSERT_TRUE(mesh.add(Obstacle{Box{{1, 0.1F, 1}}, {{0, 0.1F, 0}}}));
  ASSERT_TRUE(mesh.add(Obstacle{Box{{1, 0.1F, 1}}, {{0, 2.2F, 0}}}));
  EXPECT_EQ(areaOf(mesh), areaOf(bare));
}

TEST_P(NavMarks, ManyOverlappingAreasLeaveTheGroundWholeAndJoined) {
  addFloor();
  NavMesh mesh = bake();
  const float whole = areaOf(mesh);
  std::vector<Mark> marks;
  for (int count = 0; count < 60; ++count) {
    const Shape shape = count % 3 == 0 ? Shape(Sphere{between(0.1F, 2)})
                                       : Box{{between(0.1F, 3), 1, between(0.1F, 3)}};
    marks.emplace_back(
        Area{shape, {{between(-7, 7), 0, between(-7, 7)}, anyFrame().rotation}, between(1, 5)});
  }
  ASSERT_EQ(mesh.addAll(marks).value().size(), marks.size());
  EXPECT_NEAR(areaOf(mesh), whole, 0.05F);
  for (int count = 0; count < 200; ++count) {
    EXPECT_EQ(pathOn(mesh, {}, {between(-7, 7), 0, between(-7, 7)}).status, PathStatus::Complete);
  }
}

TEST_P(NavMarks, AnAreaIsCrossedOnlyIfThatIsCheaperThanGoingRound) {
  addFloor();
  const auto lengthWith = [&](float cost) {
    NavMesh mesh = bake();
    EXPECT_TRUE(mesh.add(Area{Box{{1, 0.5F, 4}}, {}, cost}));
    return lengthOf(pathOn(mesh));
  };
  EXPECT_NEAR(lengthWith(1.2F), 10, 0.1F);
  EXPECT_NEAR(lengthWith(10), 2 * std::hypot(4.0F, 4.0F) + 2, 0.1F);
}

TEST_P(NavMarks, APathSaysWhereItTakesALink) {
  NavMesh mesh = bakeBanks();
  EXPECT_EQ(pathOn(mesh).status, PathStatus::Partial);
  const MarkId jump =
      mesh.add(Link{.start = {-1.5F, 0, 3}, .end = {1.5F, 0, 3}, .userData = 7}).value();
  const Path path = pathOn(mesh);
  EXPECT_EQ(path.status, PathStatus::Complete);
  ASSERT_THAT(path.points, testing::ElementsAre(testing::_, isNear({-1.5F, 0, 3}, 0.05F),
                                                isNear({1.5F, 0, 3}, 0.05F), testing::_));
  EXPECT_THAT(path.links,
              testing::ElementsAre(PathLink{1, {jump, 7, path.points[1], path.points[2]}}));
  EXPECT_EQ(pathOn(mesh, {5, 0, 0}, {-5, 0, 0}).status, PathStatus::Partial);

  const MarkId bridge =
      mesh.add(Link{.start = {2, 0, 0}, .end = {-2, 0, 0}, .twoWay = true, .cost = 9}).value();
  EXPECT_EQ(pathOn(mesh).links.at(0).crossing.link, jump);
  EXPECT_EQ(pathOn(mesh, {5, 0, 0}, {-5, 0, 0}).links.at(0).crossing.link, bridge);
  ASSERT_TRUE(mesh.setEnabled(jump, false));
  EXPECT_THAT(pathOn(mesh).links.at(0).crossing.from, isNear({-2, 0, 0}, 0.05F));
}

TEST_P(NavMarks, LinksOfAnyLengthAndAngleJoinIslandsAndStoreys) {
  for (int round = 0; round < 30; ++round) {
    const Pose frame = anyFrame();
    const Vec3 far =
        round % 3 == 0 ? Vec3{0, between(3, 60), 0} : Vec3{between(4, 14), between(-9, 9), 0};
    open();
    add(block({-1, -0.2F, -1}, {1, 0, 1}, frame));
    add(block({-1, -0.2F, -1}, {1, 0, 1}, frame * Pose{far}));
    NavMesh mesh = bake();
    ASSERT_TRUE(mesh.add(Link{frame * Vec3{1, 0, 0}, frame * far, true}));
    EXPECT_EQ(pathOn(mesh, frame.position, frame * far).links.size(), 1U) << "round " << round;
    EXPECT_EQ(pathOn(mesh, frame * far, frame.position).links.size(), 1U) << "round " << round;
  }
}

TEST_P(NavMarks, ALinkWithNoGroundIsNamedUntilItHasSome) {
  NavMesh mesh = bakeBanks();
  const MarkId lift = mesh.add(Link{{-5, 0, 0}, {-5, 6, 0}}).value();
  ASSERT_EQ(mesh.warnings().size(), 1U);
  EXPECT_EQ(mesh.warnings()[0],
            (Warning{{-5, 6, 0},
                     lift,
                     "link 1 is left out; its end, at (-5, 6, 0), has no ground within reach"}));
  add(block({-7, 5.8F, -2}, {-3, 6, 2}));
  ASSERT_TRUE(mesh.update(*world));
  EXPECT_THAT(mesh.warnings(), testing::IsEmpty());
  EXPECT_EQ(pathOn(mesh, {-3, 0, 5}, {-4, 6, 1}).status, PathStatus::Complete);
}

TEST_P(NavMarks, AnAgentWaitsAtALinkUntilItIsTakenAcross) {
  NavMesh mesh = bakeBanks();
  const MarkId jump = mesh.add(Link{{-1.5F, 0, 3}, {1.5F, 0, 3}}).value();
  const Character character = world->addCharacter({.position = {-5, 0, 0}}).value();
  Agent agent;
  agent.setGoal(mesh, {5, 0, 0});
  const auto walk = [&] {
    Steering way;
    for (int count = 0; count < 200; ++count) way = tick(agent, mesh, character);
    return way;
  };
  const Steering waiting = walk();
  ASSERT_TRUE(waiting.link);
  EXPECT_EQ(waiting.link->link, jump);
  EXPECT_FALSE(waiting.arrived);
  EXPECT_THAT(character.position(), isNear(waiting.link->from, kTwoCells));

  // Neither being in the air nor a change of the mesh ends the crossing.
  ASSERT_TRUE(mesh.add(Area{Sphere{1}, {{-6, 0, -6}}, 2}));
  EXPECT_EQ(agent.steer(mesh, {0, 2, 3})->link, waiting.link);

  character.teleport({-4, 0, 3});
  agent.leaveLink();
  EXPECT_FALSE(tick(agent, mesh, character).link);
  EXPECT_TRUE(walk().link);

  character.teleport(waiting.link->to);
  EXPECT_TRUE(walk().arrived);
  EXPECT_THAT(character.position(), isNear({5, 0, 0}, kTwoCells));
}

TEST_P(NavMarks, ACrowdTakesALinkInTurn) {
  NavMesh mesh = bakeBanks();
  ASSERT_TRUE(mesh.add(Link{{-1.5F, 0, 0}, {1.5F, 0, 0}}));
  Crowd crowd;
  for (float z = -3; z <= 3; ++z) {
    const BodyId id = world->addCharacter({.position = {-5, 0, z}})->id();
    ASSERT_TRUE(crowd.add(id, 3) && crowd.setGoal(mesh, id, {5, 0, z}));
  }
  std::size_t arrived = 0;
  for (int count = 0; count < 900 && arrived < crowd.size(); ++count) {
    arrived = 0;
    for (const CrowdMove& move : crowd.steer(*world, mesh, conformance::kDt).value()) {
      const Character character = world->character(move.character);
      const auto& link = move.steering.link;
      character.moveAndSlide(link ? normalized(link->to - character.position()) * 3 : move.velocity,
                             conformance::kDt);
      if (move.steering.arrived) ++arrived;
    }
    world->step(conformance::kDt);
  }
  EXPECT_EQ(arrived, crowd.size());
}

TEST_P(NavMarks, BadInputIsExplainedAndChangesNothing) {
  NavMesh mesh = bakeBanks();
  const BakeId id = mesh.id();
  const auto refusal = [&](const Mark& mark) { return mesh.add(mark).error().message; };
  EXPECT_EQ(refusal(Area{Sphere{1}, {}, 0.5F}), "add: cost is 0.5; it must be at least 1");
  EXPECT_THAT(refusal(Obstacle{Sphere{-1}}), HasSubstr("shape.radius is -1"));
  EXPECT_THAT(refusal(Obstacle{}), HasSubstr("add: shape"));
  EXPECT_THAT(refusal(Obstacle{HeightField{}}), HasSubstr("must be convex"));
  EXPECT_THAT(refusal(Obstacle{Sphere{1}, {{}, {0, 0, 0, 0}}}), HasSubstr("pose.rotation"));
  EXPECT_THAT(refusal(Obstacle{Sphere{1}, {{3e38F, 0, 0}}}), HasSubstr("pose.position.x is 3e+38"));
  EXPECT_THAT(refusal(Link{{}, {conformance::kNan, 0, 0}}), HasSubstr("end is (nan"));
  EXPECT_THAT(refusal(Link{{}, {20, 0, 0}}), HasSubstr("end is 20 from start"));
  EXPECT_EQ(mesh.setEnabled({}, true).error().code, ErrorCode::StaleHandle);
  EXPECT_EQ(mesh.remove(MarkId::fromBits(5)).error().code, ErrorCode::StaleHandle);

  std::vector<Mark> marks;
  for (float cost = 2; cost <= 2 + kMaxCosts; ++cost) marks.emplace_back(Link{.cost = cost});
  EXPECT_EQ(mesh.addAll(marks).error().code, ErrorCode::LimitExceeded);
  marks.back() = Link{.cost = 0};
  EXPECT_THAT(mesh.addAll(marks).error().message, HasSubstr("addAll: marks[63].cost is 0"));
  EXPECT_EQ(mesh.id(), id);
  marks.pop_back();
  EXPECT_TRUE(mesh.addAll(marks));
}

}  // namespace
}  // namespace keel::nav
