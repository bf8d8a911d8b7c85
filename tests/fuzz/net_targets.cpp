#include "fuzz/net_targets.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <vector>

#include "fuzz/reseal.hpp"
#include "keel/box2d.hpp"
#include "keel/solver/bytes.hpp"
#include "scenes/skirmish.hpp"

namespace keel::fuzz {
namespace {

using Block = std::vector<std::byte>;

// An edit is four bytes: a place in 16 bits, what to do there, and a value.
constexpr std::size_t kEditBytes = 4;

void applyEdit(ByteReader& edits, Block& bytes) {
  const std::size_t at = edits.get<std::uint16_t>() % std::max<std::size_t>(bytes.size(), 1);
  const int action = edits.get<std::uint8_t>() % 8;
  const auto value = edits.get<std::byte>();
  if (bytes.empty() || !edits.ok()) return;
  const auto place = bytes.begin() + static_cast<std::ptrdiff_t>(at);
  if (action == 0) bytes.insert(place, value);
  if (action == 1) bytes.erase(place);
  if (action == 2) bytes.resize(at + std::to_integer<std::size_t>(value));
  if (action > 2) *place = action > 5 ? *place ^ value : value;
}

Block edited(Block bytes, std::span<const std::byte> input) {
  for (ByteReader edits(input); edits.rest().size() >= kEditBytes;) applyEdit(edits, bytes);
  return bytes;
}

PhysicsWorld quietWorld() {
  return *PhysicsWorld::create(makeBox2dAdapter(), {.onDiagnostic = [](const Diagnostic&) {}});
}

struct Player {
  Player()
      : timeline(*net::Timeline<scenes::Pad>::create(
            world, rules.game(3), {.window = 4, .record = [this](auto more) {
                                     replay.insert(replay.end(), more.begin(), more.end());
                                   }})) {}

  void play(std::uint64_t frames) {
    for (std::uint64_t at = 0; at < frames; ++at)
      timeline.advance(
          std::array{scenes::padOf(0, at), scenes::padOf(1, at), scenes::padOf(2, at)});
  }

  PhysicsWorld world{quietWorld()};
  scenes::Skirmish rules{world};
  Block replay;
  net::Timeline<scenes::Pad> timeline;
  std::optional<net::Session<scenes::Pad>> session;
};

}  // namespace

bool fuzzDelta(std::span<const std::byte> input) {
  static const std::pair made = [] {
    Player player;
    const TileMap map{40, 2, std::vector<std::uint8_t>(80, 1)};
    const RigidBody cave =
        *player.world.addBody({.position = {-20, 5}, .colliders = {{.shape = map}}});
    player.play(20);
    const Snapshot before = *player.world.createSnapshot();
    player.world.addJoint({.bodyA = player.world.bodies()[4], .kind = HingeJoint{}});
    player.world.collider(cave.colliders()[0]).setTile({3, 1}, 0);
    player.play(30);
    return std::pair(before, player.world.createSnapshot()->toDelta(before));
  }();
  const auto& [base, sound] = made;
  Block bytes = edited(sound, input);
  resealSnapshot(bytes);
  const Result<Snapshot> snapshot = Snapshot::fromDelta(bytes, base);
  if (!snapshot) return false;
  if (!Snapshot::fromDelta(snapshot->toDelta(base), base)) std::abort();
  PhysicsWorld world = quietWorld();
  return world.restoreSnapshot(base) &&
         (world.restoreSnapshot(*snapshot) ||
          world.restoreSnapshot(*snapshot, {Restore::Incremental})) &&
         world.step(scenes::Skirmish::kDt);
}

bool fuzzCharacter(std::span<const std::byte> input) {
  PhysicsWorld world = quietWorld();
  world.addBody({.type = BodyType::KinematicVelocity,
                 .position = {0, -1},
                 .linearVelocity = {1, 0},
                 .colliders = {{.shape = Rectangle{{9, 1}}}}});
  const Character hero = *world.addCharacter({.height = 1.5F, .facing = Vec3{-1, 0}});
  const auto move = [hero](std::size_t /*index*/) {
    hero.moveAndSlide({1, -1}, scenes::Skirmish::kDt);
  };
  std::array<Snapshot, 3> moments;
  for (Snapshot& moment : moments) {
    moment = *world.createSnapshot(Restore::Portable);
    move(0);
    world.step(scenes::Skirmish::kDt);
  }
  hero.setKnockback({1, 0});
  Block bytes = edited(hero.saveState(), input);
  resealShort(bytes);
  const std::uint64_t before = world.stateHash();
  if (!hero.replay(bytes, moments, move) && world.stateHash() != before) std::abort();
  if (!hero.restoreState(bytes)) return false;
  if (!world.restoreSnapshot(*Snapshot::fromBytes(world.createSnapshot()->toBytes()))) std::abort();
  move(0);
  return world.step(scenes::Skirmish::kDt).ok();
}

// Each frame's seal follows from the last, so edits end the replay early or are refused. An
// exported frame, as a late player's replay begins with, gets edits of its own.
bool fuzzMatch(std::span<const std::byte> input) {
  static const std::pair made = [] {
    Player player;
    player.play(30);
    return std::pair(player.replay, *player.timeline.exportFrame(30));
  }();
  const auto& [replay, frame] = made;
  Player viewer;
  Block bytes = edited(frame, input);
  resealShort(bytes);
  if (viewer.timeline.importFrame(bytes)) viewer.play(2);
  Result<net::MatchPlayer> player = net::MatchPlayer::open(viewer.timeline, edited(replay, input));
  return player && player->seek(player->endFrame());
}

// Each edit comes after a byte that says how many packets to let by first.
bool fuzzPackets(std::span<const std::byte> input) {
  net::SimulatedNetwork network({.latency = 0.01});
  std::array<Player, 3> players;
  for (net::Address self = 0; self < players.size(); ++self) {
    const auto send = [&network, self](net::Address to, std::span<const std::byte> packet) {
      if (packet.size() > net::kMaxPacketBytes) std::abort();
      network.send(self, to, packet);
    };
    players[self].session = *net::Session<scenes::Pad>::create(
        players[self].timeline,
        {.self = static_cast<int>(self),
         .players = {0, 1, self == 2 ? std::optional<net::Address>(2) : std::nullopt},
         .send = send,
         .frameSeconds = 1.0 / 30,
         .timeout = 0.5,
         .maxStateBytes = 1 << 20});
    if (self < 2) players[self].session->addPlayer(2, 2);
  }

  ByteReader edits(input);
  int untilEdit = edits.get<std::uint8_t>();
  for (int tick = 0; tick < 70; ++tick) {
    network.advance(1.0 / 30, [&](net::Address from, net::Address to, auto packet) {
      Block bytes(packet.begin(), packet.end());
      for (; untilEdit == 0 && edits.ok(); untilEdit = edits.get<std::uint8_t>())
        applyEdit(edits, bytes);
      --untilEdit;
      resealShort(bytes);
      players[to].session->receive(from, bytes);
    });
    if (tick >= 50) players[1].rules.fighters[7].hits = 1;
    for (Player& player : players)
      player.session->update(1.0 / 30,
                             [tick] { return scenes::padOf(0, static_cast<std::uint64_t>(tick)); });
  }
  return players[2].timeline.frame() > 0;
}

}  // namespace keel::fuzz
