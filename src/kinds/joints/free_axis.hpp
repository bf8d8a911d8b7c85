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

/// Returns a hinge's or a slider's limits and motor. Other kinds have neither.
FreeAxis freeAxisOf(const JointKind& kind);

/// Returns a hinge or a slider with its limits and motor replaced, and any other kind unchanged.
JointKind withFreeAxis(const JointKind& kind, const FreeAxis& axis);

constexpr bool hasFreeAxis(JointType type) {
  return type == JointType::Hinge || type == JointType::Slider;
}

}  // namespace keel::detail
