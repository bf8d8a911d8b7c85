// The springs and motors that only the core solves, as rows.
#pragma once

#include <array>
#include <cstddef>

#include "retake/joint_measures.hpp"

namespace keel::detail {

/// A row that gives the impulse `stiffness * (target - rate)`.
struct SoftRow {
  jacobian::Row row{};
  double target{}, stiffness{kInfinity};
};

/// Returns the row of a spring and damper over `seconds`. It is implicit: it acts on the position
/// and the speed with which the time ends.
SoftRow springRow(const jacobian::Row& row, double stiffness, double damping, float stretch,
                  float speed, float seconds);

/// One row, or three at right angles, with a cap on the size of their whole force or torque.
struct Actuator {
  std::array<SoftRow, 3> rows{};
  std::size_t count{};
  float maxEffort{kInfinity};
  bool rigid{};  ///< It acts in every solve, as a lock does, and not only once in each part.
};

/// What a joint has to move: a body and all that is jointed to it, about the joint's anchor.
struct Burden {
  float mass{}, moment{};
};

using Actuators = std::array<Actuator, 3>;

/// Returns the actuators of a joint that `needsCore`. Those that it lacks have no rows.
Actuators actuatorsOf(const World& world, const JointSpec& spec, const jacobian::JointPose& pose,
                      const jacobian::Rows& rows, Burden burden, float seconds);

}  // namespace keel::detail
