// What the kinds of joint that no adapter has hold fixed, as rows.
#pragma once

#include "retake/joint_measures.hpp"

namespace keel::detail {

/// Returns the rows of a joint of any kind. `anchorA` is the world position of its first end, and
/// `reach` the size of its smaller body. `tracked` is a gear's slip, or else the angle near which
/// to take a hinge's.
jacobian::Rows rowsOf(const JointSpec& spec, const jacobian::JointPose& pose, Vec3 anchorA,
                      float reach, float tracked);

}  // namespace keel::detail
