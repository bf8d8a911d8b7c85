// Keel's characters, on its Jolt adapter.
#include "arena.hpp"
#include "keel/jolt.hpp"
#include "keel/keel.hpp"

namespace keel::bench {
namespace {

class KeelArena final : public Arena {
 public:
  explicit KeelArena(const Level& level) {
    for (const BodyDesc& desc : level) {
      const RigidBody body = world_.addBody(desc).value();
      if (desc.type != BodyType::Static) lift_ = body;
    }
  }

  void addCharacter(Vec3 feet) override {
    walkers_.push_back({world_.addCharacter({.position = feet}).value()});
  }

  void setLiftVelocity(Vec3 velocity) override { lift_.setLinearVelocity(velocity); }

  Stance walk(std::size_t character, Vec3 velocity) override {
    Walker& walker = walkers_[character];
    velocity.y = walker.rise - kGravity * kTick;
    const MoveResult moved = walker.character.moveAndSlide(velocity, kTick).value();
    walker.rise = moved.velocity.y;
    return {moved.position, moved.grounded};
  }

  void step() override { world_.step(kTick); }

 private:
  struct Walker {
    Character character;
    float rise{};
  };

  PhysicsWorld world_{PhysicsWorld::create(makeJoltAdapter()).value()};
  RigidBody lift_;
  std::vector<Walker> walkers_;
};

}  // namespace

std::unique_ptr<Arena> onKeel(const Level& level) { return std::make_unique<KeelArena>(level); }

}  // namespace keel::bench
