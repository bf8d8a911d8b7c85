// Peers that play the skirmish over a simulated network, and a check of every notice that they get.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <tuple>

#include "conformance/fixture.hpp"
#include "scenes/skirmish.hpp"

namespace keel::conformance {

using scenes::Pad;

/// Round trips of 150 ms, with jitter, loss and repeats.
inline constexpr net::NetworkConditions kPoorNetwork{0.075, 0.025, 0.05, 0.01};

/// An event's frame, its kind, and enough of it to tell it from another.
using Happening = std::tuple<std::uint64_t, int, std::uint64_t, std::uint64_t, float>;

inline Happening happening(std::uint64_t frame, const CollisionStart& hit) {
  return {frame, 0, hit.a.collider.bits(), hit.b.collider.bits(), hit.contact.impulse};
}
inline Happening happening(std::uint64_t frame, const CollisionEnd& end) {
  return {frame, 1, end.a.collider.bits(), end.b.collider.bits(), 0};
}
inline Happening happening(std::uint64_t frame, const scenes::Shot& shot) {
  return {frame, 2, shot.player, shot.bullet.bits(), shot.from.x};
}

struct Peer {
  Peer(const Solver& solver, const WorldOptions& options)
      : world(PhysicsWorld::create(solver.make(), options).value()), rules(world) {}

  void start(net::Game<Pad> game, net::TimelineOptions options = {}) {
    options.record = [this](std::span<const std::byte> bytes) {
      replay.insert(replay.end(), bytes.begin(), bytes.end());
    };
    timeline = net::Timeline<Pad>::create(world, std::move(game), options).value();
    const auto note = [this](const auto& event, const net::EventNotice& notice) {
      if (notice.status == net::EventStatus::Predicted) {
        EXPECT_GT(notice.id, std::exchange(lastId, notice.id));
        open.insert(notice.id);
        return;
      }
      EXPECT_EQ(open.erase(notice.id), 1U) << "it was not predicted, or was settled before";
      if (notice.status == net::EventStatus::Cancelled) ++cancelled;
      if (notice.status == net::EventStatus::Confirmed)
        confirmed.push_back(happening(notice.frame, event));
    };
    timeline->on<CollisionStart>(note);
    timeline->on<CollisionEnd>(note);
    timeline->on<scenes::Shot>(note);
  }

  /// The confirmed events of the frames from `first` to before `end`.
  std::vector<Happening> confirmedIn(std::uint64_t first, std::uint64_t end) const {
    std::vector<Happening> some = confirmed;
    std::erase_if(some, [&](const Happening& each) {
      return std::get<0>(each) < first || std::get<0>(each) >= end;
    });
    return some;
  }

  PhysicsWorld world;
  scenes::Skirmish rules;
  std::optional<net::Timeline<Pad>> timeline;
  std::optional<net::Session<Pad>> session;
  std::vector<std::byte> replay;
  std::set<std::uint64_t> open;
  std::vector<Happening> confirmed;
  std::uint64_t lastId{}, cancelled{};

  int seat{};
  double clockRate{1};
  Result<> outcome;
};

class MatchTest : public WorldTest {
 protected:
  using Seats = std::vector<std::optional<net::Address>>;

  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(Feature::ExactRestore);
  }

  static std::unique_ptr<Peer> newPeer(WorldOptions options = {}) {
    options.dimension = GetParam().dimension;
    options.onDiagnostic = [](const Diagnostic& /*diagnostic*/) {};
    return std::make_unique<Peer>(GetParam(), options);
  }

  /// Seat `n` has the address `n`, for the first `taken`.
  static Seats seats(int count, int taken) {
    Seats all(static_cast<std::size_t>(count));
    for (net::Address seat = 0; seat < static_cast<net::Address>(taken); ++seat) all[seat] = seat;
    return all;
  }

  /// Puts a peer on the network, in place of any that had the address.
  Peer& connect(net::Address address, net::SessionOptions options,
                std::unique_ptr<Peer> made = newPeer()) {
    Peer& peer = *(peers[address] = std::move(made));
    peer.seat = options.self;
    if (!peer.timeline)
      peer.start(peer.rules.game(static_cast<int>(options.players.size())), timing);
    options.send = [this, address](net::Address to, std::span<const std::byte> packet) {
      EXPECT_LE(packet.size(), net::kMaxPacketBytes);
      if (!isCut || !isCut(address, to)) network.send(address, to, packet);
    };
    peer.session = net::Session<Pad>::create(*peer.timeline, std::move(options)).value();
    return peer;
  }

  void connectPlayers(int count, int taken) {
    for (int seat = 0; seat < taken; ++seat)
      connect(static_cast<net::Address>(seat), {.self = seat, .players = seats(count, taken)});
  }

  void tick(int count = 1) {
    for (; count > 0; --count) {
      network.advance(kFrame, [this](net::Address from, net::Address to, auto packet) {
        if (onPacket) onPacket(from, to, packet);
        if (!peers.contains(to)) return;
        const Result<> taken = peers[to]->session->receive(from, packet);
        EXPECT_TRUE(taken || taken.error().code == ErrorCode::InvalidState ||
                    taken.error().code == ErrorCode::InvalidArgument)
            << taken.error().message;
      });
      for (auto& entry : peers) {
        Peer& peer = *entry.second;
        peer.outcome = peer.session->update(kFrame * peer.clockRate, [&peer] {
          return scenes::padOf(peer.seat, peer.timeline->frame());
        });
      }
    }
  }

  /// Expects every peer to be going on, to have been through the same frames, and to have been told
  /// of the events that a run of the confirmed input has, with no rollback and no timeline's help.
  void expectAgreement() {
    Peer& first = *peers.begin()->second;
    const std::unique_ptr<Peer> plain = newPeer();
    std::vector<Happening> expected;
    net::Game<Pad> game = plain->rules.game(players());
    game.advance = [&](const net::Frame<Pad>& frame) {
      plain->rules.advance(frame);
      for (const auto& end : plain->world.events<CollisionEnd>())
        expected.push_back(happening(frame.number(), end));
      for (const auto& hit : plain->world.events<CollisionStart>())
        expected.push_back(happening(frame.number(), hit));
    };
    plain->start(game);
    net::MatchPlayer player = net::MatchPlayer::open(*plain->timeline, first.replay).value();
    while (!player.atEnd()) ASSERT_TRUE(player.step());
    EXPECT_EQ(player.divergence(), std::nullopt);
    std::vector<Happening> ofWorld = plain->confirmed;
    std::erase_if(ofWorld, [](const Happening& each) { return std::get<1>(each) == 2; });
    EXPECT_TRUE(ofWorld == expected);

    for (const auto& [address, peer] : peers) {
      ASSERT_TRUE(peer->outcome) << address << ": " << peer->outcome.error().message;
      const std::unique_ptr<Peer> reader = newPeer();
      reader->start(reader->rules.game(players()));
      const net::MatchPlayer own = net::MatchPlayer::open(*reader->timeline, peer->replay).value();
      const std::uint64_t end = std::min(own.endFrame(), player.endFrame());
      EXPECT_NEAR(static_cast<double>(own.endFrame()), static_cast<double>(player.endFrame()), 40)
          << address;
      EXPECT_FALSE(peer->confirmedIn(0, end).empty()) << address;
      EXPECT_TRUE(peer->confirmedIn(0, end) == plain->confirmedIn(own.firstFrame(), end))
          << address;
    }
  }

  /// Returns the seats that are taken in a peer's game, as digits.
  static std::string presentIn(const Peer& peer) {
    std::string digits;
    for (std::size_t seat = 0; seat < peer.rules.fighters.size(); ++seat)
      digits += peer.rules.fighters[seat].body ? std::to_string(seat) : "";
    return digits;
  }

  static constexpr double kFrame = 1.0 / 60;

  net::SimulatedNetwork network{kPoorNetwork, 1};
  net::TimelineOptions timing;
  std::map<net::Address, std::unique_ptr<Peer>> peers;
  std::function<bool(net::Address from, net::Address to)> isCut;
  std::function<void(net::Address from, net::Address to, std::span<const std::byte>)> onPacket;

 private:
  /// The number of seats, from the header of the first peer's replay.
  int players() const { return std::to_integer<int>(peers.begin()->second->replay.at(12)); }
};

template <class T>
testing::AssertionResult failsWith(const Result<T>& result, ErrorCode code,
                                   std::string_view words) {
  if (!result && result.error().code == code &&
      result.error().message.find(words) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << toString(result.error().code) << ": " << result.error().message;
}

}  // namespace keel::conformance
