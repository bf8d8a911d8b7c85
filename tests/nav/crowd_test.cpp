// Real characters that must get past each other, and past crates.
#include "keel/nav/crowd.hpp"

#include "nav/nav_fixture.hpp"

namespace keel::nav {
namespace {

using conformance::isNear;
using conformance::kDt;

class CrowdTest : public NavTest {
 protected:
  struct Trip {
    Character character;
    Vec3 goal;
  };

  Trip send(const NavMesh& mesh, Vec3 from, Vec3 goal, float speed = 3) {
    const Character character = world->addCharacter({.position = from}).value();
    EXPECT_TRUE(crowd.add(character.id(), speed) && crowd.setGoal(mesh, character.id(), goal));
    return {character, goal};
  }

  // Two blocks of characters, on either side of the wall of `openRooms`, change places.
  std::vector<Trip> sendBothWays(const NavMesh& mesh, const Pose& frame, int each, float speed = 3,
                                 float spacing = 1.2F) {
    crowd = {};
    std::vector<Trip> trips;
    for (int at = 0; at < 2 * each; ++at) {
      const int row = at / 10;
      const Vec3 place{(at % 2 == 0 ? 1.0F : -1.0F) * (3 + spacing * static_cast<float>(row)), 0,
                       spacing * static_cast<float>(at / 2 % 5 - 2)};
      trips.push_back(send(mesh, frame * place, frame * Vec3{-place.x, 0, place.z}, speed));
    }
    return trips;
  }

  // Returns whether all have arrived.
  bool tickCrowd(const NavMesh& mesh, float dt = kDt) {
    bool arrived = true;
    for (const CrowdMove& move : crowd.steer(*world, mesh, dt).value()) {
      world->character(move.character).moveAndSlide(move.velocity + Vec3{0, -1, 0}, dt);
      arrived = arrived && move.steering.arrived;
    }
    world->step(dt);
    return arrived;
  }

  bool arriveWithin(const NavMesh& mesh, float seconds, float dt = kDt) {
    for (float time = 0; time < seconds; time += dt) {
      if (tickCrowd(mesh, dt)) return true;
    }
    return false;
  }

  // Steers each character by an agent of its own, not by the crowd.
  bool arriveAloneWithin(const NavMesh& mesh, const std::vector<Trip>& trips, float seconds) {
    std::vector<Agent> agents(trips.size());
    for (std::size_t at = 0; at < trips.size(); ++at) agents[at].setGoal(mesh, trips[at].goal);
    for (float time = 0; time < seconds; time += kDt) {
      bool arrived = true;
      for (std::size_t at = 0; at < trips.size(); ++at) {
        arrived = tick(agents[at], mesh, trips[at].character).arrived && arrived;
      }
      world->step(kDt);
      if (arrived) return true;
    }
    return false;
  }

  RigidBody addCrate(Vec3 position, Vec3 halfExtents = {0.5F, 0.5F, 0.5F}) {
    return add(dynamic(Box{halfExtents}, position + Vec3{0, halfExtents.y, 0}));
  }

  Crowd crowd;
};

KEEL_SUITE_ON(NavCrowd, CrowdTest);

TEST_P(NavCrowd, TwentyCrossADoorwayFromBothSides) {
  for (int round = 0; round < 8; ++round) {
    const Pose frame = anyFrame();
    const bool usual = round < 3;
    const float door = usual ? 2 : between(0.8F, 2.5F);
    const float speed = usual ? 3 : between(1.5F, 6);
    const float dt = 1 / (usual ? 60 : between(15, 90));
    openRooms(frame, door, 0.2F, 7);
    const NavMesh mesh = bake();
    const std::vector<Trip> trips = sendBothWays(mesh, frame, 10, speed);

    // One at a time, they would walk 160 m.
    ASSERT_TRUE(arriveWithin(mesh, 120 / speed, dt))
        << door << " wide at " << speed << " m/s, round " << round;
    for (const auto& [character, goal] : trips)
      EXPECT_THAT(character.position(), isNear(goal, kTwoCells));
  }
}

TEST_P(NavCrowd, TwentyLoneAgentsGetThroughToo) {
  for (int round = 0; round < 3; ++round) {
    const Pose frame = anyFrame();
    openRooms(frame, 2, 0.2F, 7);
    const NavMesh mesh = bake();
    // A lone agent that has arrived does not step aside, so the goals leave room between them.
    const std::vector<Trip> trips = sendBothWays(mesh, frame, 10, 3, 1.5F);
    EXPECT_TRUE(arriveAloneWithin(mesh, trips, 40)) << "round " << round;
  }
}

TEST_P(NavCrowd, NobodyFallsOffABridgeThatIsCrossedFromBothSides) {
  for (int round = 0; round < 4; ++round) {
    const Pose frame = anyFrame();
    open();
    add(block({-7, -1, -7}, {-1, 0, 7}, frame));
    add(block({1, -1, -7}, {7, 0, 7}, frame));
    add(block({-1, -1, -1}, {1, 0, 1}, frame));
    const NavMesh mesh = bake();
    const std::vector<Trip> trips = sendBothWays(mesh, frame, 10, 3, 1.5F);
    EXPECT_TRUE(round % 2 == 0 ? arriveWithin(mesh, 40) : arriveAloneWithin(mesh, trips, 40))
        << "round " << round;
  }
}

TEST_P(NavCrowd, InACorridorForOneTheLaterBacksOut) {
  for (int round = 0; round < 4; ++round) {
    const Pose frame = anyFrame();
    openRooms(frame, 0.8F, 4, 7);
    const NavMesh mesh = bake();
    sendBothWays(mesh, frame, 3);
    EXPECT_TRUE(arriveWithin(mesh, 30)) << "round " << round;
  }
}

TEST_P(NavCrowd, TwoThatMeetHeadOnPassWithoutTouching) {
  addFloor();
  const NavMesh mesh = bake();
  const Character east = send(mesh, {-5, 0, 0}, {5, 0, 0}).character;
  const Character west = send(mesh, {5, 0, 0}, {-5, 0, 0}).character;
  int ticks = 0;
  for (; ticks < 600 && !tickCrowd(mesh); ++ticks)
    ASSERT_GT(length(east.position() - west.position()), 0.62F);
  EXPECT_LT(ticks, 240);  // Alone it takes 200.
}

TEST_P(NavCrowd, OneThatStandsInADoorStepsAsideAndComesBack) {
  openRooms({}, 0.9F);
  const NavMesh mesh = bake();
  const Character porter = send(mesh, {}, {}).character;
  send(mesh, {-3, 0, 0}, {3, 0, 0});
  EXPECT_TRUE(arriveWithin(mesh, 8));
  EXPECT_THAT(porter.position(), isNear({}, kTwoCells));
}

TEST_P(NavCrowd, ThoseWithOneGoalGatherRoundIt) {
  addFloor();
  const NavMesh mesh = bake();
  std::vector<Trip> trips;
  for (float z = -6; z <= 6; ++z) trips.push_back(send(mesh, {-5, 0, z}, {3, 0, 0}));
  EXPECT_TRUE(arriveWithin(mesh, 10));
  for (const auto& [character, goal] : trips) EXPECT_THAT(character.position(), isNear(goal, 2.5F));
}

TEST_P(NavCrowd, CratesAreWalkedRoundAndLeftWhereTheyAre) {
  for (int round = 0; round < 12; ++round) {
    open();
    addFloor();
    add(block({-8, 0, 2}, {8, 3, 2.2F}));
    const NavMesh mesh = bake();

    // A row of them, which in the longer rounds reaches the wall and leaves only the far way round.
    std::vector<RigidBody> crates;
    const float offset = round < 4 ? 0 : between(-0.3F, 0.3F);
    for (int at = 0; at <= round % 4; ++at) {
      const float z =
          offset + (at % 2 == 1 ? 1.1F : -0.55F) * static_cast<float>(at == 3 ? -2 : at);
      crates.push_back(addCrate({0, 0, z}));
    }
    step(30);
    std::vector<Vec3> places(crates.size());
    std::ranges::transform(crates, places.begin(), &RigidBody::position);
    crowd = {};
    send(mesh, {-5, 0, 0}, {5, 0, 0}, between(2, 5));
    EXPECT_TRUE(arriveWithin(mesh, 9)) << "round " << round;
    for (std::size_t at = 0; at < crates.size(); ++at) {
      EXPECT_THAT(crates[at].position(), isNear(places[at], 0.01F)) << "round " << round;
    }
  }
}

TEST_P(NavCrowd, AHallOfScatteredCratesIsCrossed) {
  for (int round = 0; round < 25; ++round) {
    const Pose frame = anyFrame();
    open();
    add(block({-9, -1, -3}, {9, 0, 3}, frame));
    const NavMesh mesh = bake();
    for (float x = -4; x <= 4; x += 2) {
      addCrate(frame * Vec3{x, 0, between(-2, 2)},
               {between(0.2F, 0.6F), 0.4F, between(0.2F, 0.7F)});
    }
    crowd = {};
    send(mesh, frame * Vec3{-8, 0, between(-2, 2)}, frame * Vec3{8, 0, between(-2, 2)});
    EXPECT_TRUE(arriveWithin(mesh, 9)) << "round " << round;
  }
}

TEST_P(NavCrowd, APlayerIsWalkedRoundAndACrateThatFillsADoorIsPushed) {
  openRooms({}, 1.2F, 0.2F, 7);
  const NavMesh mesh = bake();
  world->addCharacter({.position = {-3, 0, 0}});
  const RigidBody box = addCrate({});
  send(mesh, {-6, 0, 0}, {5, 0, 0});
  EXPECT_TRUE(arriveWithin(mesh, 10));
  EXPECT_GT(box.position().x, 0.5F);
}

TEST_P(NavCrowd, ACopyReplaysTheSameAfterARollback) {
  KEEL_NEEDS(conformance::Need::Determinism);
  openRooms({}, 2, 0.2F, 7);
  const NavMesh mesh = bake();
  addCrate({1.5F, 0, 0});
  sendBothWays(mesh, {}, 5);
  arriveWithin(mesh, 1);
  const Snapshot snapshot = world->createSnapshot().value();
  const Crowd saved = crowd;
  arriveWithin(mesh, 2);
  const Crowd first = std::exchange(crowd, saved);
  const std::uint64_t hash = world->stateHash();
  EXPECT_NE(first, saved);

  ASSERT_TRUE(world->restoreSnapshot(snapshot));
  arriveWithin(mesh, 2);
  EXPECT_EQ(crowd, first);
  EXPECT_EQ(world->stateHash(), hash);
}

TEST_P(NavCrowd, ARemovedCharacterLeavesAndADisabledOneWaits) {
  addFloor();
  const NavMesh mesh = bake();
  const Character gone = send(mesh, {-5, 0, 0}, {5, 0, 0}).character;
  const Character resting = send(mesh, {-5, 0, 2}, {5, 0, 2}).character;
  world->removeBody(gone.id());
  resting.body().setEnabled(false);
  EXPECT_TRUE(crowd.steer(*world, mesh, kDt)->empty());
  EXPECT_EQ(crowd.size(), 1U);

  resting.body().setEnabled(true);
  ASSERT_TRUE(crowd.setSpeed(resting.id(), 2));
  EXPECT_THAT(crowd.steer(*world, mesh, kDt)->front().velocity, isNear({2, 0, 0}));
  ASSERT_TRUE(crowd.clearGoal(resting.id()));
  EXPECT_EQ(crowd.steer(*world, mesh, kDt)->front(), CrowdMove{resting.id()});
  ASSERT_TRUE(crowd.remove(resting.id()));
  EXPECT_EQ(crowd.size(), 0U);
}

TEST_P(NavCrowd, BadInputChangesNothing) {
  addFloor();
  const NavMesh mesh = bake();
  const BodyId member = send(mesh, {}, {5, 0, 0}).character.id();
  const BodyId stranger = world->addCharacter({.position = {2, 0, 0}})->id();
  const Crowd before = crowd;
  EXPECT_EQ(crowd.add(stranger, -1).error().message, "add: speed is -1; it must be at least 0");
  EXPECT_THAT(crowd.add(member, 1).error().message, testing::HasSubstr("in the crowd already"));
  EXPECT_FALSE(crowd.add({}, 1));
  EXPECT_FALSE(crowd.setSpeed(member, conformance::kNan));
  EXPECT_FALSE(crowd.setGoal(mesh, member, {kInfinity, 0, 0}));
  EXPECT_EQ(crowd.setGoal(mesh, stranger, {}).error().code, ErrorCode::StaleHandle);
  EXPECT_EQ(crowd.remove(stranger).error().code, ErrorCode::StaleHandle);
  EXPECT_THAT(crowd.steer(*world, mesh, 0).error().message, testing::HasSubstr("steer: dt is 0"));
  EXPECT_FALSE(crowd.steer(*world, mesh, kDt, {.reach = -1.0F}));
  EXPECT_EQ(crowd, before);
}

}  // namespace
}  // namespace keel::nav
