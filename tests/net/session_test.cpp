// Sessions on a poor network: staying in step, starting, pacing and desyncs.
#include <cstdlib>
#include <iostream>

#include "net/match_fixture.hpp"
#include "support/allocation_counter.hpp"

namespace keel::conformance {
namespace {

KEEL_SUITE_ON(Sessions, MatchTest);

// `./dev netplay` runs it for ten minutes of play.
TEST_P(Sessions, FourPeersStayInStepAndHearOfEveryEventOnce) {
  const char* asked = std::getenv("KEEL_NET_FRAMES");
  const std::uint64_t frames = asked != nullptr ? std::stoull(asked) : 600;
  connectPlayers(4, 4);
  std::uint64_t ticks = 0;
  for (; peers[0]->timeline->confirmedFrame() < frames && ticks < 2 * frames; ++ticks) tick();
  expectAgreement();
  EXPECT_LT(ticks, frames + frames / 50 + 50);

  const Peer& peer = *peers[0];
  const net::SessionStatistics& counts = peer.session->statistics();
  EXPECT_GT(counts.rollbacks, frames / 20);
  EXPECT_GT(peer.cancelled, 0U);
  EXPECT_LT(peer.cancelled, peer.confirmed.size() / 3);
  EXPECT_NEAR(peer.session->peer(1).roundTrip, 0.15, 0.025);  // as much as the jitter
  EXPECT_LT(peer.replay.size() * 3600 / frames, 100'000U);
  if (asked == nullptr) return;
  std::cout << ticks << " ticks, " << counts.rollbacks << " rollbacks of "
            << counts.resimulatedFrames << " frames, " << counts.stalls << " stalls, "
            << peer.confirmed.size() << " confirmed, " << peer.cancelled << " cancelled, "
            << counts.bytesSent << " bytes sent, " << peer.replay.size() << " recorded\n";
}

TEST_P(Sessions, StayInStepWithAnyPlayersWindowDelayAndNetwork) {
  struct Case {
    int players, window, delay;
    net::NetworkConditions conditions;
  };
  for (const Case& each :
       {Case{2, 0, 0, {0.005}}, Case{2, 0, 8, kPoorNetwork}, Case{2, 20, 0, {0.2, 0.1, 0.3, 0.2}},
        Case{3, 2, 16, {}}, Case{8, 8, 3, kPoorNetwork}}) {
    SCOPED_TRACE(std::to_string(each.players) + " players, window " + std::to_string(each.window));
    peers.clear();
    network = net::SimulatedNetwork(each.conditions);
    timing.window = each.window;
    connectPlayers(each.players, each.players);
    for (int done = 0; done < 200; ++done) {
      const int delay = done < 100 ? each.delay : done / 10 % 2 * each.delay;
      ASSERT_TRUE(peers[1]->session->setInputDelay(delay));
      ASSERT_TRUE(peers[0]->session->setInputDelay(each.delay));
      tick();
      const net::AnyTimeline& timeline = *peers[0]->timeline;
      ASSERT_LE(timeline.frame() - timeline.confirmedFrame(),
                static_cast<std::uint64_t>(each.window));
    }
    EXPECT_GT(peers[0]->timeline->confirmedFrame(), 50U);
    expectAgreement();
  }
}

TEST_P(Sessions, InputActsAfterItsDelay) {
  for (const int delay : {0, 2, 5}) {
    std::vector<float> seen;
    const std::unique_ptr<Peer> alone = newPeer();
    alone->start({.players = 1,
                  .advance = [&seen](const auto& frame) { seen.push_back(frame.input(0).run); }});
    auto session =
        net::Session<Pad>::create(*alone->timeline,
                                  {.players = {0}, .send = [](auto, auto) {}, .inputDelay = delay})
            .value();
    float pressed = 0;
    for (int frame = 0; frame < 8; ++frame)
      ASSERT_TRUE(session.update(kFrame, [&pressed] { return Pad{++pressed}; }));
    for (int frame = 0; frame < 8; ++frame)
      EXPECT_EQ(seen.at(static_cast<std::size_t>(frame)),
                static_cast<float>(std::max(frame + 1 - delay, 0)));
  }
}

TEST_P(Sessions, APeerWhoseClockIsFastSlowsToTheOthers) {
  network.conditions = {0.05};
  connectPlayers(2, 2);
  peers[0]->clockRate = 1.03;
  tick(900);
  EXPECT_NEAR(static_cast<double>(peers[0]->timeline->frame()),
              static_cast<double>(peers[1]->timeline->frame()), 2);
  EXPECT_EQ(peers[0]->session->statistics().stalls, 0U);
  EXPECT_GT(peers[1]->timeline->frame(), 870U);
}

TEST_P(Sessions, PeersThatDifferAtTheStartAreBothToldHow) {
  const auto expectRefusal = [&](std::unique_ptr<Peer> other, const char* words,
                                 double frameSeconds = kFrame) {
    peers.clear();
    connect(0, {.self = 0, .players = seats(2, 2)});
    connect(1, {.self = 1, .players = seats(2, 2), .frameSeconds = frameSeconds}, std::move(other));
    tick(60);
    for (const auto& [address, peer] : peers) {
      EXPECT_TRUE(failsWith(peer->outcome, ErrorCode::Incompatible, words));
      EXPECT_EQ(peer->timeline->frame(), 0U);
    }
  };
  std::unique_ptr<Peer> other = newPeer();
  other->world.body(other->world.bodies().back()).teleport({0, 15.7F});
  expectRefusal(std::move(other), "another level");

  other = newPeer();
  net::Game<Pad> game = other->rules.game(2);
  game.build = "1.0.1";
  other->start(game);
  expectRefusal(std::move(other), "Game::build");

  other = newPeer();
  other->rules.fighters[0].hits = 1;
  expectRefusal(std::move(other), "Game::state");
  expectRefusal(newPeer({.subSteps = 2}), "subSteps");
  expectRefusal(newPeer(), "frameSeconds", 0.02);
}

TEST_P(Sessions, NobodyStartsWithoutAPlayerAndTheErrorNamesIt) {
  for (const int seat : {0, 2})
    connect(static_cast<net::Address>(seat),
            {.self = seat, .players = seats(3, 3), .connectTimeout = 1});
  tick(50);
  EXPECT_EQ(peers[0]->session->status(), net::SessionStatus::Connecting);
  tick(20);
  EXPECT_TRUE(failsWith(peers[0]->outcome, ErrorCode::InvalidState, "nothing came from player 1"));
}

TEST_P(Sessions, ADesyncIsNamedByFrameObjectAndField) {
  for (const bool inWorld : {true, false}) {
    peers.clear();
    connectPlayers(3, 3);
    std::unique_ptr<Peer> made = newPeer();
    Peer& odd = *made;
    net::Game<Pad> game = odd.rules.game(3);
    game.advance = [&odd, inWorld](const net::Frame<Pad>& frame) {
      odd.rules.advance(frame);
      if (frame.number() != 40) return;
      if (inWorld) odd.world.body(odd.world.vehicles()[0]).setGravityScale(0.5F);
      if (!inWorld) odd.rules.fighters[2].hits = -7;
    };
    odd.start(game);
    connect(1, {.self = 1, .players = seats(3, 3)}, std::move(made));
    tick(240);
    for (const auto& [address, peer] : peers) {
      EXPECT_TRUE(failsWith(peer->outcome, ErrorCode::InvalidState, "differ at frame 41"))
          << address;
      const net::Desync desync = peer->session->desync().value();
      EXPECT_EQ(desync.player == 1, address != 1);
      const Difference difference = desync.difference.value();
      EXPECT_EQ(difference.stepCount, 41U);
      EXPECT_THAT(difference.object, testing::HasSubstr(inWorld ? "body \"car\"" : "the game"));
      EXPECT_EQ(difference.field, inWorld ? "gravityScale" : "fighters[2].hits");
      EXPECT_EQ(address == 1 ? difference.first : difference.second, inWorld ? "0.5" : "-7");
      EXPECT_TRUE(peer->open.empty());
    }
  }
}

TEST_P(Sessions, ASteadyFrameAllocatesNothing) {
  network.conditions = kPoorNetwork;
  std::array<std::unique_ptr<Peer>, 2> pair{newPeer({.sleeping = {.enabled = false}}),
                                            newPeer({.sleeping = {.enabled = false}})};
  for (int seat = 0; seat < 2; ++seat) {
    Peer& peer = *pair[static_cast<std::size_t>(seat)];
    net::Game<Pad> game = peer.rules.game(2);
    game.advance = [&peer,
                    pusher = peer.world.body(peer.world.bodies().back())](const auto& frame) {
      pusher.applyForce({frame.input(0).run - frame.input(1).run, 0});
      peer.world.step(kDt);
      frame.emit(scenes::Shot{frame.input(1).strafe});
    };
    peer.timeline = net::Timeline<Pad>::create(peer.world, game).value();
    peer.timeline->on<scenes::Shot>([&peer](const auto&, const auto&) { ++peer.lastId; });
    connect(static_cast<net::Address>(seat), {.self = seat, .players = seats(2, 2)},
            std::move(pair[static_cast<std::size_t>(seat)]));
  }
  tick(900);
  const std::uint64_t rollbacks = peers[0]->session->statistics().rollbacks;
  EXPECT_EQ(allocationsIn([this] { tick(120); }), 0U);
  EXPECT_GT(peers[0]->session->statistics().rollbacks, rollbacks + 5);
}

TEST_P(Sessions, BadOptionsAndCallsAreRefused) {
  const std::unique_ptr<Peer> peer = newPeer();
  peer->start(peer->rules.game(2));
  const auto create = [&](net::SessionOptions options) {
    options.send = [](auto, auto) {};
    return net::Session<Pad>::create(*peer->timeline, options);
  };
  const auto isInvalid = [](const auto& result, const char* words) {
    return failsWith(result, ErrorCode::InvalidArgument, words);
  };
  EXPECT_TRUE(isInvalid(create({.self = 2, .players = {0, 1}}), "self is 2"));
  EXPECT_TRUE(isInvalid(create({.players = {0}}), "players has 1"));
  EXPECT_TRUE(isInvalid(create({.self = net::kSpectator, .players = {4, 4}}), "players[1]"));
  EXPECT_TRUE(isInvalid(create({.players = {0, 1}, .frameSeconds = 0}), "frameSeconds"));
  EXPECT_TRUE(isInvalid(create({.players = {0, 1}, .inputDelay = 17}), "inputDelay"));
  EXPECT_TRUE(isInvalid(create({.players = {0, 1}, .timeout = kNan}), "timeout"));
  EXPECT_TRUE(isInvalid(net::Session<Pad>::create(*peer->timeline, {.players = {0, 1}}), "send"));

  net::Session<Pad> session = create({.players = seats(2, 1)}).value();
  EXPECT_TRUE(isInvalid(session.update(-1), "seconds"));
  EXPECT_TRUE(isInvalid(session.update(kFrame, [] { return Pad{kNan}; }), "finite"));
  EXPECT_TRUE(isInvalid(session.addPlayer(0, 5), "seat is 0"));
  ASSERT_TRUE(session.addSpectator(5));
  EXPECT_TRUE(isInvalid(session.addPlayer(1, 5), "address is 5"));
  ASSERT_TRUE(session.update(kFrame));
  EXPECT_GT(peer->timeline->frame(), 0U);
  EXPECT_TRUE(failsWith(create({.players = {0, 1}}), ErrorCode::InvalidState, "must be at 0"));
}

}  // namespace
}  // namespace keel::conformance
