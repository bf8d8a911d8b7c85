// A server and one client, 100 ms apart. The server sends deltas, the client predicts its own
// character, and a shot is judged against the world as the client saw it.
#include <cstdio>
#include <deque>
#include <keel/box2d.hpp>
#include <keel/keel.hpp>
#include <keel/net/character_predictor.hpp>
#include <optional>
#include <vector>

constexpr float kDt = 1.0F / 60;
constexpr std::size_t kLatency = 6;  // ticks, each way

struct Command {
  std::uint64_t number{};
  float walk{};
  std::uint64_t seenStep{};  // the newest snapshot that the client has
  std::optional<keel::Ray> shot{};
};

struct Update {
  std::uint64_t applied{};  // the number of the last command
  std::vector<std::byte> delta{};
};

// Both sides build the same level, so it is never sent.
struct Level {
  keel::PhysicsWorld world{*keel::PhysicsWorld::create(keel::makeBox2dAdapter())};
  keel::RigidBody floor{
      *world.addBody({.position = {0, -1}, .colliders = {{.shape = keel::Rectangle{{99, 1}}}}})};
  keel::RigidBody duck{*world.addBody({.type = keel::BodyType::KinematicVelocity,
                                       .position = {-20, 8},
                                       .linearVelocity = {12, 0},
                                       .colliders = {{.shape = keel::Circle{0.2F}}}})};
  keel::Character hero{*world.addCharacter({})};
  keel::SnapshotRing history{64, keel::Restore::Portable};
};

void walk(keel::Character hero, float speed) {
  hero.moveAndSlide({speed, hero.velocity().y - 9.81F * kDt}, kDt);
}

struct Server : Level {
  Update tick(const std::optional<Command>& command) {
    if (command) {
      last = *command;
      walk(hero, last.walk);
      const keel::Result<keel::PastTime> seen = history.at(static_cast<double>(last.seenStep));
      if (last.shot && seen)
        hits += world.raycast(*last.shot, {.ignore = hero, .at = *seen}) ? 1 : 0;
    }
    world.step(kDt);
    if (!history.capture(world)) return {};
    const keel::Snapshot* base = history.find(last.seenStep);
    return {last.number, history.find(world.stepCount())->toDelta(base ? *base : keel::Snapshot{})};
  }

  Command last;
  int hits{};
};

struct Client : Level {
  bool receive(const Update& update) {
    const keel::Snapshot* base = history.find(keel::Snapshot::baseStepOf(update.delta).value());
    const auto snapshot = keel::Snapshot::fromDelta(update.delta, base ? *base : keel::Snapshot{});
    if (!snapshot || !history.add(*snapshot)) return true;  // the next one will cover it
    if (!world.restoreSnapshot(*snapshot, {keel::Restore::Incremental})) return false;
    return predictor.correct(update.applied, hero.saveState()).ok();
  }

  Command tick(float speed, bool fires) {
    Command command{predictor.predict(speed).value(), speed, history.newestStep().value_or(0)};
    if (fires) command.shot = {hero.position(), duck.position() - hero.position()};
    return command;
  }

  keel::net::CharacterPredictor<float> predictor{world, hero, walk};
};

int main() {
  Server server;
  Client client;
  if (!server.history.capture(server.world) || !client.history.capture(client.world)) return 1;
  std::deque<std::optional<Command>> up(kLatency);
  std::deque<std::optional<Update>> down(kLatency);
  std::size_t bytes = 0;
  for (int tick = 0; tick < 200; ++tick, up.pop_front(), down.pop_front()) {
    if (down.front() && !client.receive(*down.front())) return 1;
    up.emplace_back(client.tick(tick < 150 ? 3 : 0, tick % 40 == 30));
    down.emplace_back(server.tick(up.front()));
    bytes += down.back()->delta.size();
  }
  const float apart = keel::length(client.hero.position() - server.hero.position());
  std::printf("%d of 5 shots hit, the heroes are %.4f m apart, and a delta took %zu bytes\n",
              server.hits, static_cast<double>(apart), bytes / 200);
  return server.hits == 5 && apart < 1e-3F ? 0 : 1;
}
