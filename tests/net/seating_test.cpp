// Players who drop, leave, join late and come back, and spectators.
#include "net/match_fixture.hpp"

namespace keel::conformance {
namespace {

class SeatingTest : public MatchTest {
 protected:
  void expectAll(const std::string& present) {
    for (const auto& [address, peer] : peers) EXPECT_EQ(presentIn(*peer), present) << address;
    expectAgreement();
  }

  void connectWithShortTimeouts(int count) {
    for (int seat = 0; seat < count; ++seat)
      connect(static_cast<net::Address>(seat),
              {.self = seat, .players = seats(count, count), .timeout = 1});
  }
};

KEEL_SUITE_ON(Seating, SeatingTest);

// Each survivor hears the last of them at another time, so each has a different part of the input.
TEST_P(Seating, ThoseWhoRemainAgreeOnTheFrameThatOthersDroppedOn) {
  for (const int gap : {0, 4, 62}) {
    SCOPED_TRACE(gap);
    peers.clear();
    int now = 0;
    isCut = [&](net::Address from, net::Address to) {
      const int last = 60 + 3 * static_cast<int>(to) + (from == 3 ? gap : 0);
      return (from == 1 || from == 3) && now > last;
    };
    connectWithShortTimeouts(5);
    for (; now < 330; ++now) tick();
    peers.erase(1);
    peers.erase(3);
    EXPECT_GT(peers[0]->timeline->confirmedFrame(), 120U);
    expectAll("024");
  }
}

TEST_P(Seating, APeerThatGoesDeafTakesNobodyElseWithIt) {
  connectWithShortTimeouts(3);
  tick(60);
  isCut = [](net::Address /*from*/, net::Address to) { return to == 0; };
  tick(200);
  peers.erase(0);
  expectAll("12");
}

TEST_P(Seating, OfTwoWhoCannotHearEachOtherOneIsRemovedAndToldSo) {
  connectWithShortTimeouts(3);
  tick(60);
  isCut = [](net::Address from, net::Address to) { return from + to == 3; };
  tick(260);
  EXPECT_TRUE(failsWith(peers[2]->outcome, ErrorCode::InvalidState, "player 0 has removed"));
  peers.erase(2);
  expectAll("01");
}

TEST_P(Seating, APeerThatWasFrozenIsToldThatItWasDropped) {
  for (const int players : {2, 3}) {
    peers.clear();
    network = net::SimulatedNetwork({0.02});
    connectWithShortTimeouts(players);
    tick(60);
    std::unique_ptr<Peer> frozen = std::move(peers.extract(0).mapped());
    std::vector<std::pair<net::Address, std::vector<std::byte>>> queued;
    onPacket = [&queued](net::Address from, net::Address to, auto packet) {
      if (to == 0) queued.push_back({from, {packet.begin(), packet.end()}});
    };
    tick(100);
    onPacket = {};
    for (const auto& [from, packet] : queued) frozen->session->receive(from, packet);
    EXPECT_NE(frozen->session->status(), net::SessionStatus::Ended);
    EXPECT_FALSE(frozen->session->update(1.7));
    EXPECT_TRUE(frozen->open.empty());
    EXPECT_EQ(peers[1]->session->peer(0).parting, net::Parting::Silent);
    expectAll(players == 2 ? "1" : "12");
  }
}

TEST_P(Seating, ASpectatorIsNotShownInputThatDiesWithItsHost) {
  connectWithShortTimeouts(3);
  for (const net::Address host : {0U, 1U}) ASSERT_TRUE(peers[host]->session->addSpectator(9));
  isCut = [](net::Address from, net::Address to) { return from == 1 && to == 9; };
  connect(9, {.self = net::kSpectator, .players = seats(3, 2), .timeout = 1});
  tick(100);
  isCut = [](net::Address from, net::Address to) { return from == 0 && to != 9; };
  tick(30);
  peers.erase(0);
  tick(200);
  expectAll("12");
  EXPECT_TRUE(peers[9]->confirmedIn(0, 20) == peers[1]->confirmedIn(0, 20));
}

TEST_P(Seating, ARematchWaitsForThoseWhoAreStillInTheLastMatch) {
  connectPlayers(2, 2);
  tick(30);
  peers[0]->session->leave();
  tick(60);
  connect(0, {.self = 0, .players = seats(2, 2), .match = 2});
  tick(100);
  EXPECT_EQ(peers[0]->session->status(), net::SessionStatus::Connecting);
  connect(1, {.self = 1, .players = seats(2, 2), .match = 2});
  tick(100);
  expectAll("01");
}

TEST_P(Seating, ASpectatorKeepsUpWithEightOfTheLargestInputsFromFarAway) {
  using Noise = std::array<std::uint64_t, net::kMaxInputBytes / 8>;
  network.conditions.latency = 0.15;
  std::vector<PhysicsWorld> worlds;
  worlds.reserve(9);
  std::vector<net::Timeline<Noise>> timelines;
  std::vector<net::Session<Noise>> sessions;
  for (net::Address own = 0; own < 9; ++own) {
    timelines.push_back(*net::Timeline<Noise>::create(worlds.emplace_back(*tryCreate({})),
                                                      {.players = 8, .advance = [](const auto&) {}},
                                                      {.window = 16}));
    const auto send = [this, own](net::Address to, auto packet) { network.send(own, to, packet); };
    sessions.push_back(*net::Session<Noise>::create(
        timelines.back(), {.self = own < 8 ? static_cast<int>(own) : net::kSpectator,
                           .players = seats(8, 8),
                           .send = send}));
  }
  ASSERT_TRUE(sessions[0].addSpectator(8));
  std::uint64_t presses = 0;
  for (int done = 0; done < 400; ++done) {
    network.advance(kFrame, [&](net::Address from, net::Address to, auto packet) {
      sessions[to].receive(from, packet);
    });
    for (net::Session<Noise>& session : sessions)
      ASSERT_TRUE(session.update(kFrame, [&presses] { return Noise{++presses}; }));
  }
  EXPECT_GT(timelines[0].frame(), 340U);
  EXPECT_LT(timelines[0].frame() - timelines[8].frame(), 90U);
}

TEST_P(Seating, AShortOutageOnlyStalls) {
  connectPlayers(3, 3);
  tick(60);
  isCut = [](net::Address from, net::Address to) { return from == 2 || to == 2; };
  tick(180);
  EXPECT_NEAR(peers[0]->session->peer(2).silence, 2.9, 0.15);
  EXPECT_LT(peers[0]->timeline->frame(), 60U);
  isCut = {};
  tick(100);
  expectAll("012");
}

TEST_P(Seating, OneWhoLeavesOrIsRemovedIsGoneAtOnce) {
  connectPlayers(4, 4);
  tick(80);
  peers[0]->session->leave();
  tick(50);
  EXPECT_EQ(peers[0]->session->status(), net::SessionStatus::Ended);
  EXPECT_TRUE(peers[0]->outcome);
  EXPECT_TRUE(peers[0]->open.empty());
  const std::uint64_t end = peers[0]->timeline->confirmedFrame();
  EXPECT_TRUE(peers[0]->confirmed == peers[1]->confirmedIn(0, end));
  peers.erase(0);

  EXPECT_TRUE(peers[3]->session->remove(1));
  tick(60);
  EXPECT_TRUE(failsWith(peers[1]->outcome, ErrorCode::InvalidState, "removed"));
  peers.erase(1);
  expectAll("23");
}

TEST_P(Seating, TwoJoinLateTogetherAndNobodyWaitsForThem) {
  connectPlayers(4, 2);
  tick(200);
  const std::uint64_t before = peers[0]->timeline->frame();
  for (const int seat : {2, 3}) {
    const auto address = static_cast<net::Address>(seat);
    for (const net::Address old : {0U, 1U})
      ASSERT_TRUE(peers[old]->session->addPlayer(seat, address));
    connect(address, {.self = seat, .players = seats(4, 4)});
  }
  tick(300);
  EXPECT_EQ(peers[3]->session->status(), net::SessionStatus::Playing);
  EXPECT_GT(peers[0]->timeline->frame(), before + 285);
  expectAll("0123");
}

// It may be admitted, and then dropped, before it has heard of either.
TEST_P(Seating, ANewcomerWhoIsCutOffAtAnyMomentEitherPlaysOrIsToldWhyNot) {
  for (int cutAt = 30; cutAt < 70; cutAt += 4) {
    SCOPED_TRACE(cutAt);
    peers.clear();
    int now = 0;
    isCut = [&](net::Address from, net::Address to) {
      return from + to != 1 && now >= cutAt && now < cutAt + 80;
    };
    for (const int seat : {0, 1, 2}) {
      Peer& peer = connect(static_cast<net::Address>(seat),
                           {.self = seat, .players = seats(3, seat == 2 ? 3 : 2), .timeout = 1});
      ASSERT_TRUE(seat == 2 || peer.session->addPlayer(2, 2));
    }
    for (; now < 300; ++now) tick();
    const std::uint64_t before = peers[2]->timeline->confirmedFrame();
    tick(30);
    const bool goesOn = peers[2]->timeline->confirmedFrame() > before;
    EXPECT_EQ(goesOn, static_cast<bool>(peers[2]->outcome));
    EXPECT_TRUE(peers[0]->outcome && peers[1]->outcome);
  }
}

TEST_P(Seating, APlayerWhoCrashedComesBackToItsSeat) {
  connectWithShortTimeouts(3);
  tick(80);
  connect(1, {.self = 1, .players = seats(3, 3)});
  tick(100);
  EXPECT_EQ(presentIn(*peers[0]), "02");
  tick(220);
  expectAll("012");
}

TEST_P(Seating, ANewcomerWithAnotherLevelIsRefusedAndTheMatchGoesOn) {
  connectPlayers(2, 1);
  tick(30);
  ASSERT_TRUE(peers[0]->session->addPlayer(1, 1));
  std::unique_ptr<Peer> other = newPeer();
  other->world.addBody({});
  connect(1, {.self = 1, .players = seats(2, 2)}, std::move(other));
  tick(60);
  EXPECT_TRUE(failsWith(peers[1]->outcome, ErrorCode::Incompatible, "another level"));
  peers.erase(1);
  expectAll("0");
}

TEST_P(Seating, SpectatorsSeeOnlyWhatIsFinalAndOutlastTheirHost) {
  connectPlayers(3, 3);
  for (const net::Address address : {10U, 11U}) {
    for (const net::Address host : {0U, 1U, 2U})
      ASSERT_TRUE(peers[host]->session->addSpectator(address));
    connect(address, {.self = net::kSpectator, .players = seats(3, address == 10 ? 1 : 3)});
    tick(150);
  }
  EXPECT_EQ(peers[10]->session->status(), net::SessionStatus::Watching);
  expectAll("012");
  for (const net::Address leaver : {0U, 1U}) {
    peers[leaver]->session->leave();
    tick(100);
    peers.erase(leaver);
  }
  EXPECT_EQ(peers[10]->session->status(), net::SessionStatus::Ended);
  EXPECT_TRUE(peers[10]->outcome);
  peers.erase(10);
  expectAll("2");
  EXPECT_EQ(peers[11]->cancelled + peers[11]->session->statistics().rollbacks, 0U);
}

TEST_P(Seating, ALargeStateGetsThroughALossyNetwork) {
  std::array<std::vector<std::uint32_t>, 2> ballast;
  for (const int seat : {0, 1}) {
    std::unique_ptr<Peer> peer = newPeer();
    std::vector<std::uint32_t>& own = ballast[static_cast<std::size_t>(seat)];
    peer->start({.advance =
                     [&own](const auto& frame) {
                       own.resize(100'000, static_cast<std::uint32_t>(frame.number() + 7));
                     },
                 .state = [&own](net::Archive& archive) { archive("ballast", own); }});
    connect(static_cast<net::Address>(seat), {.self = seat, .players = seats(2, seat + 1)},
            std::move(peer));
    ASSERT_TRUE(peers[0]->session->addPlayer(1, 1));
    tick(seat == 0 ? 10 : 300);
  }
  EXPECT_EQ(peers[1]->session->status(), net::SessionStatus::Playing);
  EXPECT_TRUE(ballast[0] == ballast[1]);
}

TEST_P(Seating, ASpectatorThatDiffersStopsOnlyItself) {
  connectPlayers(2, 2);
  ASSERT_TRUE(peers[0]->session->addSpectator(9));
  connect(9, {.self = net::kSpectator, .players = seats(2, 1)});
  tick(100);
  peers[9]->rules.fighters[7].hits = 3;
  tick(120);
  EXPECT_TRUE(failsWith(peers[9]->outcome, ErrorCode::InvalidState, "differ at frame"));
  peers.erase(9);
  expectAll("01");
}

}  // namespace
}  // namespace keel::conformance
