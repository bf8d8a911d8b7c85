// A general joint as rows. The joint has eight degrees of freedom: three offsets, three angles, the
// distance and the swing. Each one that is locked, limited or driven gives one row.
#pragma once

#include "kit/joints/rows.hpp"

namespace keel::kit {

struct RowRole {
  Row::Kind kind;
  std::uint8_t dof;

  bool operator==(const RowRole&) const = default;
};

/// Returns the role of each of the joint's rows, in their order.
RowList<RowRole> layoutOf(const SolverGeneralJoint& joint);

void addGeneralRows(const SolverGeneralJoint& joint, const JointPose& pose,
                    const Trigonometry& trig, Rows& rows);

/// The limits and drive of an `Axis` row. An angular target is moved to the turn that it is to be
/// sought on.
JointAxis axisAt(const SolverGeneralJoint& joint, const Row& row);

}  // namespace keel::kit
