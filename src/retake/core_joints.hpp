// What the kinds of joint that no adapter has hold fixed, as rows.
#pragma once

#include "retake/joint_measures.hpp"

namespace keel::detail {

/// Returns the rows of a joint of any kind. `anchorA` is the world position of its first end, and
/// `reach` the size of its smaller body. `tracked` is a gear's slip, or else the angle near which
/// to take a hinge's.
jacobian::Rows rowsOf(const JointSpec& spec, const jacobian::JointPose& pose, Vec3 anchorA,
                      float reach, float tracked);

/// Returns how far a gear has slipped between two poses, in radians of its first wheel. Poses
/// cannot show whole turns, so `spunA` and `spunB` give about how far each body has turned.
float gearSlipBetween(const JointSpec& spec, const jacobian::JointPose& from,
                      const jacobian::JointPose& to, float reach, Vec3 spunA, Vec3 spunB);

/// Returns the angle from `from` to `to`, as they are seen along the unit vector `axis`.
float angleAbout(Vec3 axis, Vec3 from, Vec3 to);

}  // namespace keel::detail
