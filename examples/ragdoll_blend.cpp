// An animated figure goes limp at a run, keeps its speed, comes to rest, and blends back.
#include <cmath>
#include <cstdio>
#include <keel/jolt.hpp>
#include <keel/keel.hpp>
#include <keel/ragdoll.hpp>
#include <keel/scene/graph.hpp>
#include <vector>

#include "../scenes/humanoid.hpp"

constexpr float kDt = 1.0F / 60;
constexpr float kSpeed = 3;

int main() {
  keel::PhysicsWorld world = keel::PhysicsWorld::create(keel::makeJoltAdapter()).value();
  world.addBody({.position = {0, -0.5F, 0}, .colliders = {{.shape = keel::Box{{50, 0.5F, 50}}}}});

  keel::RagdollDesc figure = keel::scenes::humanoid();
  figure.type = keel::BodyType::KinematicPosition;
  const keel::Ragdoll ragdoll = keel::addRagdoll(world, figure).value();

  keel::scene::Graph graph(world);
  std::vector<keel::scene::Node> bones;
  for (const keel::BodyId body : ragdoll.bodies) {
    const keel::scene::Node bone = bones.emplace_back(*graph.addNode());
    graph.adoptBody(bone, body);
    bone.setAuthority(keel::scene::Authority::Blended);
  }

  // One step, with the animation at `place` and `share` of it showing.
  const auto frame = [&](keel::Vec3 place, float share) {
    graph.capturePoseTargets();
    const std::vector<keel::Pose> poses = keel::poseBones(figure.bones, {place});
    for (std::size_t index = 0; index < bones.size(); ++index) {
      bones[index].setPoseTarget(poses[index]);
      bones[index].setBlendWeights({.physics = 1 - share, .animation = share});
    }
    graph.step(kDt);
  };

  // Animated: the bodies are driven to their targets.
  keel::Vec3 place;
  for (int step = 0; step < 60; ++step) frame(place += {kSpeed * kDt, 0, 0}, 1);

  // Limp: each bone carries on as its target was moving.
  for (const keel::scene::Node bone : bones) {
    bone.setControlMode(keel::BodyType::Dynamic, {.inheritVelocityFrom = bone.poseTarget()});
  }
  const keel::RigidBody pelvis = bones[0].body();
  const bool keptSpeed = std::abs(pelvis.linearVelocity().x - kSpeed) < 0.01F;
  for (int step = 0; step < 900 && !pelvis.sleeping(); ++step) frame(place, 0);
  const bool cameToRest = pelvis.sleeping() && bones[0].transform().position.y < 0.5F;
  std::printf("It came to rest %.2f m further on\n", pelvis.position().x - place.x);

  // Back up, where it lies. The blend moves only the nodes, so the bodies are then put on them.
  place = {pelvis.position().x, 0, pelvis.position().z};
  for (int step = 1; step <= 30; ++step) frame(place, static_cast<float>(step) / 30);
  for (const keel::scene::Node bone : bones) {
    bone.setControlMode(keel::BodyType::KinematicPosition);
    bone.teleport(bone.transform().position, bone.transform().rotation);
  }
  frame(place, 1);

  const bool standing = keel::length(pelvis.position() - (place + figure.bones[0].head)) < 0.001F;
  return keptSpeed && cameToRest && standing ? 0 : 1;
}
