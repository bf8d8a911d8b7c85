// A 3D joint as rows of a Jacobian, each of which restricts one direction of its bodies' motion.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "keel/solver/joint_access.hpp"
#include "kit/spatial/vector3.hpp"

namespace keel::kit {

/// Where a joint's two ends are, in world space.
struct JointPose {
  Quat frameA, frameB;  ///< The rotations of the joint's frames.
  Vec3f armA, armB;     ///< From each centre of mass to its anchor.
  Vec3f gap;            ///< From anchor A to anchor B.
};

/// The solver's own functions, since those of the C library differ between platforms.
struct Trigonometry {
  float (*sin)(float), (*cos)(float), (*atan)(float), (*atan2)(float, float);
};

/// `value` changes at the rate `linear·(vB - vA) + angularB·wB - angularA·wA`.
struct Row {
  enum class Kind : std::uint8_t {
    Lock,   ///< Keeps `value` at 0. These rows come first.
    Motor,  ///< Drives the rate towards the motor's speed.
    Limit,  ///< Keeps `value` from going below 0.
    Axis,   ///< `value` is the position of a general joint's `dof`, which has an `AxisResponse`.
  };

  Vec3f linear, angularA, angularB;
  float value{};
  Kind kind{};
  std::uint8_t dof{};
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

inline Row angularRow(Vec3f axis, float angle, Row::Kind kind = Row::Kind::Lock) {
  return {{}, axis, axis, angle, kind};
}

/// The direction turns with body A, which therefore feels the row at B's anchor.
inline Row linearRow(const JointPose& pose, Vec3f direction, Row::Kind kind = Row::Kind::Lock) {
  return {direction, cross(pose.armA + pose.gap, direction), cross(pose.armB, direction),
          dot(pose.gap, direction), kind};
}

/// Which rows a joint has does not depend on its pose, and a spring has none. The limits of a hinge
/// or of a spherical joint must lie within half a turn of 0.
Rows rowsOf(const SolverJoint& joint, const JointPose& pose, const Trigonometry& trig);

}  // namespace keel::kit
