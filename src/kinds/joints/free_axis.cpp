#include "kinds/joints/free_axis.hpp"

namespace keel::detail {

FreeAxis freeAxisOf(const JointKind& kind) {
  if (const auto* hinge = kind.as<HingeJoint>()) return {hinge->limits, hinge->motor};
  if (const auto* slider = kind.as<SliderJoint>()) return {slider->limits, slider->motor};
  if (const auto* wheel = kind.as<WheelJoint>()) return {wheel->limits, wheel->motor};
  if (const auto* rod = kind.as<DistanceJoint>()) return {rod->limits};
  return {};
}

JointKind withFreeAxis(const JointKind& kind, const FreeAxis& axis) {
  if (const auto* hinge = kind.as<HingeJoint>())
    return HingeJoint{hinge->axis, axis.limits, axis.motor};
  if (const auto* slider = kind.as<SliderJoint>())
    return SliderJoint{slider->axis, axis.limits, axis.motor};
  if (const auto* wheel = kind.as<WheelJoint>()) {
    WheelJoint edited = *wheel;
    edited.limits = axis.limits;
    edited.motor = axis.motor;
    return edited;
  }
  return kind.type() == JointType::Distance ? DistanceJoint{axis.limits} : kind;
}

}  // namespace keel::detail
