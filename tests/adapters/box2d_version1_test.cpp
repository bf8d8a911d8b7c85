// The Box2D 2.4 adapter reads the first version of its state, which a stored snapshot holds.
#include <box2d/box2d.h>

#include <cstring>

#include "conformance/fixture.hpp"
#include "keel/box2d.hpp"
#include "keel/box2d_native.hpp"
#include "keel/io/state_files.hpp"
#include "support/forwarding_adapter.hpp"

namespace keel::conformance {
namespace {

/// Keeps the bytes that it is asked to restore.
class StateKeeper final : public ForwardingAdapter, SolverStateAccess {
 public:
  explicit StateKeeper(std::vector<std::byte>& kept)
      : ForwardingAdapter(makeBox2dAdapter(), std::make_shared<Tap>()), kept_(kept) {}

  SolverStateAccess* stateAccess() override { return this; }

 private:
  void saveState(std::vector<std::byte>& bytes) override { solver().saveState(bytes); }
  Result<> checkState(std::span<const std::byte> bytes) override {
    return solver().checkState(bytes);
  }
  void restoreState(std::span<const std::byte> bytes) override {
    kept_.assign(bytes.begin(), bytes.end());
    solver().restoreState(bytes);
  }

  SolverStateAccess& solver() { return *ForwardingAdapter::stateAccess(); }

  std::vector<std::byte>& kept_;
};

class Box2dVersion1 : public testing::Test {
 protected:
  void SetUp() override {
    const Snapshot stored = *io::readSnapshot(KEEL_FORMAT_FILES "/v1_2d.snapshot");
    auto keeper = std::make_unique<StateKeeper>(old);
    adapter = keeper.get();
    if (stored.adapterVersion() != adapter->version()) GTEST_SKIP() << "Needs Box2D 2.4.1";
    WorldOptions options = stored.options();
    options.onDiagnostic = [](const Diagnostic&) {};
    game.emplace(*PhysicsWorld::create(std::move(keeper), options));
    ASSERT_TRUE(game->restoreSnapshot(stored, {Restore::Exact}));
    ASSERT_EQ(wordAt(0), 1U);
  }

  std::uint32_t wordAt(std::size_t index) const {
    std::uint32_t word = 0;
    std::memcpy(&word, &old.at(4 * index), sizeof word);
    return word;
  }

  std::vector<std::byte> old;
  SolverAdapter* adapter{};
  std::optional<PhysicsWorld> game;
};

TEST_F(Box2dVersion1, ItKeepsMotionSleepContactsAndWarmStarts) {
  for (const BodyId id : game->bodies()) {
    const RigidBody body = game->body(id);
    if (box2d_native::body(*game, id) == nullptr || body.type() != BodyType::Dynamic) continue;
    const BodyMotion held = adapter->bodyAccess().readBody(id).motion;
    EXPECT_THAT(held.pose.position, isNear(body.position()));
    EXPECT_THAT(held.linearVelocity, isNear(body.linearVelocity()));
    EXPECT_EQ(held.sleeping, body.sleeping());
  }

  constexpr std::size_t kContactCountWord = 8;
  std::uint32_t contacts = 0;
  int warm = 0;
  for (const b2Contact* contact = box2d_native::world(*game)->GetContactList(); contact != nullptr;
       contact = contact->GetNext()) {
    ++contacts;
    if (contact->IsTouching() && contact->GetManifold()->points[0].normalImpulse > 0) ++warm;
  }
  EXPECT_EQ(contacts, wordAt(kContactCountWord));
  EXPECT_GT(warm, 0);
}

TEST_F(Box2dVersion1, DamagedBytesAreRefusedOrGiveASoundState) {
  SolverStateAccess& state = *adapter->stateAccess();
  const std::vector<std::byte> sound = old;
  int refused = 0;
  std::vector<std::byte> saved;
  for (std::size_t at = 4; at < sound.size(); at += 13) {
    ASSERT_FALSE(state.checkState(std::span(sound).first(at))) << at;
    std::vector<std::byte> damaged = sound;
    damaged[at] ^= std::byte{1} << at % 8;
    if (!state.checkState(damaged)) {
      ++refused;
      continue;
    }
    state.restoreState(damaged);
    state.saveState(saved);
    ASSERT_TRUE(state.checkState(saved)) << at;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace keel::conformance
