// The limits and the motor that several kinds of joint have in common.
#pragma once

#include <optional>

#include "keel/joint_desc.hpp"

namespace keel::detail {

/// What `Joint::setLimits` and `setMotor` edit.
struct FreeAxis {
  std::optional<Limits> limits{};
  std::optional<Motor> motor{};
};

/// Returns those of the two that the kind has.
FreeAxis freeAxisOf(const JointKind& kind);

/// Returns the kind with those of the two that it has replaced.
JointKind withFreeAxis(const JointKind& kind, const FreeAxis& axis);

}  // namespace keel::detail
