// What `levelStamp` notices, and that it does not repeat.
#include "keel/level_stamp.hpp"

#include <functional>
#include <set>

#include "conformance/fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE(LevelStamp);

TEST_P(LevelStamp, EachEditOfAStaticBodyGivesANewOneEvenAfterARestore) {
  const RigidBody floor = add(ground());
  const RigidBody loose = add(crate({0, 5}));
  const Snapshot start = world->createSnapshot().value();
  const std::uint64_t first = levelStamp(*world);
  const std::vector<std::function<void()>> edits{
      [&] { add(wall(3)); },
      [&] { world->removeBody(floor); },
      [&] {
        floor.teleport({0, -1});
      },
      [&] { floor.setEnabled(false); },
      [&] { floor.setControlMode(BodyType::KinematicPosition); },
      [&] { loose.setControlMode(BodyType::Static); },
      [&] { world->addCollider(floor, {.shape = round(1)}); },
      [&] { world->removeCollider(colliderOf(floor)); },
      [&] { colliderOf(floor).setShape(round(1)); },
      [&] { colliderOf(floor).setSensor(true); },
      [&] {
        colliderOf(floor).setFilter({2, 2});
      }};
  std::set seen{first};
  for (const auto& edit : edits) {
    edit();
    EXPECT_TRUE(seen.insert(levelStamp(*world)).second) << "edit " << &edit - edits.data();
    ASSERT_TRUE(world->restoreSnapshot(start, {.mode = Restore::Portable}));
    EXPECT_EQ(levelStamp(*world), first);
  }
}

TEST_P(LevelStamp, OtherBodiesAndMaterialsLeaveIt) {
  const RigidBody floor = add(ground());
  const std::uint64_t first = levelStamp(*world);
  const RigidBody loose = add(crate({0, 1}));
  step(30);
  loose.teleport({3, 3});
  loose.setControlMode(BodyType::KinematicPosition);
  colliderOf(loose).setShape(round(1));
  colliderOf(floor).setFriction(0.1F);
  world->removeBody(loose);
  EXPECT_EQ(levelStamp(*world), first);
}

}  // namespace
}  // namespace keel::conformance
