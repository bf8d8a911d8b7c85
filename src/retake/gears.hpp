// The row of a gear joint, and how far its wheels are out of mesh.
//
// A wheel turns against the line between the two wheels, so gears mesh on a carrier that itself
// turns. A wheel whose axle lies along that line turns against its housing instead: the body that
// holds the axle.
#pragma once

#include "retake/joint_measures.hpp"

namespace keel::detail {

/// Returns the body that a hinge or a wheel joint on a gear's axle holds it to, or a null id for
/// the world. A body that holds both wheels comes first.
BodyId housingOf(const State& state, const JointSpec& gear);

/// Returns the row between the two wheels. `reach` is the size of the smaller one.
jacobian::Row gearRow(const JointSpec& spec, const jacobian::JointPose& pose, float reach,
                      float slip);

/// Returns the vector whose product with the housing's spin adds to the rate of `gearRow`.
Vec3 housingTermOf(const JointSpec& spec, const jacobian::JointPose& pose, float reach);

/// How a gear's bodies have turned between two poses. Poses cannot show whole turns, so the `spun`
/// vectors give about how far each body has turned.
struct GearTurns {
  Vec3 spunA{}, spunB{}, spunHousing{};
  Quat housing{};  ///< The turn of the housing, in world space.
};

/// Returns how far a gear has slipped between two poses, in radians of its first wheel.
float gearSlipBetween(const JointSpec& spec, const jacobian::JointPose& from,
                      const jacobian::JointPose& to, float reach, const GearTurns& turns);

}  // namespace keel::detail
