// The replay of a match: its size, seeking in it, and bytes that are cut, damaged or foreign.
#include <random>

#include "net/match_fixture.hpp"

namespace keel::conformance {
namespace {

class MatchPlayerTest : public MatchTest {
 protected:
  static std::unique_ptr<Peer> viewer() {
    std::unique_ptr<Peer> peer = newPeer();
    peer->start(peer->rules.game(2));
    return peer;
  }

  /// Returns a replay, and fills `hashes` with that of each frame.
  std::vector<std::byte> record(std::uint64_t frames) {
    const std::unique_ptr<Peer> peer = viewer();
    hashes = {*peer->timeline->hash(0)};
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
      EXPECT_TRUE(
          peer->timeline->advance(std::array{scenes::padOf(0, frame), scenes::padOf(1, frame)}));
      hashes.push_back(*peer->timeline->hash(frame + 1));
    }
    EXPECT_TRUE(peer->timeline->confirm(frames));
    return peer->replay;
  }

  std::vector<std::uint64_t> hashes;
};

KEEL_SUITE_ON(MatchPlayers, MatchPlayerTest);

TEST_P(MatchPlayers, AMinuteOfFourOfTheLargestAndWildestInputsIsUnderAMegabyte) {
  using Noise = std::array<std::uint32_t, net::kMaxInputBytes / 4>;
  std::size_t bytes = 0;
  auto timeline = net::Timeline<Noise>::create(
                      *world, {.players = 4, .advance = [](const auto&) {}},
                      {.window = 0, .record = [&bytes](auto more) { bytes += more.size(); }})
                      .value();
  std::mt19937 random(1);
  std::array<Noise, 4> inputs{};
  for (int frame = 0; frame < 3600; ++frame) {
    for (Noise& input : inputs) input.fill(static_cast<std::uint32_t>(random()));
    ASSERT_TRUE(timeline.advance(inputs));
  }
  EXPECT_THAT(bytes, testing::AllOf(testing::Gt(3600U * 256), testing::Lt(1'000'000U)));
}

TEST_P(MatchPlayers, SeekAnywhereInSilence) {
  const std::vector<std::byte> bytes = record(300);
  const std::unique_ptr<Peer> peer = viewer();
  net::MatchPlayer player = net::MatchPlayer::open(*peer->timeline, bytes).value();
  EXPECT_EQ(player.endFrame(), 300U);
  for (const std::uint64_t frame : {250U, 130U, 0U, 300U, 119U, 120U, 241U}) {
    ASSERT_TRUE(player.seek(frame));
    EXPECT_EQ(peer->timeline->frame(), frame);
    EXPECT_EQ(peer->timeline->hash(frame), hashes[frame]);
  }
  EXPECT_EQ(peer->lastId, 0U);
  while (!player.atEnd()) ASSERT_TRUE(player.step());
  EXPECT_FALSE(peer->confirmed.empty());
  EXPECT_EQ(player.divergence(), std::nullopt);
  EXPECT_TRUE(failsWith(player.step(), ErrorCode::InvalidState, "at its end"));
  EXPECT_TRUE(failsWith(player.seek(301), ErrorCode::InvalidArgument, "from 0 to 300"));
}

TEST_P(MatchPlayers, NameTheFrameOnWhichAnotherBuildDiverges) {
  const std::vector<std::byte> bytes = record(50);
  const std::unique_ptr<Peer> peer = newPeer();
  net::Game<Pad> game = peer->rules.game(2);
  game.advance = [&peer](const auto& frame) {
    peer->rules.advance(frame);
    if (frame.number() == 31) ++peer->rules.fighters[0].hits;
  };
  peer->start(game);
  net::MatchPlayer player = net::MatchPlayer::open(*peer->timeline, bytes).value();
  ASSERT_TRUE(player.seek(50));
  EXPECT_EQ(player.divergence(), 31U);
}

TEST_P(MatchPlayers, ACutReplayOpensAndADamagedOrForeignOneDoesNot) {
  const std::vector<std::byte> bytes = record(40);
  const std::unique_ptr<Peer> peer = viewer();
  const auto tryOpen = [&peer](std::span<const std::byte> some) {
    return net::MatchPlayer::open(*peer->timeline, some);
  };
  std::uint64_t frames = 0;
  for (std::size_t size = 30; size <= bytes.size(); ++size) {
    std::vector<std::byte> cut(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size));
    const std::uint64_t end = tryOpen(cut)->endFrame();
    EXPECT_LE(end - std::exchange(frames, end), 1U);
    cut.resize(size + 64);
    EXPECT_LE(tryOpen(cut)->endFrame() - end, 1U);
  }
  EXPECT_EQ(frames, 40U);
  for (std::size_t at = 12; at + 40 < bytes.size(); ++at) {
    std::vector<std::byte> damaged = bytes;
    damaged[at] ^= std::byte{1};
    EXPECT_TRUE(failsWith(tryOpen(damaged), ErrorCode::CorruptData, "damaged")) << at;
  }
  EXPECT_TRUE(failsWith(tryOpen(world->createSnapshot()->toBytes()), ErrorCode::CorruptData,
                        "not the replay"));

  const std::unique_ptr<Peer> other = newPeer();
  other->world.addBody({});
  other->start(other->rules.game(2));
  EXPECT_TRUE(failsWith(net::MatchPlayer::open(*other->timeline, bytes), ErrorCode::Incompatible,
                        "another level"));
  other->start(other->rules.game(3));
  EXPECT_TRUE(failsWith(net::MatchPlayer::open(*other->timeline, bytes), ErrorCode::Incompatible,
                        "2 players"));
}

}  // namespace
}  // namespace keel::conformance
