// The allocator hook, making room ahead, and giving memory back.
#include "conformance/fixture.hpp"
#include "support/allocation_counter.hpp"
#include "support/counting_allocator.hpp"

namespace keel::conformance {
namespace {

// It is the process's allocator while it lives.
struct ScopedAllocator final : CountingAllocator {
  ScopedAllocator() { setAllocator(this); }
  ~ScopedAllocator() { setAllocator(nullptr); }
};

class MemoryTest : public WorldTest {
 protected:
  // Each is unlike the others, and has a place of its own just above the ground.
  static std::vector<BodyDesc> oddCrates(int count) {
    std::vector<BodyDesc> crates;
    for (int index = 0; index < count; ++index) {
      const float share = static_cast<float>(index) / static_cast<float>(count);
      crates.push_back(dynamic(box(0.3F + 0.1F * share, 0.5F), {static_cast<float>(index), 0.55F})
                           .with(&BodyDesc::name, "a crate with a long name")
                           .with(&BodyDesc::mass, 1 + share));
    }
    return crates;
  }

  std::vector<BodyId> addRow(int count) {
    std::vector<BodyDesc> row;
    row.reserve(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index)
      row.push_back(ball({1.5F * static_cast<float>(index), 50}));
    return *world->addBodies(row);
  }
};

KEEL_SUITE_ON(Memory, MemoryTest);

TEST_P(Memory, TheAllocatorGetsWhatAWorldHoldsAndHasItAllBack) {
  const std::vector<BodyDesc> crates = oddCrates(300);
  const auto play = [&] {
    open();
    add(ground(400));
    for (const BodyDesc& desc : crates) world->addBody(desc);
    SnapshotRing ring(4);
    for (int done = 0; done < 10; ++done) ASSERT_TRUE(world->step(kDt) && ring.capture(*world));
  };
  const std::size_t unhooked = allocationsIn(play);
  world.reset();

  const MemoryUse before = memoryInUse();
  ScopedAllocator allocator;
  EXPECT_LT(allocationsIn(play), unhooked / 20) << "all but a world's few fixed parts";
  const MemoryUse during = world->statistics().memory;
  EXPECT_GT(during.keel - before.keel, 300 * sizeof(BodyDesc));
  EXPECT_EQ(allocator.held, during.keel + during.solvers - before.keel - before.solvers);

  setAllocator(nullptr);
  world.reset();
  EXPECT_EQ(allocator.held, 0U) << "each block goes back to where it came from";
  EXPECT_EQ(memoryInUse().keel, before.keel);
  open();
}

TEST_P(Memory, SpawningAndSteppingWithinAReserveAllocatesNothing) {
  for (const int count : {20, 600}) {
    open();
    const std::vector<BodyDesc> crates = oddCrates(count);
    std::vector<BodyId> ids;
    ids.reserve(crates.size());
    add(ground(700));
    ASSERT_TRUE(world->reserve({.bodies = crates.size() + 1, .joints = crates.size() / 10}));
    const auto fillAndEmpty = [&] {
      for (const BodyDesc& desc : crates) {
        ids.push_back(*world->addBody(desc));
        if (ids.size() % 10 == 0) world->addJoint({.bodyA = ids.back(), .bodyB = ids.end()[-2]});
        if (ids.size() % 20 == 0) world->step(kDt);
      }
      for (int done = 0; done < 45; ++done) world->step(kDt);
      for (; !ids.empty(); ids.pop_back()) world->removeBody(ids.back());
      world->step(kDt);
    };
    for (int round = 0; round < 2; ++round) EXPECT_EQ(allocationsIn(fillAndEmpty), 0U) << count;
  }
}

TEST_P(Memory, ASnapshotOutlivesTheReserveThatItsObjectsCameFrom) {
  const std::size_t before = memoryInUse().keel;
  ASSERT_TRUE(world->reserve({.bodies = 5000}));
  const BodyId body = add(oddCrates(1)[0]);
  Snapshot saved = *world->createSnapshot();
  open();
  EXPECT_LT(memoryInUse().keel, before + 300'000) << "one slab stays";
  ASSERT_TRUE(world->restoreSnapshot(saved, {Restore::Portable}));
  EXPECT_EQ(world->body(body).name(), "a crate with a long name");
  saved = {};
  open();
  EXPECT_EQ(memoryInUse().keel, before);
}

TEST_P(Memory, AReserveThatCannotBeHeldIsRefused) {
  EXPECT_TRUE(refused(world->reserve({.bodies = SIZE_MAX}), ErrorCode::LimitExceeded, {"bodies"}));
  EXPECT_TRUE(refused(world->reserve({.contacts = SIZE_MAX}), ErrorCode::LimitExceeded));
  EXPECT_TRUE(invalid(world->reserve({.bodies = 5, .staticBodies = 6}), {"staticBodies"}));
}

TEST_P(Memory, AnUnloadCanBeGivenBackAndLeavesASmallSave) {
  add(ground());
  add(crate({0, 0.5F}));
  step();
  const std::size_t small = memoryInUse().keel;
  const std::size_t smallSave = world->createSnapshot()->toBytes().size();
  const std::vector<BodyId> row = addRow(5000);
  step();
  const std::size_t large = memoryInUse().keel;
  world->removeBodies(row);
  step();
  EXPECT_LT(world->createSnapshot()->toBytes().size(), smallSave + row.size())
      << "under a byte for each body that has gone";
  ASSERT_TRUE(world->shrinkToFit());
  EXPECT_LT(memoryInUse().keel, small + (large - small) / 20);
}

TEST_P(Memory, NeitherCallChangesTheFutureAndNorDoesTheOrderOfFreeSlotsInASave) {
  const auto play = [this](bool meddle) {
    open();
    const Material ice = *world->addMaterial({.friction = 0.1F});
    add(ground().with(&ColliderDesc::material, ice));
    add(zone({0, 1}, 2));
    addField({.law = UniformField{{1, 0}}, .volume = FieldVolume{round(2)}});
    std::vector<std::uint64_t> hashes;
    for (int round = 0; round < 6; ++round) {
      const std::vector<BodyId> row = addRow(150);
      const std::size_t stride = std::array<std::size_t, 3>{1, 149, 7}[hashes.size() % 3];
      for (std::size_t index = 0; index < row.size(); ++index)
        world->removeBody(row[index * stride % row.size()]);
      if (meddle) {
        EXPECT_TRUE(round % 3 == 1 ? world->reserve({.bodies = 500}) : world->shrinkToFit());
      }
      add(crate({0.3F * static_cast<float>(round), 2}));
      step(25);
      hashes.push_back(world->stateHash());
      PhysicsWorld copy = *tryCreate({});
      const Snapshot stored = *Snapshot::fromBytes(world->createSnapshot()->toBytes());
      EXPECT_TRUE(copy.restoreSnapshot(stored, {Restore::Portable}));
      EXPECT_EQ(copy.stateHash(), hashes.back());
    }
    EXPECT_TRUE(!world->removeMaterial(ice) && reported(ErrorCode::InvalidState, {"used by 1"}));
    return hashes;
  };
  const std::vector<std::uint64_t> plain = play(false);
  EXPECT_EQ(play(true), plain);
}

}  // namespace
}  // namespace keel::conformance
