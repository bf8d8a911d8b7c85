// Draws a world with fixed-function OpenGL: its debug lines, over its solids in the same colours.
#pragma once

#include <map>
#include <vector>

#include "keel/debug_draw.hpp"
#include "keel/world.hpp"

namespace keel::sandbox {

/// Multiplies OpenGL's current matrix.
void transformBy(const Pose& pose);

class Renderer {
 public:
  void draw(PhysicsWorld& world, const DebugDrawOptions& options);

 private:
  struct Corner {
    Vec3 normal, position;
  };

  struct Solid {
    Shape shape;
    Vec3 scale;
    std::vector<Corner> triangles;
    bool seen{};
  };

  const Solid& solidOf(ColliderId id, const ColliderDesc& desc, const WorldOptions& options);
  void drawSolids(PhysicsWorld& world, bool planar);
  void drawLines(bool overlays) const;

  std::vector<DebugLine> lines_;
  std::map<ColliderId, Solid> solids_;
};

}  // namespace keel::sandbox
