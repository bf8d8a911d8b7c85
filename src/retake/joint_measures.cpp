#include "retake/joint_measures.hpp"

#include <algorithm>
#include <cmath>

namespace keel::detail {

float overloadOf(const World& world, const JointSpec& spec, const JointReaction& impulse) {
  const auto over = [&](Vec3 part, float most) {
    return part == Vec3{} ? 0 : length(part) / (most * world.state.lastDt);
  };
  return std::max(over(impulse.force, spec.desc.breakForce * world.si.force),
                  over(impulse.torque, spec.desc.breakTorque * world.si.torque));
}

jacobian::JointPose poseBetween(const SolverJoint& joint, const Flight& a, const Flight& b) {
  const Vec3 toA = a.pose.rotation * joint.frameA.position;
  const Vec3 toB = b.pose.rotation * joint.frameB.position;
  return {a.pose.rotation * joint.frameA.rotation, b.pose.rotation * joint.frameB.rotation,
          toA - a.pose.rotation * a.pivot, toB - b.pose.rotation * b.pivot,
          (b.pose.position - a.pose.position) + (toB - toA)};
}

float nearAngleOf(const JointRecord& joint) {
  const Limits range = joint.spec->solver.limits.value_or(Limits{});
  return joint.spec->countsTurns ? joint.nearAngle : (range.min + range.max) / 2;
}

float angleAbout(Vec3 axis, Vec3 from, Vec3 to) {
  return portable::atan2(dot(cross(from, to), axis), dot(partAcross(from, axis), to));
}

float spinAbout(const jacobian::JointPose& pose, const Flight& a, const Flight& b) {
  return dot(b.angular - a.angular, pose.frameA * Vec3{0, 0, 1});
}

float strainOf(const SolverJoint& joint, const jacobian::Rows& rows, float reach) {
  constexpr float kUnseenAngle = 0.03F;
  float strain = 0;
  for (const jacobian::Row& row : rows) {
    const float unseen = row.isLinear() ? unseenGap(reach) : kUnseenAngle;
    strain = std::max(strain, std::abs(errorOf(row, joint)) / unseen);
  }
  return strain;
}

// The two principal moments across the arm have a known sum and product.
float swingMomentOf(const MassProperties& mass, Quat rotation, Vec3 arm, Dimension dimension) {
  if (dimension == Dimension::Two) return mass.moments.z;
  const Vec3 along = normalized(inverse(rotation * mass.axes) * arm);
  const Vec3 shares = along == Vec3{} ? Vec3{1, 0, 0} : times(along, along);
  const double x = mass.moments.x;
  const double y = mass.moments.y;
  const double z = mass.moments.z;
  const double mean = (shares.x * (y + z) + shares.y * (x + z) + shares.z * (x + y)) / 2;
  const double product = shares.x * y * z + shares.y * x * z + shares.z * x * y;
  return static_cast<float>(product / (mean + std::sqrt(std::max(mean * mean - product, 0.0))));
}

}  // namespace keel::detail
