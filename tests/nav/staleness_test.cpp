// When a bake says that the level has changed under it.
#include "keel/terrain.hpp"
#include "nav/nav_fixture.hpp"
#include "support/allocation_counter.hpp"

namespace keel::nav {
namespace {

using conformance::allocationsIn;
using conformance::isNear;

KEEL_SUITE_ON(NavStaleness, NavTest);

TEST_P(NavStaleness, CratesCharactersMaterialsAndSensorsDoNotCount) {
  const RigidBody floor = addFloor();
  const NavMesh mesh = bake();
  const RigidBody loose = add(crate({0, 1, 0}));
  step(10);
  loose.teleport({2, 2, 2});
  world->addCharacter({.position = {-3, 0, 0}})->moveAndSlide({1, 0, 0}, conformance::kDt);
  colliderOf(floor).setFriction(0.1F);

  // Looking at the world's bodies would allocate.
  const auto expectFresh = [&] { EXPECT_FALSE(mesh.stale(*world)); };
  EXPECT_EQ(allocationsIn(expectFresh), 0U);
  add(zone({}, 1));
  add(divider(8).with(&ColliderDesc::filter, {2, 2}));
  expectFresh();
  EXPECT_EQ(allocationsIn(expectFresh), 0U);
}

TEST_P(NavStaleness, AnEditCountsUntilItIsUndone) {
  const BodyId terrain =
      addTerrain(*world, {.heightField = {3, 3, std::vector<float>(9), {16, 1, 16}}}).value();
  const RigidBody door = add(divider(5));
  const NavMesh mesh = bake();
  const auto expectStaleOnlyBetween = [&](const auto& set, auto changed, auto original) {
    EXPECT_TRUE(set(changed));
    EXPECT_TRUE(mesh.stale(*world));
    EXPECT_TRUE(set(original));
    EXPECT_FALSE(mesh.stale(*world));
  };
  expectStaleOnlyBetween([&](bool on) { return door.setEnabled(on); }, false, true);
  expectStaleOnlyBetween([&](Vec3 at) { return door.teleport(at); },
                         door.position() + Vec3{0.01F, 0, 0}, door.position());
  expectStaleOnlyBetween([&](BodyType type) { return door.setControlMode(type); },
                         BodyType::KinematicPosition, BodyType::Static);
  expectStaleOnlyBetween([&](float y) { return editTerrain(*world, terrain, {.heights = {y}}); },
                         kHole, 0.0F);
}

TEST_P(NavStaleness, ARevisionThatRepeatsAfterARollbackDoesNotFoolIt) {
  addFloor();
  const NavMesh bare = bake();
  const Snapshot start = world->createSnapshot().value();
  add(divider(5));
  const NavMesh walled = bake();
  const Snapshot later = world->createSnapshot().value();
  const std::uint64_t revision = world->geometryRevision();
  EXPECT_TRUE(bare.stale(*world));

  ASSERT_TRUE(world->restoreSnapshot(start));
  EXPECT_FALSE(bare.stale(*world));
  EXPECT_TRUE(walled.stale(*world));
  add(divider(8));
  ASSERT_EQ(world->geometryRevision(), revision);
  EXPECT_TRUE(walled.stale(*world));

  open();
  ASSERT_TRUE(world->restoreSnapshot(Snapshot::fromBytes(later.toBytes()).value()));
  EXPECT_FALSE(walled.stale(*world));
  EXPECT_TRUE(bare.stale(*world));
}

TEST_P(NavStaleness, AfterAShiftItIsStaleUntilItIsGivenTheOrigin) {
  addFloor();
  add(divider(5));
  NavMesh mesh = bake();
  const Path before = pathOn(mesh);
  const Vec3 shift{1000.3F, -20, 77.7F};
  ASSERT_TRUE(world->shiftOrigin(shift));
  add(zone({}, 1));
  EXPECT_TRUE(mesh.stale(*world));
  EXPECT_FALSE(mesh.level().changed(*world));

  ASSERT_TRUE(mesh.setOrigin(world->origin()));
  EXPECT_FALSE(mesh.stale(*world));
  const Path after = pathOn(mesh, Vec3{-5, 0, 0} - shift, Vec3{5, 0, 0} - shift);
  ASSERT_EQ(after.points.size(), before.points.size());
  for (std::size_t at = 0; at < after.points.size(); ++at) {
    EXPECT_THAT(after.points[at], isNear(before.points[at] - shift));
  }
  EXPECT_TRUE(canStand(bake(), Vec3{5, 0, 0} - shift));
}

}  // namespace
}  // namespace keel::nav
