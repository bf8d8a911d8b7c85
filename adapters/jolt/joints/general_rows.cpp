#include "general_rows.hpp"

#include <algorithm>
#include <cmath>

namespace keel::jolt {
namespace {

constexpr std::uint8_t kFirstAngle = 3;
constexpr std::uint8_t kDistance = 6;
constexpr std::uint8_t kSwing = 7;

JointAxis freedomAt(const SolverGeneralJoint& joint, std::size_t index) {
  if (index < kFirstAngle) return joint.linear[index];
  if (index < kDistance) return joint.angular[index - kFirstAngle];
  const std::optional<RadialLimit>& radial = index == kDistance ? joint.distance : joint.swing;
  return radial ? JointAxis{radial->limits, radial->softness} : JointAxis{};
}

JPH::Vec3 unit(std::size_t index) {
  return {index == 0 ? 1.0F : 0.0F, index == 1 ? 1.0F : 0.0F, index == 2 ? 1.0F : 0.0F};
}

JPH::Vec3 unit(Axis axis) { return unit(static_cast<std::size_t>(axis)); }

// For a radial limit that stands at 0, where any direction across its axis will do.
JPH::Vec3 across(std::optional<Axis> axis) { return unit(axis == Axis::X ? Axis::Y : Axis::X); }

float nearest(float angle, float to) { return to + std::remainder(angle - to, 2 * kPi); }
float middleOf(Limits range) { return (range.min + range.max) / 2; }

// An angle, as twice that of the point (x, y). The two change at `dx` and `dy` dotted with the
// relative spin. All is in frame A.
struct HalfAngle {
  float x, y;
  JPH::Vec3 dx, dy;
};

HalfAngle twistAbout(JPH::QuatArg relative, JPH::Vec3Arg axis) {
  const JPH::Vec3 v = relative.GetXYZ();
  return {relative.GetW(), v.Dot(axis), -v / 2, (relative.GetW() * axis + v.Cross(axis)) / 2};
}

// The twist about `axis` of the shortest turn between the two copies of `spinAxis`.
HalfAngle tiltAbout(JPH::QuatArg relative, JPH::Vec3Arg axis, JPH::Vec3Arg spinAxis) {
  constexpr float kOpposed = 1e-4F;  // there, the whole rotation is one of the shortest turns
  const JPH::Vec3 half = relative * spinAxis / 2;
  const float xSquared = 0.5F + half.Dot(spinAxis);
  if (xSquared < kOpposed) return twistAbout(relative, axis);

  const JPH::Vec3 towards = axis.Cross(spinAxis);
  const float x = std::sqrt(xSquared);
  const float y = half.Dot(towards) / x;
  const JPH::Vec3 dx = half.Cross(spinAxis) / (2 * x);
  return {x, y, dx, (half.Cross(towards) - y * dx) / x};
}

Row measureAngle(const Stance& stance, const HalfAngle& half, float middle) {
  constexpr float kNearOrigin = 0.01F;  // squared; the row fades out inside it
  const float radiusSquared = std::max(half.x * half.x + half.y * half.y, kNearOrigin);
  return turning(stance.frameA * ((half.x * half.dy - half.y * half.dx) * (2 / radiusSquared)),
                 nearest(2 * JPH::ATan2(half.y, half.x), middle));
}

// The angle has no meaning where the point reaches the origin, but its distance from a line does.
// That in turn stops growing at half a turn off, so far from the line the angle is used.
Row holdAngle(const Stance& stance, const HalfAngle& half, float angle) {
  constexpr float kFar = 0.5F;
  const float sine = JPH::Sin(angle / 2);
  const float cosine = JPH::Cos(angle / 2);
  const float off = cosine * half.y - sine * half.x;
  if (std::abs(off) > kFar) {
    Row row = measureAngle(stance, half, angle);
    row.value -= angle;
    return row;
  }
  const float scale = half.x * cosine + half.y * sine < 0 ? -2 : 2;
  return turning(stance.frameA * (scale * (cosine * half.dy - sine * half.dx)), scale * off);
}

Row angleRow(const SolverGeneralJoint& joint, const Stance& stance, JPH::QuatArg relative,
             Freedom freedom) {
  const std::size_t index = freedom.index - kFirstAngle;
  const JointAxis& axis = joint.angular[index];

  // A drive with only a speed to keep needs no angle, so it works however the frames lie.
  if (!axis.limits && axis.drive->stiffness == 0) return turning(stance.frameA * unit(index), 0);

  const HalfAngle half = joint.spinAxis && joint.spinAxis != static_cast<Axis>(index)
                             ? tiltAbout(relative, unit(index), unit(*joint.spinAxis))
                             : twistAbout(relative, unit(index));
  if (freedom.rule == Row::Rule::Hold) return holdAngle(stance, half, axis.limits->min);
  return measureAngle(stance, half, middleOf(axis.limits.value_or(Limits{})));
}

Row distanceRow(const Stance& stance, std::optional<Axis> axis) {
  JPH::Vec3 offset = stance.frameA.Conjugated() * stance.gap;
  if (axis) offset -= unit(*axis) * offset.Dot(unit(*axis));
  return moving(stance, stance.frameA * offset.NormalizedOr(across(axis)));
}

Row swingRow(const Stance& stance, JPH::QuatArg relative, std::optional<Axis> axis) {
  const JPH::Vec3 outwards = axis ? unit(*axis).Cross(relative * unit(*axis)) : relative.GetXYZ();
  const float angle = axis ? JPH::ATan2(outwards.Length(), unit(*axis).Dot(relative * unit(*axis)))
                           : 2 * JPH::ATan2(outwards.Length(), relative.GetW());
  return turning(stance.frameA * outwards.NormalizedOr(across(axis)), angle);
}

}  // namespace

Freedoms freedomsOf(const SolverGeneralJoint& joint) {
  Freedoms freedoms;
  Freedoms yielding;
  const auto include = [&](std::uint8_t index) {
    const JointAxis axis = freedomAt(joint, index);
    if (axis.limits && axis.limits->min == axis.limits->max && !axis.softness) {
      freedoms.push_back({index, Row::Rule::Hold});
    } else if (axis.limits || axis.drive) {
      yielding.push_back({index, Row::Rule::Yield});
    }
  };
  for (std::uint8_t index = kFirstAngle; index < kDistance; ++index) include(index);
  for (std::uint8_t index = 0; index < kFirstAngle; ++index) include(index);
  include(kSwing);
  include(kDistance);
  for (const Freedom freedom : yielding) freedoms.push_back(freedom);
  return freedoms;
}

Rows generalRows(const SolverGeneralJoint& joint, const Stance& stance) {
  const JPH::Quat relative = (stance.frameA.Conjugated() * stance.frameB).EnsureWPositive();
  Rows rows;
  for (const Freedom freedom : freedomsOf(joint)) {
    Row row;
    if (freedom.index >= kFirstAngle && freedom.index < kDistance) {
      row = angleRow(joint, stance, relative, freedom);
    } else {
      row = freedom.index == kSwing      ? swingRow(stance, relative, joint.swing->axis)
            : freedom.index == kDistance ? distanceRow(stance, joint.distance->axis)
                                         : moving(stance, stance.frameA * unit(freedom.index));
      if (freedom.rule == Row::Rule::Hold) row.value -= freedomAt(joint, freedom.index).limits->min;
    }
    row.rule = freedom.rule;
    row.freedom = freedom.index;
    rows.push_back(row);
  }
  return rows;
}

JointAxis axisAt(const SolverGeneralJoint& joint, const Row& row) {
  JointAxis axis = freedomAt(joint, row.freedom);
  if (axis.drive && row.freedom >= kFirstAngle) {
    axis.drive->targetPosition =
        nearest(axis.drive->targetPosition, axis.limits ? middleOf(*axis.limits) : row.value);
  }
  return axis;
}

}  // namespace keel::jolt
