// What the kinds of joint have in common.
#pragma once

#include <optional>

#include "keel/joint_desc.hpp"

namespace keel::detail {

template <class Visitor>
decltype(auto) visitKind(const JointKind& kind, Visitor&& visit) {
  switch (kind.type()) {
    case JointType::Fixed: break;
    case JointType::Hinge: return visit(*kind.as<HingeJoint>());
    case JointType::Slider: return visit(*kind.as<SliderJoint>());
    case JointType::Rope: return visit(*kind.as<RopeJoint>());
    case JointType::Spring: return visit(*kind.as<SpringJoint>());
    case JointType::Spherical: return visit(*kind.as<SphericalJoint>());
    case JointType::General: return visit(*kind.as<GeneralJoint>());
  }
  return visit(FixedJoint{});
}

/// The one free axis of a hinge or a slider.
struct FreeAxis {
  std::optional<Limits> limits{};
  std::optional<Motor> motor{};
};

/// Empty of both for other kinds.
FreeAxis freeAxisOf(const JointKind& kind);

/// Other kinds come back as they are.
JointKind withFreeAxis(const JointKind& kind, const FreeAxis& axis);

constexpr bool hasFreeAxis(JointType type) {
  return type == JointType::Hinge || type == JointType::Slider;
}

}  // namespace keel::detail
