// Snapshots as their changes from a base: they lose nothing, are small, and need the right base.
#include <cmath>

#include "conformance/play_fixture.hpp"
#include "keel/difference.hpp"
#include "support/forwarding_adapter.hpp"

namespace keel::conformance {
namespace {

class DeltaTest : public PlayTest {
 protected:
  /// Rolling ground of 513 by 513 points, or in 2D of 20,001.
  static Shape terrain(float bump = 0) {
    const std::uint32_t side = planar() ? 20'001 : 513;
    Polyline line;
    HeightField field{side, side, {}, {512, 1, 512}};
    for (std::uint32_t at = 0; at < (planar() ? side : side * side); ++at) {
      const float height =
          0.2F * std::sin(static_cast<float>(at % side) * 0.13F) + (at == 9 ? bump : 0);
      line.points.push_back({static_cast<float>(at) / 4 - 2500, height});
      field.heights.push_back(height);
    }
    return planar() ? Shape(line) : Shape(field);
  }

  Snapshot portable() const { return world->createSnapshot(Restore::Portable).value(); }

  /// Returns the size of the delta, after checking that it gives the snapshot back.
  static std::size_t deltaSize(const Snapshot& snapshot, const Snapshot& base) {
    const std::vector<std::byte> bytes = snapshot.toDelta(base);
    EXPECT_TRUE(Snapshot::fromDelta(bytes, base)->toBytes() == snapshot.toBytes());
    return bytes.size();
  }
};

KEEL_SUITE_ON(Deltas, DeltaTest);

TEST_P(Deltas, LoseNothingOfAnyEditFromAnyBase) {
  for (const Restore mode : {Restore::Exact, Restore::Portable}) {
    PhysicsWorld game = playground();
    const Snapshot level = *game.createSnapshot(mode);
    Snapshot sent = level;
    Snapshot received = throughBytes(level);
    for (int round = 0; round < 40; ++round) {
      play(game, 1 + round % 7);
      if (round % 2 == 0) playInput(game, static_cast<std::uint64_t>(round));
      const Snapshot now = *game.createSnapshot(mode);
      const std::vector<std::byte> delta = now.toDelta(sent);
      EXPECT_EQ(Snapshot::baseStepOf(delta).value(), sent.stepCount());
      EXPECT_TRUE(throughBytes(now).toDelta(received) == delta) << round;
      received = Snapshot::fromDelta(delta, received).value();
      ASSERT_TRUE(received.toBytes() == now.toBytes()) << round;
      deltaSize(now, level);
      deltaSize(now, {});
      deltaSize(level, now);
      sent = now;
    }
    PhysicsWorld client = emptyWorld();
    const bool isExact =
        mode == Restore::Exact && capabilities().features.contains(Feature::ExactRestore);
    ASSERT_TRUE(client.restoreSnapshot(received, {isExact ? Restore::Exact : Restore::Portable}));
    EXPECT_EQ(client.stateHash(), game.stateHash());
  }
}

// The client runs ahead on input of its own, so it differs in every way by the next snapshot.
TEST_P(Deltas, AppliedIncrementallyLeaveTheSolverAsTheSnapshotHasIt) {
  const auto tap = std::make_shared<Tap>();
  PhysicsWorld server = playground();
  PhysicsWorld client = *PhysicsWorld::create(
      std::make_unique<ForwardingAdapter>(makeAdapter(), tap), server.options());
  const BodyId level = *server.addBody(fixed(terrain(), {0, -300}));
  for (std::uint64_t round = 0; round < 40; ++round) {
    play(server, 3);
    const Snapshot sent = throughBytes(*server.createSnapshot(Restore::Portable));
    ASSERT_TRUE(client.restoreSnapshot(sent, {Restore::Incremental}));
    ASSERT_EQ(client.stateHash(), server.stateHash());
    for (const BodyId id : server.bodies()) {
      const RigidBody body = server.body(id);
      if (!body.enabled()) continue;
      const BodyMotion held = tap->bodies->readBody(id).motion;
      ASSERT_THAT(held.pose.position, isNear(body.position())) << round;
      if (body.type() != BodyType::Dynamic) continue;
      ASSERT_EQ(held.sleeping, body.sleeping()) << round;
      ASSERT_THAT(held.linearVelocity, isNear(body.sleeping() ? Vec3{} : body.linearVelocity()))
          << round;
    }
    play(client, 5, round);
  }
  EXPECT_LT(std::ranges::count(tap->created, level), 10);
}

TEST_P(Deltas, OfFiveHundredCratesOnATerrainAreSmall) {
  for (const float unit : {1.0F, 0.3F}) {
    open({.units = {.metersPerLength = unit}});
    const Vec3 scale = Vec3{1, 1, 1} / unit;
    add(fixed(terrain()).with(&ColliderDesc::scale, scale));
    const Snapshot level = portable();
    std::vector<RigidBody> crates;
    for (int at = 0; at < 500; ++at) {
      const int row = at / 25;
      const Vec3 place =
          planar() ? Vec3{static_cast<float>(at) * 3.1F, 1}
                   : Vec3{static_cast<float>(at % 25) * 3.1F, 1, static_cast<float>(row) * 3.1F};
      crates.push_back(add(crate(place / unit).spinning(0.5F).with(&ColliderDesc::scale, scale)));
    }
    step(28);
    ASSERT_EQ(world->movedBodies().size(), 500U);
    EXPECT_LT(deltaSize(portable(), level), 40'000U);
    while (!world->movedBodies().empty() && world->time() < 20) step();
    EXPECT_LT(deltaSize(portable(), level), 25'000U);

    const Snapshot asleep = portable();
    for (std::size_t at = 0; at < 10; ++at) crates[at * 47].applyImpulse(Vec3{1, 4} / unit);
    step(3);
    ASSERT_EQ(world->movedBodies().size(), 10U);
    EXPECT_LT(deltaSize(portable(), asleep), 2000U);
    EXPECT_LT(deltaSize(asleep, asleep), 200U);
  }
}

TEST_P(Deltas, HoldOnlyTheEditedPartOfATerrainAndNoShapeThatTheBaseHas) {
  const Collider floor = colliderOf(add(fixed(terrain())));
  const Snapshot level = portable();
  add(fixed(terrain(), {0, -50}));
  EXPECT_LT(deltaSize(portable(), level), 500U);
  ColliderDesc desc = floor.desc();
  desc.shape = terrain(0.5F);
  ASSERT_TRUE(floor.update(desc));
  EXPECT_LT(deltaSize(portable(), level), 600U);
  EXPECT_LT(deltaSize(portable(), throughBytes(level)), 600U);
}

TEST_P(Deltas, LeaveTheReceiversOwnUserDataAlone) {
  std::array<Snapshot, 2> bases;
  RigidBody body;
  for (const std::uint64_t side : {0U, 1U}) {
    open();
    body = add(ball().with(&BodyDesc::userData, 70 + side));
    bases[side] = portable();
  }
  step(5);
  const Snapshot received = Snapshot::fromDelta(portable().toDelta(bases[1]), bases[0]).value();
  EXPECT_EQ(firstDifference(received, portable()), std::nullopt);
  ASSERT_TRUE(world->restoreSnapshot(received, {Restore::Portable}));
  EXPECT_EQ(body.userData(), 70U);
}

TEST_P(Deltas, AClientsRingTakesThemOnlyInOrder) {
  add(ball());
  const Snapshot level = portable();
  step();
  const Snapshot first = Snapshot::fromDelta(portable().toDelta({}), level).value();
  step();
  SnapshotRing received(2);
  EXPECT_TRUE(received.add(level) && received.add(portable()));
  EXPECT_FALSE(received.add(first) || received.add(portable()) || received.add({}));
  step();
  EXPECT_TRUE(received.add(portable()));
  EXPECT_EQ(received.oldestStep(), 2U);
}

TEST_P(Deltas, TheWrongBaseAndDamagedBytesAreRefused) {
  const auto failure = [](std::span<const std::byte> bytes, const Snapshot& base) {
    const Result<Snapshot> result = Snapshot::fromDelta(bytes, base);
    return result ? "accepted"
                  : std::string(toString(result.error().code)) + " " + result.error().message;
  };
  const RigidBody body = add(ball());
  step(2);
  const Snapshot base = *world->createSnapshot();
  const Snapshot withoutSolver = portable();
  body.applyForce({1e-3F, 0});
  const Snapshot nearly = *world->createSnapshot();
  step();
  const std::vector<std::byte> delta = world->createSnapshot()->toDelta(base);
  for (const Snapshot& wrong : {nearly, portable(), Snapshot{}})
    EXPECT_THAT(failure(delta, wrong), testing::ContainsRegex("^Incompatible .*at step 2"));
  if (capabilities().features.contains(Feature::ExactRestore)) {
    EXPECT_THAT(failure(delta, withoutSolver), testing::HasSubstr("solver part"));
    EXPECT_TRUE(
        refused(world->restoreSnapshot(withoutSolver), ErrorCode::Incompatible, {"Portable"}));
  }
  for (std::size_t at = 0; at < delta.size(); ++at) {
    std::vector<std::byte> damaged = delta;
    damaged[at] ^= std::byte{16};
    EXPECT_THAT(failure(damaged, base), testing::StartsWith("CorruptData"));
    EXPECT_THAT(failure(std::span(delta).first(at), base), testing::StartsWith("CorruptData"));
  }
  EXPECT_THAT(failure(base.toBytes(), base), testing::HasSubstr("a snapshot, not a delta"));
}

}  // namespace
}  // namespace keel::conformance
