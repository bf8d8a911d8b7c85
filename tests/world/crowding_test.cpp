// A step refuses a crowd on one spot that would stall it, and takes any other.
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Crowding, TappedTest);

TEST_P(Crowding, ThousandsOnOneSpotAreRefusedBeforeTheSolverSeesThemUntilTheyAreSpreadOut) {
  const Sketch named = ball({1, 2}).with(&BodyDesc::name, "pea");
  for (const Sketch& each : {named, crate({1, 2})}) {
    open(kWeightless);
    tap->steps = 0;
    const std::vector<BodyId> ids = *world->addBodies(std::vector<BodyDesc>(1000, each));
    const std::uint64_t before = world->stateHash();
    EXPECT_TRUE(refused(world->step(kDt), ErrorCode::LimitExceeded,
                        {each.name, "overlaps 999", "(1, 2", "spread them out"}));
    EXPECT_EQ(tap->steps, 0);
    EXPECT_EQ(world->stateHash(), before);

    for (const BodyId id : ids) world->body(id).teleport({3 * static_cast<float>(slotOf(id)), 0});
    step();
    EXPECT_EQ(tap->steps, 1);
  }
}

TEST_P(Crowding, ALargeBodyOverALevelIsNoCrowdAndHidesNone) {
  open(kWeightless);
  std::vector<BodyDesc> level{dynamic(box(3000, 1), {3000, 50})};
  level.reserve(5001);
  for (int index = 0; index < 5000; ++index)
    level.push_back(fixed(round(0.1F), {static_cast<float>(index), 51}));
  world->addBodies(level);
  EXPECT_TRUE(warned({"across"}));
  const std::vector<BodyId> crowd = *world->addBodies(std::vector<BodyDesc>(400, ball()));
  EXPECT_TRUE(refused(world->step(kDt), ErrorCode::LimitExceeded, {"overlaps 399"}));
  world->removeBodies(crowd);
  EXPECT_TRUE(world->step(kDt));
}

TEST_P(Crowding, AnArmyWhoseSensorsAllOverlapIsStepped) {
  open(kWeightless);
  const ColliderDesc sight{.shape = round(20), .sensor = true, .filter = {.groups = 2, .mask = 1}};
  for (int index = 0; index < 330; ++index) {
    const int row = index / 18;
    add(ball({0.5F * static_cast<float>(index % 18), 0.5F * static_cast<float>(row)}, 0.2F)
            .plus(sight));
  }
  ASSERT_TRUE(world->step(kDt));
  EXPECT_EQ(world->statistics().triggers, 330U * 329);
}

TEST_P(Crowding, ACrowdThatDoesNotMeetItselfAndAHandfulThatDoesAreStepped) {
  open(kWeightless);
  const Sketch spark = ball().with(&ColliderDesc::filter, {.groups = 2, .mask = 1});
  world->addBodies(std::vector<BodyDesc>(400, spark));
  world->addBodies(std::vector<BodyDesc>(70, ball({9, 0})));
  step();
  EXPECT_EQ(world->events<CollisionStart>().size(), 70U * 69 / 2);
}

}  // namespace
}  // namespace keel::conformance
