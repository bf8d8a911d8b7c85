// A step refuses a crowd on one spot that would stall it, and takes any other.
#include "support/tapped_test.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Crowding, TappedTest);

TEST_P(Crowding, ThousandsOnOneSpotAreRefusedBeforeTheSolverSeesThemUntilTheyAreSpreadOut) {
  const Sketch named = ball({1, 2}).with(&BodyDesc::name, "pea");
  for (const Sketch& each :
       {named, crate({1, 2}), zone({1, 2}, 1).as(BodyType::KinematicPosition)}) {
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
