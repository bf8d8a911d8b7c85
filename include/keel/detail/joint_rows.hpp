// A joint as rows of a Jacobian, each of which restricts one direction of its bodies' motion. The
// core and the adapters' own joint classes both solve these, so a joint means the same to all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "keel/solver/joint_access.hpp"

namespace keel::detail::jacobian {

/// Where a joint's two ends are, in world space.
struct JointPose {
  Quat frameA, frameB;  ///< The rotations of the joint's frames.
  Vec3 armA, armB;      ///< From each centre of mass to its anchor.
  Vec3 gap;             ///< From anchor A to anchor B.
};

/// `value` changes at the rate `linear·(vB - vA) + angularB·wB - angularA·wA`. Only a pulley pulls
/// its two bodies in different directions, and so has the further term `-skew·vA`.
struct Row {
  enum class Kind : std::uint8_t {
    Lock,   ///< Keeps `value` at 0. These rows come first.
    Motor,  ///< Drives the rate towards the motor's speed.
    Limit,  ///< Keeps `value` from going below 0.
    Axis,   ///< `value` is the position of a general joint's `dof`, which has an `AxisResponse`.
  };

  Vec3 linear, angularA, angularB;
  float value{};
  Kind kind{};
  std::uint8_t dof{};
  Vec3 skew{};

  /// Whether `value` is a length, and not an angle.
  bool isLinear() const { return linear != Vec3{} || skew != Vec3{}; }
};

inline constexpr std::size_t kMaxRows = 8;

/// A list with one element for each of a joint's rows. It never allocates.
template <class T>
struct RowList {
  std::array<T, kMaxRows> items{};
  std::size_t count{};

  void add(const T& item) { items[count++] = item; }
  const T* begin() const { return items.data(); }
  const T* end() const { return items.data() + count; }
};

using Rows = RowList<Row>;

/// The index of a hinge's or a slider's motor row. Its lower and upper limit rows follow it.
inline constexpr std::size_t kMotorRow = 5;

/// A spherical joint's swing is locked if its cone is narrower than this.
inline constexpr float kLockedAngle = 0.5F * (kPi / 180);

/// Which rows a joint has does not depend on its pose. A spring has none, and nor has a kind that
/// only the core solves. A hinge's angle, or a spherical joint's twist, is taken on the turn
/// nearest `nearAngle`.
Rows rowsOf(const SolverJoint& joint, const JointPose& pose, float nearAngle = 0);

// A general joint has eight degrees of freedom: three offsets, three angles, the distance and the
// swing. Each one that is locked, limited or driven gives one row.

struct RowRole {
  Row::Kind kind;
  std::uint8_t dof;

  bool operator==(const RowRole&) const = default;
};

/// Returns the role of each of the joint's rows, in their order.
RowList<RowRole> layoutOf(const SolverGeneralJoint& joint);

/// The limits and drive of an `Axis` row. An angular target is moved to the turn that it is to be
/// sought on.
JointAxis axisAt(const SolverGeneralJoint& joint, const Row& row);

/// Returns how far the row is from holding, with the sign of its value. That is 0 for a motor, and
/// for a soft limit.
float errorOf(const Row& row, const SolverJoint& joint);

}  // namespace keel::detail::jacobian
