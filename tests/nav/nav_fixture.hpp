// Levels for the navigation tests, which run in each 3D world.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "conformance/fixture.hpp"
#include "keel/nav/agent.hpp"

namespace keel::nav {

/// A mesh lies within two cells of where it should: 0.31 m for the default character.
inline constexpr float kTwoCells = 0.31F;

class NavTest : public conformance::WorldTest {
 protected:
  void SetUp() override {
    WorldTest::SetUp();
    KEEL_NEEDS(Dimension::Three);
  }

  static conformance::Sketch block(Vec3 low, Vec3 high) {
    return fixed(Box{(high - low) / 2}, (low + high) / 2);
  }

  /// A block whose corners are given in a frame of their own.
  static conformance::Sketch block(Vec3 low, Vec3 high, const Pose& frame) {
    return fixed(Box{(high - low) / 2}, frame * ((low + high) / 2))
        .with(&BodyDesc::rotation, frame.rotation);
  }

  /// The same on every standard library, which `std::uniform_real_distribution` is not.
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(random_() % 65536) / 65535;
  }

  /// A frame at any place and angle on the ground. Every fourth is square with the cells, and every
  /// fifth is near the corner of a tile, since those are where rounding decides.
  Pose anyFrame() {
    ++frames_;
    const float far = frames_ % 5 == 0 ? 0.3F : 20;
    const float angle =
        frames_ % 4 == 0 ? kPi / 4 * std::round(between(0, 8)) : between(0, 2 * kPi);
    return {{between(-far, far), 0, between(-far, far)}, Quat::fromAxisAngle({0, 1, 0}, angle)};
  }

  /// Replaces the world with a floor that a wall across x = 0 divides, but for a door at z = 0.
  void openRooms(const Pose& frame, float door, float thickness = 0.2F, float half = 4) {
    open();
    add(block({-half, -1, -half}, {half, 0, half}, frame));
    add(block({-thickness / 2, 0, -half}, {thickness / 2, 3, -door / 2}, frame));
    add(block({-thickness / 2, 0, door / 2}, {thickness / 2, 3, half}, frame));
  }

  /// One tick of the manual's loop.
  static Steering tick(Agent& agent, const NavMesh& mesh, Character character, float speed = 3,
                       float dt = conformance::kDt) {
    const Steering way = agent.steer(mesh, character.position()).value();
    const Vec3 walk = way.direction * std::min(speed, way.distance / dt);
    character.moveAndSlide(walk + Vec3{0, -1, 0}, dt);
    return way;
  }

  /// Walks a new character by the manual's loop. It must arrive in little more time than its path
  /// takes.
  testing::AssertionResult walks(const NavMesh& mesh, const CharacterDesc& who, Vec3 goal,
                                 float speed = 3, float dt = conformance::kDt) {
    const Path path = pathOn(mesh, who.position, goal);
    if (path.status != PathStatus::Complete)
      return testing::AssertionFailure() << "there is no path";
    const Character character = world->addCharacter(who).value();
    Agent agent;
    agent.setGoal(mesh, goal);

    // Each corner may cost the rest of a tick, and a squeeze through a door a few more.
    const float ticks =
        1.15F * lengthOf(path) / (speed * dt) + static_cast<float>(path.points.size()) + 10;
    bool arrived = false;
    for (float count = 0; count < ticks && !arrived; ++count)
      arrived = tick(agent, mesh, character, speed, dt).arrived;
    const Vec3 feet = character.position();
    world->removeBody(character.id());
    if (arrived && length(feet - goal) < kTwoCells) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is at " << testing::PrintToString(feet) << " on "
                                       << testing::PrintToString(path.points);
  }

  static float lengthOf(const Path& path) {
    float sum = 0;
    for (std::size_t at = 1; at < path.points.size(); ++at) {
      sum += length(path.points[at] - path.points[at - 1]);
    }
    return sum;
  }

  /// 16 m square, with its top at y = 0.
  RigidBody addFloor() { return add(block({-8, -1, -8}, {8, 0, 8})); }

  /// Across the floor at x = 0, from z = -8 to `end`.
  static conformance::Sketch divider(float end) { return block({-0.2F, 0, -8}, {0.2F, 3, end}); }

  NavMesh bake(const BakeDesc& desc = {}) { return NavMesh::bake(*world, desc).value(); }

  static Path pathOn(const NavMesh& mesh, Vec3 start = {-5, 0, 0}, Vec3 goal = {5, 0, 0}) {
    Path path;
    EXPECT_TRUE(mesh.findPath(start, goal, path));
    return path;
  }

  static bool canStand(const NavMesh& mesh, Vec3 feet) {
    return mesh.nearest(feet, 0.2F).value().has_value();
  }

 private:
  std::mt19937 random_{1};
  int frames_{};
};

}  // namespace keel::nav
