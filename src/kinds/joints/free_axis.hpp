// The limits and the motor that hinges and sliders have in common.
#pragma once

#include <optional>

#include "keel/joint_desc.hpp"

namespace keel::detail {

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
