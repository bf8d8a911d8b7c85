// Levels for the navigation tests, which run in each 3D world.
#pragma once

#include "conformance/fixture.hpp"
#include "keel/nav/nav_mesh.hpp"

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
};

}  // namespace keel::nav
