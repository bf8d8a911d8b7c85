// Gives each contact a penetration slop that follows the size of its bodies.
//
// Jolt has one slop for a whole system. A marble needs that to be tight, but then every crate in a
// pile is pushed out in every step, which makes the step a quarter slower. Only Jolt's position
// solve reads the slop, so while that runs, each contact's points are moved apart by the rest of
// its slop. Jolt still caches and reports the true overlap.
#pragma once

#include <cstddef>

#include "jolt/common/solver.hpp"
#include "keel/solver/memory.hpp"

namespace keel::jolt {

/// The system's own slop, in metres: a twentieth of the smallest body that Keel is tuned for.
inline constexpr float kLeastSlop = 0.0005F;

class ContactSlop {
 public:
  void makeRoom(std::size_t contacts);
  void shrinkToFit();

  /// Call it between the velocity solve and the position solve.
  void loosen(JPH::ContactConstraintManager& manager);

  /// Puts the points back, after the position solve.
  void restore();

  /// How many points had more than the least slop in the last step that solved anything.
  std::size_t loosenedPoints() const { return points_.size(); }

 private:
  struct MovedPoint {
    JPH::Float3* place;
    JPH::Float3 truth;
  };

  detail::Vector<MovedPoint> points_;
  bool loose_{};
};

}  // namespace keel::jolt
