// A rotation is kept as it was written, and so may be only nearly of unit length.
#pragma once

#include "keel/math.hpp"

namespace keel::detail {

/// Returns the pose in the form that is safe to move a point by.
inline Pose unitPose(const Pose& pose) { return {pose.position, normalized(pose.rotation)}; }

}  // namespace keel::detail
