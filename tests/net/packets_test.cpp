// Packets are untrusted: whatever is wrong with one, the match goes on as if it had not come.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>
#include <random>

#include "net/match_fixture.hpp"

namespace keel::conformance {
namespace {

using Datagram = std::vector<std::byte>;

class PacketTest : public MatchTest {
 protected:
  static Datagram resealed(Datagram packet) {
    const auto seal = static_cast<std::uint32_t>(XXH3_64bits(packet.data(), packet.size() - 4));
    std::memcpy(&packet[packet.size() - 4], &seal, sizeof seal);
    return packet;
  }

  /// Plays until peer 0 has had an update with input in it.
  Datagram playAndEavesdrop() {
    Datagram last;
    onPacket = [&last](net::Address /*from*/, net::Address to, std::span<const std::byte> packet) {
      if (to == 0) last.assign(packet.begin(), packet.end());
    };
    tick(60);
    onPacket = {};
    return last;
  }

  Result<> feed(const Datagram& packet) { return peers[0]->session->receive(1, packet); }
};

KEEL_SUITE_ON(Packets, PacketTest);

TEST_P(Packets, EachKindOfBadOneIsRefusedWithItsCause) {
  connectPlayers(2, 2);
  const Datagram sound = playAndEavesdrop();
  const auto with = [&sound](std::size_t at, int value) {
    Datagram packet = sound;
    packet.at(at) ^= static_cast<std::byte>(value);
    return resealed(packet);
  };
  EXPECT_TRUE(feed(sound));
  EXPECT_TRUE(
      failsWith(peers[0]->session->receive(7, sound), ErrorCode::InvalidArgument, "from is 7"));
  EXPECT_TRUE(
      failsWith(feed(Datagram(net::kMaxPacketBytes + 1)), ErrorCode::LimitExceeded, "1201"));
  EXPECT_TRUE(failsWith(feed({}), ErrorCode::CorruptData, "damaged"));
  EXPECT_TRUE(failsWith(feed(with(2, 3)), ErrorCode::Incompatible, "protocol 2"));
  EXPECT_TRUE(failsWith(feed(with(3, 8)), ErrorCode::CorruptData, "malformed"));
  EXPECT_TRUE(failsWith(feed(with(5, 1)), ErrorCode::InvalidState, "present connection"));
  EXPECT_TRUE(failsWith(feed(with(20, 1)), ErrorCode::CorruptData, "cannot be so"));
  EXPECT_EQ(peers[0]->session->statistics().packetsRefused, 7U);
  tick(60);
  expectAgreement();
}

// The first row of a run has every input whole: its tag, then `run`, `strafe`, `jump` and `fire`.
TEST_P(Packets, InputThatNoPadCouldMakeIsRefused) {
  connectPlayers(2, 2);
  Datagram packet = playAndEavesdrop();
  packet.resize(55 + 4 * std::to_integer<std::size_t>(packet.at(54)) + 8 + 1 + 1 + 7 + 4);
  const std::size_t input = packet.size() - 11;
  packet[input - 6] = std::byte{1};  // the run's count of rows
  ASSERT_TRUE(feed(resealed(packet)));
  Datagram bad = packet;
  bad[input + 5] = std::byte{2};
  EXPECT_TRUE(failsWith(feed(resealed(bad)), ErrorCode::CorruptData, "malformed"));
  bad = packet;
  std::memcpy(&bad[input], &kNan, sizeof kNan);
  EXPECT_TRUE(failsWith(feed(resealed(bad)), ErrorCode::CorruptData, "malformed"));
}

TEST_P(Packets, AMatchAmongDamagedOnesIsTheSameMatch) {
  std::array<Datagram, 2> replays;
  for (const bool harassed : {false, true}) {
    peers.clear();
    network = net::SimulatedNetwork(kPoorNetwork, 5);
    std::mt19937 random(1);
    onPacket = [&](net::Address from, net::Address to, std::span<const std::byte> sound) {
      Datagram packet(sound.begin(), sound.end());
      packet[random() % packet.size()] ^= static_cast<std::byte>(1 + random() % 255);
      for (int cut = 0; harassed && cut < 2; ++cut) {
        EXPECT_FALSE(peers[to]->session->receive(from, packet));
        packet.resize(random() % sound.size());
      }
    };
    connectPlayers(2, 2);
    tick(150);
    replays[harassed ? 1 : 0] = peers[0]->replay;
  }
  EXPECT_GT(replays[0].size(), 1000U);
  EXPECT_TRUE(replays[0] == replays[1]);
}

TEST_P(Packets, AFloodIsCutOffAtTheStatedRate) {
  connectPlayers(2, 2);
  const Datagram sound = playAndEavesdrop();
  int taken = 0;
  while (taken < 10'000 && feed(sound)) ++taken;
  EXPECT_EQ(taken, net::kMaxPacketsPerSecond / 2);
  EXPECT_TRUE(failsWith(feed(sound), ErrorCode::LimitExceeded, "2000 a second"));
  peers[0]->session->update(kFrame);
  tick(60);
  expectAgreement();
}

TEST_P(Packets, AStateLargerThanTheLimitIsNotTaken) {
  connectPlayers(2, 1);
  tick(100);
  ASSERT_TRUE(peers[0]->session->addPlayer(1, 1));
  Peer& late = connect(1, {.self = 1, .players = seats(2, 2), .maxStateBytes = 100});
  for (int done = 0; done < 60 && late.outcome; ++done) {
    network.advance(kFrame, [&](net::Address from, net::Address to, auto packet) {
      peers[to]->session->receive(from, packet);
    });
    peers[0]->session->update(kFrame);
    late.outcome = late.session->update(kFrame);
  }
  EXPECT_TRUE(failsWith(late.outcome, ErrorCode::LimitExceeded, "maxStateBytes"));
}

}  // namespace
}  // namespace keel::conformance
