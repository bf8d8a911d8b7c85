// Recognises Keel's simpler joint kinds among general joints. A drive is a spring and a motor is
// not, so a joint with a drive stays general.
#include <algorithm>
#include <array>

#include "modules/io/gltf/placement.hpp"
#include "modules/io/gltf/rigid_bodies.hpp"

namespace keel::io::detail::gltf {
namespace {

using Triple = std::array<JointAxis, 3>;

bool isLocked(const JointAxis& axis) { return axis == JointAxis{.limits = Limits{}}; }
bool isFree(const JointAxis& axis) { return axis == JointAxis{}; }
bool isPlain(const JointAxis& axis) { return !axis.softness && !axis.drive; }

Vec3 unit(std::size_t axis) { return Affine{}.axes[axis]; }

// Returns the axis with no softness or drive whose two companions pass `test`, if there is one.
std::optional<std::size_t> oddOneOut(const Triple& axes, bool (*test)(const JointAxis&)) {
  for (std::size_t at = 0; at < 3; ++at) {
    if (test(axes[(at + 1) % 3]) && test(axes[(at + 2) % 3]) && isPlain(axes[at])) return at;
  }
  return std::nullopt;
}

std::optional<JointKind> asTether(const GeneralJoint& joint) {
  if (!joint.distance || joint.distance->axis || joint != GeneralJoint{.distance = joint.distance})
    return std::nullopt;
  const auto& [axis, limits, softness] = *joint.distance;
  if (!softness && limits.min <= 0 && limits.max < kInfinity) return RopeJoint{limits.max};
  if (softness && limits.min == limits.max)
    return SpringJoint{limits.max, softness->stiffness, softness->damping};
  return std::nullopt;
}

std::optional<JointKind> asBall(const GeneralJoint& joint) {
  if (!joint.swing) {
    return std::ranges::all_of(joint.angular, isFree) ? std::optional<JointKind>(SphericalJoint{})
                                                      : std::nullopt;
  }
  const auto& [axis, limits, softness] = *joint.swing;
  if (!axis || limits.min > 0 || softness) return std::nullopt;
  const auto at = static_cast<std::size_t>(*axis);
  if (!isFree(joint.angular[(at + 1) % 3]) || !isFree(joint.angular[(at + 2) % 3]) ||
      !isPlain(joint.angular[at])) {
    return std::nullopt;
  }
  return SphericalJoint{unit(at), limits.max, joint.angular[at].limits};
}

std::optional<JointKind> asPlainKind(const GeneralJoint& joint) {
  if (joint.distance) return asTether(joint);
  const bool pinned = std::ranges::all_of(joint.linear, isLocked);
  if (!joint.swing && std::ranges::all_of(joint.angular, isLocked)) {
    if (pinned) return FixedJoint{};
    const std::optional<std::size_t> at = oddOneOut(joint.linear, isLocked);
    if (at) return SliderJoint{unit(*at), joint.linear[*at].limits};
  }
  if (!pinned) return std::nullopt;
  if (const auto at = oddOneOut(joint.angular, isLocked); at && !joint.swing)
    return HingeJoint{unit(*at), joint.angular[*at].limits};
  return asBall(joint);
}

}  // namespace

JointShape simplest(GeneralJoint joint) {
  Vec3 shift;
  for (std::size_t at = 0; at < 3 && !joint.distance; ++at) {
    JointAxis& axis = joint.linear[at];
    if (!axis.limits || axis.limits->min != axis.limits->max || !isPlain(axis)) continue;
    shift += unit(at) * axis.limits->min;
    axis.limits = Limits{};
  }
  return {asPlainKind(joint).value_or(joint), shift};
}

}  // namespace keel::io::detail::gltf
