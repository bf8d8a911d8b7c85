// What one object costs while it is awake, for those that the core simulates itself.
#include <functional>

#include "figures.hpp"
#include "scenes/car.hpp"
#include "scenes/humanoid.hpp"
#include "solvers.hpp"
#include "timing.hpp"

namespace keel::bench {
namespace {

constexpr int kCopies = 50;

class Yard {
 public:
  explicit Yard(const SolverEntry& solver)
      : world(*PhysicsWorld::create(solver.makeAdapter(), {.sleeping = {.enabled = false}})),
        planar(solver.dimension == Dimension::Two) {}

  Shape boxOf(Vec3 half) const { return planar ? Shape(Rectangle{{half.x, half.y}}) : Box{half}; }

  RigidBody ballAt(Vec3 place, float mass) {
    return *world.addBody(
        {.type = BodyType::Dynamic,
         .position = place,
         .mass = mass,
         .colliders = {{.shape = planar ? Shape(Circle{0.33F}) : Sphere{0.33F}}}});
  }

  void pave() {
    world.addBody({.position = {900, -1}, .colliders = {{.shape = boxOf({1000, 1, 50})}}});
  }

  /// Returns microseconds for each copy.
  double time(
      const std::function<void(Vec3)>& add, const std::function<void()>& prepare = [] {}) {
    for (int copy = 0; copy < kCopies; ++copy) add({30 * static_cast<float>(copy), 0});
    std::vector<double> times(240);
    for (double& each : times) {
      each = secondsFor([&] {
        prepare();
        world.step(kStepSeconds);
      });
    }
    return 1e6 * median(times) / kCopies;
  }

  PhysicsWorld world;
  bool planar;
};

double timeRod(Yard yard) {
  return yard.time([&yard](Vec3 place) {
    yard.world.addJoint(
        {.bodyA = yard.ballAt(place, 1), .kind = DistanceJoint{}, .anchorB = place + Vec3{1, 2}});
  });
}

double timeBuggy(Yard yard, Dimension dimension) {
  yard.pave();
  return yard.time([&](Vec3 place) {
    const RigidBody chassis = *yard.world.addBody(scenes::carBody(dimension, place));
    for (const WheelDesc& wheel : scenes::car({}).wheels) {
      if (yard.planar && wheel.position.z < 0) continue;
      Vec3 at = chassis.position() + wheel.position;
      if (yard.planar) at.z = 0;
      yard.world.addJoint({.bodyA = chassis,
                           .bodyB = yard.ballAt(at, 20),
                           .kind = WheelJoint{.motor = Motor{-15, {}, 500}}});
    }
  });
}

double timeMuscles(Yard yard) {
  const RagdollDesc desc = scenes::humanoid();
  std::vector<Ragdoll> figures;
  return yard.time(
      [&](Vec3 place) {
        figures.push_back(*addRagdoll(yard.world, desc, poseBones(desc.bones, {place})));
        yard.world.body(figures.back().bodies[0]).setControlMode(BodyType::KinematicPosition);
      },
      [&] {
        const auto seconds = static_cast<float>(yard.world.time());
        const std::vector<Pose> poses =
            poseBones(desc.bones, {}, scenes::walk(desc.bones, seconds, yard.planar));
        for (const Ragdoll& figure : figures) driveRagdoll(yard.world, figure, poses, kStepSeconds);
      });
}

double timeFloater(Yard yard) {
  yard.world.addField({.law = WaterField{.current = {1, 0}},
                       .volume = FieldVolume{yard.boxOf({2000, 10, 50}), {{0, -10}}}});
  return yard.time([&yard](Vec3 place) {
    yard.world.addBody({.type = BodyType::Dynamic,
                        .position = place,
                        .colliders = {{.shape = yard.boxOf({1, 0.3F, 1}), .density = 400.0F}}});
  });
}

}  // namespace

void registerMechanisms(const SolverEntry& solver) {
  addBenchmark(std::string("mechanisms/") + solver.name, [&solver](Figures& figures) {
    figures.add("a pendulum on a rod, us", timeRod(Yard(solver)));
    figures.add("a car on wheel joints, us", timeBuggy(Yard(solver), solver.dimension));
    figures.add("a powered ragdoll, us", timeMuscles(Yard(solver)));
    figures.add("a floating raft, us", timeFloater(Yard(solver)));
  });
}

}  // namespace keel::bench
