// An exact restore continues bit for bit, and a portable one continues plausibly.
#include "conformance/play_fixture.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Rollback, PlayTest);

// GoogleTest's --gtest_random_seed and --gtest_repeat, with --gtest_shuffle, try other games.
std::uint64_t gameUnderTest() {
  return GTEST_FLAG_GET(shuffle)
             ? static_cast<std::uint64_t>(testing::UnitTest::GetInstance()->random_seed())
             : 1;
}

TEST_P(Rollback, APeerThatMispredictsAndRollsBackStaysInSync) {
  KEEL_NEEDS(Feature::ExactRestore);
  const std::uint64_t game = gameUnderTest();
  PhysicsWorld host = playground();
  PhysicsWorld peer = playground();
  SnapshotRing ring(8);
  for (int round = 0; round < 80; ++round) {
    const int lag = 1 + round % 6;
    const std::uint64_t confirmed = peer.stepCount();
    for (int frame = 0; frame < lag; ++frame) {
      ASSERT_TRUE(ring.capture(peer));
      play(peer, 1, game + 1000);
    }
    if (round % 2 == 0) playInput(peer, game + confirmed);  // edits that no step has seen
    ASSERT_TRUE(ring.rollBack(peer, confirmed));
    for (int frame = 0; frame < lag; ++frame) {
      ASSERT_TRUE(play(peer, 1, game) == play(host, 1, game))
          << "game " << game << ", " << differenceBetween(host, peer);
    }
  }
}

TEST_P(Rollback, ASnapshotBetweenEditsAndTheStepContinuesExactly) {
  KEEL_NEEDS(Feature::ExactRestore);
  const std::uint64_t game = gameUnderTest() << 32;
  PhysicsWorld host = playground();
  PhysicsWorld peer = playground();
  for (std::uint64_t frame = 0; frame < 150; ++frame) {
    for (PhysicsWorld* each : {&host, &peer}) playInput(*each, game + 1000 + frame);
    const Snapshot pending = *peer.createSnapshot();
    play(peer, static_cast<int>(frame % 3), 99);
    ASSERT_TRUE(peer.restoreSnapshot(frame % 5 == 0 ? throughBytes(pending) : pending));
    ASSERT_EQ(peer.stateHash(), host.stateHash()) << differenceBetween(host, peer);
    ASSERT_TRUE(playFrame(peer, game + frame) == playFrame(host, game + frame))
        << differenceBetween(host, peer);
  }
}

TEST_P(Rollback, ACrossfireOfSweptBodiesRepeats) {
  KEEL_NEEDS(Feature::ExactRestore, CcdMode::Swept);
  const auto fire = [](PhysicsWorld& game, std::uint64_t salt) {
    const std::uint64_t shot = game.stepCount() * 7 + salt + gameUnderTest();
    for (const float side : {-1.0F, 1.0F}) {
      const Vec3 velocity{side * static_cast<float>(-30 - static_cast<int>(shot % 11) * 6),
                          static_cast<float>(shot % 5) * -2};
      game.addBody(
          ball({side * 3, 0.6F}, 0.2F).moving(velocity).with(&BodyDesc::ccd, CcdMode::Swept));
    }
    if (game.bodyCount() > 16)
      game.removeBodies(std::span<const BodyId>(game.bodies()).subspan(1, 2));
    game.step(kDt);
  };
  std::array games{emptyWorld(), emptyWorld()};
  auto& [host, peer] = games;
  for (PhysicsWorld& game : games) game.addBody(ground());
  for (int frame = 0; frame < 300; ++frame) {
    const Snapshot confirmed = *peer.createSnapshot();
    for (int guess = 0; guess < frame % 3; ++guess) fire(peer, 3);
    ASSERT_TRUE(peer.restoreSnapshot(confirmed));
    for (PhysicsWorld& game : games) fire(game, 0);
    ASSERT_EQ(host.stateHash(), peer.stateHash()) << differenceBetween(host, peer);
  }
}

TEST_P(Rollback, TakingSnapshotsAndHashesChangesNothing) {
  KEEL_NEEDS(Need::Determinism);
  PhysicsWorld plain = playground();
  PhysicsWorld watched = playground();
  std::vector<Snapshot> kept;
  for (std::uint64_t input = 0; input < 450; ++input) {
    kept.push_back(*watched.createSnapshot());
    for (PhysicsWorld* each : {&plain, &watched}) {
      input % 3 == 2 ? void(each->step(kDt)) : playInput(*each, gameUnderTest() << 32 | input);
    }
  }
  EXPECT_TRUE(Frame(plain) == Frame(watched));
  EXPECT_EQ(differenceBetween(plain, watched), "");
}

TEST_P(Rollback, AFreshWorldContinuesExactlyFromBytes) {
  KEEL_NEEDS(Feature::ExactRestore);
  PhysicsWorld original = playground();
  for (int round = 0; round < 4; ++round) {
    play(original, 20, gameUnderTest());
    PhysicsWorld fresh = emptyWorld(1 + round % 2);
    ASSERT_TRUE(fresh.restoreSnapshot(throughBytes(*original.createSnapshot())));
    EXPECT_EQ(fresh.stateHash(), original.stateHash());
    ASSERT_TRUE(play(fresh, 40, gameUnderTest()) == play(original, 40, gameUnderTest()))
        << differenceBetween(original, fresh);
  }
}

TEST_P(Rollback, AWorldWithAnotherHistoryContinuesExactly) {
  KEEL_NEEDS(Feature::ExactRestore);
  PhysicsWorld original = playground(60);
  PhysicsWorld other = playground();
  play(other, 90, 7);
  ASSERT_TRUE(other.restoreSnapshot(*original.createSnapshot()));
  EXPECT_TRUE(play(other, 60) == play(original, 60)) << differenceBetween(original, other);
}

TEST_P(Rollback, ALaterSnapshotCanBeRestoredAfterAnEarlierOne) {
  KEEL_NEEDS(Feature::ExactRestore);
  PhysicsWorld game = playground();
  const Snapshot early = *game.createSnapshot();
  play(game, 50);
  const Snapshot late = *game.createSnapshot();
  const std::vector<Frame> expected = play(game, 30);
  ASSERT_TRUE(game.restoreSnapshot(early));
  ASSERT_TRUE(game.restoreSnapshot(late));
  EXPECT_TRUE(play(game, 30) == expected);
}

TEST_P(Rollback, SavingAfterAnExactRestoreGivesTheSameBytes) {
  KEEL_NEEDS(Feature::ExactRestore);
  PhysicsWorld game = playground(70);
  playInput(game, 5);
  const Snapshot snapshot = *game.createSnapshot();
  const std::vector<std::byte> bytes = snapshot.toBytes();
  play(game, 30);
  PhysicsWorld fresh = emptyWorld();
  ASSERT_TRUE(game.restoreSnapshot(snapshot));
  ASSERT_TRUE(fresh.restoreSnapshot(*Snapshot::fromBytes(bytes)));
  EXPECT_TRUE(game.createSnapshot()->toBytes() == bytes);
  EXPECT_TRUE(fresh.createSnapshot()->toBytes() == bytes);
}

TEST_P(Rollback, ARemovedCrateComesBackUnderItsOldId) {
  KEEL_NEEDS(Feature::ExactRestore, Need::Crates);
  add(ground());
  const RigidBody falling = add(crate({0, 5}));
  step(10);
  const Snapshot snapshot = *world->createSnapshot();
  std::optional<std::uint64_t> expected;
  for (int round = 0; round < 5; ++round) {
    step(2);
    world->removeBody(falling);
    step(3);
    EXPECT_EQ(world->stateHash(), expected.emplace(expected.value_or(world->stateHash())));
    EXPECT_THAT(world->restoreSnapshot(snapshot)->revived, testing::ElementsAre(falling.id()));
    EXPECT_TRUE(falling.valid());
    EXPECT_TRUE(world->movedBodies().empty());
  }
  EXPECT_TRUE(log.pairsUnchanged());
}

TEST_P(Rollback, QueriesSeeTheRestoredWorldWithoutAStep) {
  KEEL_NEEDS(QueryType::Raycast);
  const std::array bodies{add(fixed(round(0.5F), {0, 0})), add(ball({3, 0})),
                          add(ball({6, 0}).as(BodyType::KinematicVelocity))};
  const Snapshot snapshot = *world->createSnapshot();
  for (const Restore mode : {Restore::Exact, Restore::Portable}) {
    if (mode == Restore::Exact && !missing(Feature::ExactRestore).empty()) continue;
    for (const RigidBody body : bodies) body.teleport(body.position() + Vec3{20});
    step();
    ASSERT_TRUE(world->restoreSnapshot(snapshot, {.mode = mode}));
    for (const RigidBody body : bodies) {
      const Vec3 above = body.position() + Vec3{0, 2};
      EXPECT_EQ(world->raycast({above, {0, -1}}).value_or(CastHit{}).target.body, body.id());
      EXPECT_FALSE(world->raycast({above + Vec3{20}, {0, -1}}));
    }
  }
}

TEST_P(Rollback, AnExactRestoreIsRefusedWhereItIsNotDeclared) {
  if (missing(Feature::ExactRestore).empty())
    GTEST_SKIP() << "Needs: an adapter without exact restore;";
  EXPECT_TRUE(refused(world->restoreSnapshot(*world->createSnapshot()), ErrorCode::Unsupported,
                      {"Restore::Portable"}));
}

TEST_P(Rollback, APortableRestoreKeepsEveryDescriptionAndTheHash) {
  PhysicsWorld original = playground(80);
  playInput(original, 3);
  PhysicsWorld loaded = playground(10);
  ASSERT_TRUE(loaded.restoreSnapshot(throughBytes(*original.createSnapshot()),
                                     {.mode = Restore::Portable}));
  EXPECT_EQ(loaded.stateHash(), original.stateHash());
  EXPECT_EQ(loaded.geometryRevision(), original.geometryRevision());
  EXPECT_EQ(loaded.options().gravity, original.options().gravity);
  ASSERT_EQ(loaded.bodies(), original.bodies());
  ASSERT_EQ(loaded.joints(), original.joints());
  for (const BodyId id : original.bodies())
    EXPECT_TRUE(loaded.body(id).desc() == original.body(id).desc());
  for (const JointId id : original.joints())
    EXPECT_TRUE(loaded.joint(id).desc() == original.joint(id).desc());
  for (const FieldId id : original.fields())
    EXPECT_TRUE(loaded.field(id).desc() == original.field(id).desc());
  for (const MaterialId id : original.materials())
    EXPECT_TRUE(loaded.material(id).desc() == original.material(id).desc());
}

TEST_P(Rollback, APortableRestoreGoesOnWithoutRepeatingEvents) {
  add(ground());
  const RigidBody resting = add(ball({0, 0.5F}).sleepless());
  const RigidBody flying = add(ball({5, 20}).moving({1, 0}));
  run(0.5F);
  flying.applyImpulse({1, 0});
  const Snapshot saved = throughBytes(*world->createSnapshot());
  run(0.5F);
  const Vec3 expected = flying.position();

  ASSERT_TRUE(world->restoreSnapshot(saved, {.mode = Restore::Portable}));
  log.clear();
  run(0.5F);
  EXPECT_THAT(flying.position(), isNear(expected));
  EXPECT_NEAR(resting.position().y, 0.5F, slop());
  EXPECT_TRUE(log.pairsUnchanged());
}

TEST_P(Rollback, APortableRestoreForgetsTheSolversHistory) {
  KEEL_NEEDS(Feature::ExactRestore);
  const Snapshot saved = *playground(40).createSnapshot();
  PhysicsWorld fresh = emptyWorld();
  PhysicsWorld used = playground(70);
  for (PhysicsWorld* each : {&fresh, &used})
    ASSERT_TRUE(each->restoreSnapshot(saved, {.mode = Restore::Portable}));
  EXPECT_TRUE(play(fresh, 60) == play(used, 60)) << differenceBetween(fresh, used);
}

}  // namespace
}  // namespace keel::conformance
