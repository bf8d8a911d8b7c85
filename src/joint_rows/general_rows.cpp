// The rows of a general joint.
#include <algorithm>
#include <cmath>

#include "joint_rows/rows.hpp"

namespace keel::detail::jacobian {
namespace {

constexpr std::uint8_t kFirstAngle = 3;
constexpr std::uint8_t kDistance = 6;
constexpr std::uint8_t kSwing = 7;

JointAxis axisOfDof(const SolverGeneralJoint& joint, std::size_t index) {
  if (index < kFirstAngle) return joint.linear[index];
  if (index < kDistance) return joint.angular[index - kFirstAngle];
  const std::optional<RadialLimit>& radial = index == kDistance ? joint.distance : joint.swing;
  return radial ? JointAxis{radial->limits, radial->softness} : JointAxis{};
}

Vec3 unit(std::size_t index) { return std::array{kAxisX, kAxisY, kAxisZ}[index]; }
Vec3 unit(Axis axis) { return unit(static_cast<std::size_t>(axis)); }

// A direction for a radial limit that stands at 0, where any direction across its axis will do.
Vec3 across(std::optional<Axis> axis) { return axis == Axis::X ? kAxisY : kAxisX; }

float middleOf(Limits range) { return (range.min + range.max) / 2; }

// An angle, as twice the polar angle of the point (x, y). The coordinates change at `dx` and `dy`
// dotted with the relative angular velocity. Everything is in frame A.
struct HalfAngle {
  float x, y;
  Vec3 dx, dy;
};

struct GeneralRowBuilder {
  const SolverGeneralJoint& joint;
  const JointPose& pose;
  Quat relative{shortest(inverse(pose.frameA) * pose.frameB)};

  HalfAngle twistAbout(Vec3 axis) const {
    const Vec3 v = vectorPart(relative);
    return {relative.w, dot(v, axis), -v / 2, (axis * relative.w + cross(v, axis)) / 2};
  }

  // The twist about `axis` of the shortest turn between the two copies of `spinAxis`.
  HalfAngle tiltAbout(Vec3 axis, Vec3 spinAxis) const {
    constexpr float kOpposed = 1e-4F;  // there, the whole rotation is one of the shortest turns
    const Vec3 half = relative * spinAxis / 2;
    const float xSquared = 0.5F + dot(half, spinAxis);
    if (xSquared < kOpposed) return twistAbout(axis);

    const Vec3 towards = cross(axis, spinAxis);
    const float x = std::sqrt(xSquared);
    const float y = dot(half, towards) / x;
    const Vec3 dx = cross(half, spinAxis) / (2 * x);
    return {x, y, dx, (cross(half, towards) - dx * y) / x};
  }

  Row measureAngle(const HalfAngle& half, float middle) const {
    constexpr float kNearOrigin = 0.01F;  // a squared radius, inside which the row fades out
    const float radiusSquared = std::max(half.x * half.x + half.y * half.y, kNearOrigin);
    return angularRow(pose.frameA * ((half.dy * half.x - half.dx * half.y) * (2 / radiusSquared)),
                      nearest(2 * portable::atan2(half.y, half.x), middle));
  }

  // The angle has no meaning where the point reaches the origin, but its distance from a line does.
  // That distance stops growing at half a turn off, so far from the line the angle is used.
  Row lockAngle(const HalfAngle& half, float angle) const {
    constexpr float kFar = 0.5F;
    const float sine = portable::sin(angle / 2);
    const float cosine = portable::cos(angle / 2);
    const float off = cosine * half.y - sine * half.x;
    if (std::abs(off) > kFar) {
      Row row = measureAngle(half, angle);
      row.value -= angle;
      return row;
    }
    const float scale = half.x * cosine + half.y * sine < 0 ? -2 : 2;
    return angularRow(pose.frameA * ((half.dy * cosine - half.dx * sine) * scale), scale * off);
  }

  Row angleRow(std::size_t index, bool locked) const {
    const JointAxis& axis = joint.angular[index];

    // A drive with only a speed to keep needs no angle, so it works however the frames lie.
    if (!axis.limits && axis.drive->stiffness == 0) return angularRow(pose.frameA * unit(index), 0);

    const HalfAngle half = joint.spinAxis && joint.spinAxis != static_cast<Axis>(index)
                               ? tiltAbout(unit(index), unit(*joint.spinAxis))
                               : twistAbout(unit(index));
    if (locked) return lockAngle(half, axis.limits->min);
    return measureAngle(half, middleOf(axis.limits.value_or(Limits{})));
  }

  Row distanceRow(std::optional<Axis> axis) const {
    Vec3 offset = inverse(pose.frameA) * pose.gap;
    if (axis) offset -= unit(*axis) * dot(offset, unit(*axis));
    return linearRow(pose, pose.frameA * normalizedOr(offset, across(axis)));
  }

  Row swingRow(std::optional<Axis> axis) const {
    const Vec3 outwards = axis ? cross(unit(*axis), relative * unit(*axis)) : vectorPart(relative);
    const float angle =
        axis ? portable::atan2(length(outwards), dot(unit(*axis), relative * unit(*axis)))
             : 2 * portable::atan2(length(outwards), relative.w);
    return angularRow(pose.frameA * normalizedOr(outwards, across(axis)), angle);
  }

  Row rowFor(std::size_t dof, bool locked) const {
    if (dof >= kFirstAngle && dof < kDistance) return angleRow(dof - kFirstAngle, locked);
    Row row = dof == kSwing      ? swingRow(joint.swing->axis)
              : dof == kDistance ? distanceRow(joint.distance->axis)
                                 : linearRow(pose, pose.frameA * unit(dof));
    if (locked) row.value -= axisOfDof(joint, dof).limits->min;
    return row;
  }
};

}  // namespace

RowList<RowRole> layoutOf(const SolverGeneralJoint& joint) {
  constexpr std::array<std::uint8_t, kMaxRows> kAnglesFirst{3, 4, 5, 0, 1, 2, kSwing, kDistance};
  RowList<RowRole> layout;
  RowList<RowRole> unlocked;
  for (const std::uint8_t dof : kAnglesFirst) {
    const JointAxis axis = axisOfDof(joint, dof);
    if (axis.limits && axis.limits->min == axis.limits->max && !axis.softness) {
      layout.add({Row::Kind::Lock, dof});
    } else if (axis.limits || axis.drive) {
      unlocked.add({Row::Kind::Axis, dof});
    }
  }
  for (const RowRole role : unlocked) layout.add(role);
  return layout;
}

void addGeneralRows(const SolverGeneralJoint& joint, const JointPose& pose, Rows& rows) {
  const GeneralRowBuilder builder{joint, pose};
  for (const auto [kind, dof] : layoutOf(joint)) {
    const Row row = builder.rowFor(dof, kind == Row::Kind::Lock);
    rows.add({row.linear, row.angularA, row.angularB, row.value, kind, dof});
  }
}

JointAxis axisAt(const SolverGeneralJoint& joint, const Row& row) {
  JointAxis axis = axisOfDof(joint, row.dof);
  if (axis.drive && row.dof >= kFirstAngle) {
    axis.drive->targetPosition =
        nearest(axis.drive->targetPosition, axis.limits ? middleOf(*axis.limits) : row.value);
  }
  return axis;
}

}  // namespace keel::detail::jacobian
