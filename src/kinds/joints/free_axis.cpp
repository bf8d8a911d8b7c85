#include "kinds/joints/free_axis.hpp"

namespace keel {

std::string_view toString(JointType type) {
  switch (type) {
    case JointType::Fixed: return "FixedJoint";
    case JointType::Hinge: return "HingeJoint";
    case JointType::Slider: return "SliderJoint";
    case JointType::Rope: return "RopeJoint";
    case JointType::Spring: return "SpringJoint";
    case JointType::Spherical: return "SphericalJoint";
    case JointType::General: return "GeneralJoint";
  }
  return "Unknown";
}

JointKind::JointKind(const GeneralJoint& general)
    : type_(JointType::General), general_(std::make_shared<const GeneralJoint>(general)) {}

bool JointKind::operator==(const JointKind& other) const {
  return type_ == other.type_ && detail::visitKind(*this, [&other]<class Kind>(const Kind& kind) {
           return kind == *other.as<Kind>();
         });
}

detail::FreeAxis detail::freeAxisOf(const JointKind& kind) {
  if (const auto* hinge = kind.as<HingeJoint>()) return {hinge->limits, hinge->motor};
  if (const auto* slider = kind.as<SliderJoint>()) return {slider->limits, slider->motor};
  return {};
}

JointKind detail::withFreeAxis(const JointKind& kind, const FreeAxis& axis) {
  if (const auto* hinge = kind.as<HingeJoint>())
    return HingeJoint{hinge->axis, axis.limits, axis.motor};
  if (const auto* slider = kind.as<SliderJoint>())
    return SliderJoint{slider->axis, axis.limits, axis.motor};
  return kind;
}

}  // namespace keel
