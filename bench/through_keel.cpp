// A scene through Keel's public API, written as a game would.
#include <utility>

#include "simulation.hpp"

namespace keel::bench {
namespace {

class KeelSimulation final : public Simulation {
 public:
  KeelSimulation(std::unique_ptr<SolverAdapter> adapter, const Scene& scene)
      : world_(*PhysicsWorld::create(std::move(adapter), {.sleeping = {.enabled = scene.sleep}})) {
    world_.addBodies(scene.bodies).value();
  }

  bool step(GameState& game) override {
    if (!world_.step(kStepSeconds)) return false;
    for (const MovedBody& body : world_.movedBodies()) game.poses[body.userData] = body.current;
    for (const CollisionStart& start : world_.events<CollisionStart>()) {
      game.starts.push_back({start.a.bodyUserData, start.b.bodyUserData});
    }
    for (const CollisionEnd& end : world_.events<CollisionEnd>()) {
      game.ends.push_back({end.a.bodyUserData, end.b.bodyUserData});
    }
    return true;
  }

 private:
  PhysicsWorld world_;
};

}  // namespace

std::unique_ptr<Simulation> throughKeel(std::unique_ptr<SolverAdapter> adapter,
                                        const Scene& scene) {
  return std::make_unique<KeelSimulation>(std::move(adapter), scene);
}

}  // namespace keel::bench
