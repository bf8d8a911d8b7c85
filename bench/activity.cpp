// That the cost of sensors, fields, listeners, materials and edits follows what they touch. Each is
// measured at a usual size and at ten times that: linear work grows by 10, and local work by 1.
#include <cstdlib>
#include <keel/terrain.hpp>
#include <string>

#include "figures.hpp"
#include "scenes.hpp"
#include "scenes/pile.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

// Trees and caches add to each. Quadratic work would grow by 100.
const Target kLinear = atMost(15);
const Target kLocal = atMost(2);

PhysicsWorld weightlessWorld(const SolverEntry& solver, bool sleeps = false) {
  return *PhysicsWorld::create(solver.makeAdapter(),
                               {.gravity = kNoGravity, .sleeping = {.enabled = sleeps}});
}

template <class F>
double medianSeconds(std::size_t rounds, F&& work) {
  std::vector<double> samples(rounds);
  for (double& sample : samples) sample = secondsFor(work);
  return median(samples);
}

double secondsOfAStep(PhysicsWorld& world) {
  return medianSeconds(21, [&world] { world.step(kStepSeconds); });
}

// One awake body of `count` colliders, with as many sensors 5 m above it.
double stepUnderSensors(const SolverEntry& solver, int count) {
  PhysicsWorld world = weightlessWorld(solver);
  const Shape block = scenes::block(solver.dimension, {0.5F, 0.5F, 0.5F});
  BodyDesc train{.type = BodyType::Dynamic};
  for (int index = 0; index < count; ++index) {
    const auto x = static_cast<float>(2 * index - count);
    train.colliders.push_back({.shape = block, .offset = {{x, 0}}});
    world.addBody({.position = {x, 5}, .colliders = {{.shape = block, .sensor = true}}}).value();
  }
  world.addBody(train).value();
  return secondsOfAStep(world);
}

FieldDesc gust(const SolverEntry& solver, Vec3 position) {
  return {.law = UniformField{{0, 0.01F}},
          .volume = FieldVolume{scenes::block(solver.dimension, {1, 1, 1}), {position}}};
}

// One field that wakes sleepers moves in every step, through a level that is asleep.
double stepWithAMovingField(const SolverEntry& solver, int count) {
  PhysicsWorld world = weightlessWorld(solver, true);
  std::vector<BodyDesc> bodies = scenes::scenery(solver.dimension, count);
  for (BodyDesc& body : bodies) {
    body.type = BodyType::Dynamic;
    body.sleeping = true;
  }
  world.addBodies(bodies).value();
  FieldDesc desc = gust(solver, bodies.front().position - Vec3{0, 10});
  desc.wakesSleepers = true;
  const ForceField field = *world.addField(desc);
  return medianSeconds(21, [&] {
    desc.volume->pose.position.x += 1;
    field.update(desc);
    world.step(kStepSeconds);
  });
}

// They are removed from a level with as many colliders.
double removeMaterials(const SolverEntry& solver, int count) {
  PhysicsWorld world = weightlessWorld(solver);
  world.addBodies(scenes::scenery(solver.dimension, count)).value();
  for (int index = 0; index < count; ++index) world.addMaterial({.rollingFriction = 0.1F}).value();
  const std::vector<MaterialId> materials = world.materials();
  return secondsFor([&] {
    for (const MaterialId material : materials) world.removeMaterial(material);
  });
}

double disconnectListeners(const SolverEntry& solver, int count) {
  PhysicsWorld world = weightlessWorld(solver);
  std::vector<Subscription> held(static_cast<std::size_t>(count));
  for (Subscription& each : held) each = world.on<CollisionStart>([](const CollisionStart&) {});
  return secondsFor([&held] { held.clear(); });
}

// One sample is raised, and then a step is taken.
double editProfile(const SolverEntry& solver, int count) {
  PhysicsWorld world = weightlessWorld(solver);
  const auto columns = static_cast<std::uint32_t>(count);
  const HeightField field{
      columns, 1, std::vector<float>(columns), {static_cast<float>(count), 1, 1}};
  const RigidBody terrain = *addTerrain(world, {.heightField = field});
  world.step(kStepSeconds);
  float height = 0;
  return medianSeconds(21, [&] {
    height += 0.1F;
    if (!editTerrain(world, terrain, {.column = columns / 2, .heights = {height}})) std::abort();
    world.step(kStepSeconds);
  });
}

// Small fields, a tenth as many as the bodies, lie among bodies that all fall, so that the
// solver has the same work with them as without.
void measureFields(Figures& figures, const SolverEntry& solver) {
  for (const int count : {10'000, 100'000}) {
    std::vector<BodyDesc> bodies = scenes::scenery(solver.dimension, count);
    for (BodyDesc& body : bodies) body.type = BodyType::Dynamic;
    PhysicsWorld plain = *PhysicsWorld::create(solver.makeAdapter());
    PhysicsWorld windy = *PhysicsWorld::create(solver.makeAdapter());
    for (PhysicsWorld* world : {&plain, &windy}) world->addBodies(bodies).value();
    for (std::size_t at = 0; at < bodies.size(); at += 10)
      windy.addField(gust(solver, bodies[at].position)).value();
    std::vector<double> ratios;
    for (int round = 0; round < 21; ++round) {
      const double without = secondsFor([&plain] { plain.step(kStepSeconds); });
      ratios.push_back(secondsFor([&windy] { windy.step(kStepSeconds); }) / without);
    }
    figures.add("ratio_at_" + std::to_string(count), median(ratios), atMost(1.3));
  }
}

}  // namespace

void registerActivity(const SolverEntry& solver) {
  const auto addGrowth = [&solver](const char* name, double (*seconds)(const SolverEntry&, int),
                                   int usual, std::optional<Target> target) {
    addBenchmark(std::string("activity/") + name + "/" + solver.name,
                 [=, &solver](Figures& figures) {
                   const double few = seconds(solver, usual);
                   const double many = seconds(solver, 10 * usual);
                   figures.add("ms_at_" + std::to_string(usual), 1e3 * few);
                   figures.add("ms_at_" + std::to_string(10 * usual), 1e3 * many);
                   figures.add("growth", many / few, target);
                 });
  };
  addGrowth("sensors", stepUnderSensors, 200, kLinear);
  addGrowth("moving_field", stepWithAMovingField, 10'000, kLinear);
  addGrowth("materials", removeMaterials, 10'000, kLinear);
  addGrowth("listeners", disconnectListeners, 10'000, kLinear);
  if (solver.dimension == Dimension::Two) addGrowth("terrain", editProfile, 3000, kLocal);
  addBenchmark(
      std::string("activity/fields/") + solver.name,
      [&solver](Figures& figures) { measureFields(figures, solver); }, 1);
}

}  // namespace keel::bench
