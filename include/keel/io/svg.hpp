// A picture of a world and of where its bodies have been, with no window. Link keel::io.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "keel/debug_draw.hpp"
#include "keel/io/path.hpp"
#include "keel/result.hpp"

namespace keel::io {

/// The paths of bodies' origins. Each keeps a bounded number of points, however long the run.
class Trails {
 public:
  /// Bodies that begin to move once this many have a trail get none.
  static constexpr std::size_t kMaxBodies = 500;

  /// Extends the trails of the bodies that moved. Call it after each step.
  void record(const PhysicsWorld& world);

  const std::map<BodyId, std::vector<Vec3>>& byBody() const { return trails_; }

 private:
  struct Sampling {
    std::size_t steps{}, stride{1};  ///< Every `stride`th step has a point, and so has the last.
  };

  std::map<BodyId, std::vector<Vec3>> trails_;
  std::map<BodyId, Sampling> samplings_;
};

/// An SVG document of `debugDraw`'s lines over the trails, fitted to the page. A 2D world is seen
/// face on, and a 3D one from above and to one side, with no perspective and nothing hidden. Each
/// body's lines have its name as their title.
std::string formatSvg(const PhysicsWorld& world, const Trails& trails = {},
                      const DebugDrawOptions& options = {});

/// Replaces the file atomically. Fails with `InvalidArgument` if it cannot be written.
[[nodiscard]] Result<> writeSvg(const Path& file, const PhysicsWorld& world,
                                const Trails& trails = {}, const DebugDrawOptions& options = {});

}  // namespace keel::io
