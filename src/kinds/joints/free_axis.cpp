#include "kinds/joints/free_axis.hpp"

namespace keel::detail {

FreeAxis freeAxisOf(const JointKind& kind) {
  if (const auto* hinge = kind.as<HingeJoint>()) return {hinge->limits, hinge->motor};
  if (const auto* slider = kind.as<SliderJoint>()) return {slider->limits, slider->motor};
  return {};
}

JointKind withFreeAxis(const JointKind& kind, const FreeAxis& axis) {
  if (const auto* hinge = kind.as<HingeJoint>())
    return HingeJoint{hinge->axis, axis.limits, axis.motor};
  if (const auto* slider = kind.as<SliderJoint>())
    return SliderJoint{slider->axis, axis.limits, axis.motor};
  return kind;
}

}  // namespace keel::detail
