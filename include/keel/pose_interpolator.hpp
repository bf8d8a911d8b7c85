// Keeps a renderer's transforms up to date, however many steps a frame takes.
#pragma once

#include <span>
#include <vector>

#include "keel/events.hpp"
#include "keel/math.hpp"

namespace keel {

/// Tracks the bodies whose drawn pose is out of date.
///
/// `PhysicsWorld::movedBodies` covers one step, so on its own it loses a body that stopped or was
/// teleported in an earlier step of the same frame.
class PoseInterpolator {
 public:
  /// Records one step's motion. Call it after every step, with `world.movedBodies()`.
  void record(std::span<const MovedBody> moved);

  /// Shifts the stored poses. Call it with each `PhysicsWorld::shiftOrigin`, and the same point.
  void shiftOrigin(Vec3 point);

  /// Call it once a frame. Calls `visit(BodyId, std::uint64_t userData, Pose)` for each body that
  /// is moving, with its pose at `alpha`, and once for each that has stopped, with its final pose.
  /// A body that was removed since it last moved is visited too.
  template <class F>
  void present(float alpha, F&& visit) {
    for (const MovedBody& body : stopped_) visit(body.body, body.userData, body.current);
    stopped_.clear();
    for (const MovedBody& body : moving_) {
      visit(body.body, body.userData, interpolate(body.previous, body.current, alpha));
    }
  }

 private:
  // Each list is sorted by id, and no body is both moving and stopped.
  std::vector<MovedBody> moving_, stopped_, scratch_;
};

}  // namespace keel
