#include "fuzz/targets.hpp"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <vector>

#include "fuzz/net_targets.hpp"
#include "fuzz/reseal.hpp"
#include "keel/box2d.hpp"
#include "keel/io/gltf.hpp"
#include "keel/io/scene_file.hpp"
#include "keel/io/script.hpp"
#include "keel/jolt.hpp"
#include "keel/keel.hpp"
#include "keel/replay.hpp"

namespace keel::fuzz {
namespace {

constexpr float kDt = 1.0F / 60;

template <class T>
void require(const Result<T>& result, const char* promise) {
  if (result) return;
  std::fprintf(stderr, "%s: %s\n", promise, result.error().message.c_str());
  std::abort();
}

void ignore(const Diagnostic& /*diagnostic*/) {}

std::string_view textOf(std::span<const std::byte> input) {
  return {reinterpret_cast<const char*>(input.data()), input.size()};
}

AdapterFactory solverFor(const WorldOptions& options) {
  return options.dimension == Dimension::Two ? makeBox2dAdapter : makeJoltAdapter;
}

Result<PhysicsWorld> worldFor(WorldOptions options) {
  options.threads = 1;
  options.onDiagnostic = ignore;
  return PhysicsWorld::create(solverFor(options)(), options);
}

// Whatever a world has accepted, a game must be able to use. Only the solver may give up.
bool exercise(PhysicsWorld& world) {
  if (!world.step(kDt)) return false;
  std::vector<CastHit> hits;
  world.raycastAll({{0, 50}, {0.01F, -1}}, hits, {.includeSensors = true});
  for (const BodyId id : world.characters()) world.character(id).moveAndSlide({1, -1}, kDt);
  if (const std::vector<BodyId> bodies = world.bodies(); !bodies.empty()) {
    world.body(bodies.front()).teleport({0, 1});
    world.removeBody(bodies.back());
  }
  if (!world.step(kDt)) return true;

  const Result<Snapshot> stored = Snapshot::fromBytes(world.createSnapshot()->toBytes());
  require(stored, "what a world saves can be read");
  const bool exact = world.capabilities().features.contains(Feature::ExactRestore);
  require(world.restoreSnapshot(*stored, {exact ? Restore::Exact : Restore::Portable}),
          "what a world saves it can restore");
  return true;
}

bool fuzzSnapshot(std::span<const std::byte> input) {
  std::vector bytes(input.begin(), input.end());
  resealSnapshot(bytes);
  const Result<Snapshot> snapshot = Snapshot::fromBytes(bytes);
  if (!snapshot) return false;
  Result<PhysicsWorld> world = worldFor(snapshot->options());
  return world &&
         (world->restoreSnapshot(*snapshot) ||
          world->restoreSnapshot(*snapshot, {Restore::Portable})) &&
         exercise(*world);
}

bool fuzzReplay(std::span<const std::byte> input) {
  std::vector bytes(input.begin(), input.end());
  resealReplay(bytes);
  const Result<Replay> replay = Replay::fromBytes(bytes);
  if (!replay) return false;
  Result<ReplayPlayer> player = ReplayPlayer::create(
      *replay, {.makeAdapter = solverFor(replay->start().options()), .onDiagnostic = ignore});
  if (!player) return false;
  while (player->step()) continue;
  const bool stepped = player->position() > 0;
  if (player->seek(replay->length() / 2)) exercise(player->world());
  return stepped;
}

bool simulate(const io::Scene& scene) {
  Result<PhysicsWorld> world = worldFor(scene.options);
  return world && io::addScene(*world, scene) && exercise(*world);
}

bool fuzzScene(std::span<const std::byte> input) {
  const Result<io::Scene> scene = io::parseScene(textOf(input));
  if (!scene) return false;
  if (const Result<std::string> text = io::formatScene(*scene))
    require(io::parseScene(*text), "a scene that is written can be read");
  return simulate(*scene);
}

// The level has the names of the example script, and one of each other thing that a script can
// name.
bool fuzzScript(std::span<const std::byte> input) {
  static const Result<io::Scene> level =
      io::parseScene(R"({"dimension": 3, "destroyBelowHeight": -1,
    "shapes": [{"type": "box", "halfExtents": [1, 0.2, 1]}],
    "bodies": [{"name": "deck", "position": [0, -0.2, 0], "colliders": [{"shape": 0}]},
               {"name": "goal", "colliders": [{"shape": 0, "sensor": true}]},
               {"name": "car", "type": "dynamic", "position": [4, -0.9, 0], "colliders": [{"shape": 0}]}],
    "joints": [{"name": "h", "bodyA": "car", "kind": {"type": "hinge"}, "anchor": [4, 0, 0], "breakForce": 50},
               {"name": "s", "bodyA": "car", "kind": {"type": "spherical"}, "anchor": [4, 0, 0], "breakForce": 50},
               {"name": "t", "bodyA": "car", "kind": {"type": "target", "maxForce": 1}, "anchor": [4, 0, 0]}],
    "vehicles": [{"chassis": "car", "wheels": [{"position": [1, 0, 0], "radius": 0.3}, {"position": [-1, 0, 0], "radius": 0.3}]}],
    "characters": [{"name": "runner"}]})");
  require(level, "the level can be read");
  Result<PhysicsWorld> world = worldFor(level->options);
  require(io::addScene(*world, *level), "the level can be built");
  Result<io::Script> script = io::Script::parse(textOf(input), *world);
  if (!script) return false;
  while (world->stepCount() < 20 && script->beforeStep(*world, 2 * kDt) && world->step(2 * kDt))
    script->afterStep(*world);
  return !io::formatJUnit("", script->results(*world)).empty() && world->stepCount() > 0;
}

bool fuzzGltf(std::span<const std::byte> input) {
  const Result<io::Gltf> gltf = io::parseGltf(textOf(input), {}, {.maxElements = 100'000});
  return gltf && simulate(gltf->scene);
}

bool fuzzShape(std::span<const std::byte> input) {
  std::vector bytes(input.begin(), input.end());
  resealShape(bytes);
  const Result<Shape> shape = loadShape(bytes);
  if (!shape) return false;
  for (const Shape& ball : {Shape(Sphere{0.5F}), Shape(Circle{0.5F})}) {
    Result<PhysicsWorld> world =
        worldFor({.dimension = ball.as<Circle>() ? Dimension::Two : Dimension::Three});
    if (!world || !world->addBody({.colliders = {{.shape = *shape}}})) continue;
    for (const float height : {0.2F, 3.0F})
      world->addBody(
          {.type = BodyType::Dynamic, .position = {0, height}, .colliders = {{.shape = ball}}});
    world->closestPoint({1, 2});
    return world->penetration({ball, {}}, {*shape, {}}) && exercise(*world);
  }
  return false;
}

}  // namespace

Target findTarget(std::string_view name) {
  const std::map<std::string_view, Target> targets{
      {"snapshot", fuzzSnapshot},   {"replay", fuzzReplay}, {"scene", fuzzScene},
      {"shape", fuzzShape},         {"gltf", fuzzGltf},     {"delta", fuzzDelta},
      {"character", fuzzCharacter}, {"match", fuzzMatch},   {"packet", fuzzPackets},
      {"script", fuzzScript}};
  return targets.contains(name) ? targets.at(name) : nullptr;
}

}  // namespace keel::fuzz
