// A scene through Keel's public API, written as a game would.
#include <algorithm>
#include <utility>

#include "simulation.hpp"

namespace keel::bench {
namespace {

class KeelSimulation final : public Simulation {
 public:
  KeelSimulation(std::unique_ptr<SolverAdapter> adapter, const Scene& scene)
      : world_(*PhysicsWorld::create(
            std::move(adapter), {.sleeping = {.enabled = scene.sleep}, .threads = scene.threads})),
        ids_(world_.addBodies(scene.bodies).value()) {
    for (const Hinge& hinge : scene.hinges) {
      world_
          .addJoint({.bodyA = ids_[hinge.a],
                     .bodyB = ids_[hinge.b],
                     .kind = HingeJoint{},
                     .anchor = hinge.anchor})
          .value();
    }
  }

  bool step(GameState& game) override {
    if (!world_.step(kStepSeconds)) return false;
    for (const MovedBody& body : world_.movedBodies()) game.poses[body.userData] = body.current;
    for (const CollisionStart& start : world_.events<CollisionStart>())
      game.starts.push_back({start.a.bodyUserData, start.b.bodyUserData});
    for (const CollisionEnd& end : world_.events<CollisionEnd>())
      game.ends.push_back({end.a.bodyUserData, end.b.bodyUserData});
    for (const TriggerEnter& enter : world_.events<TriggerEnter>())
      game.starts.push_back({enter.sensor.bodyUserData, enter.other.bodyUserData});
    for (const TriggerExit& exit : world_.events<TriggerExit>())
      game.ends.push_back({exit.sensor.bodyUserData, exit.other.bodyUserData});
    return true;
  }

  void cast(std::span<const Ray> rays, GameState& game) override {
    for (const Ray& ray : rays) {
      if (const std::optional<CastHit> hit = world_.raycast(ray))
        game.hits.push_back({hit->target.bodyUserData, hit->point, hit->normal});
    }
  }

  void respawn(std::span<const BodyDesc> bodies) override {
    const std::span<BodyId> ids = std::span(ids_).subspan(bodies.front().userData, bodies.size());
    world_.removeBodies(ids);
    std::ranges::copy(world_.addBodies(bodies).value(), ids.begin());
  }

 private:
  PhysicsWorld world_;
  std::vector<BodyId> ids_;
};

}  // namespace

std::unique_ptr<Simulation> throughKeel(std::unique_ptr<SolverAdapter> adapter,
                                        const Scene& scene) {
  return std::make_unique<KeelSimulation>(std::move(adapter), scene);
}

}  // namespace keel::bench
