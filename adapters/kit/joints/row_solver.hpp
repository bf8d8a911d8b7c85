// Solves a 3D joint's rows, for the joints that a solver gets wrong or cannot express. The solver's
// own constraint class reads the bodies, and applies the amounts that these functions return.
//
// Each row is made independent of the locks before it by Gram-Schmidt, weighted by the bodies'
// masses and axis locks. One pass then satisfies them all, and a row that the axis locks leave with
// nothing to do vanishes. A limit acts before it is passed.
#pragma once

#include "keel/detail/joint_rows.hpp"
#include "kit/joints/axis_response.hpp"
#include "kit/spatial/inverse_mass.hpp"

namespace keel::kit {

using detail::jacobian::Row;
using detail::jacobian::RowList;
using detail::jacobian::Rows;

struct PreparedRow {
  Row row;

  /// What a unit impulse takes from body A's velocities, and adds to body B's.
  Vec3 linearA, angularA, linearB, angularB;

  float mass{};             ///< The effective mass, or 0 if the row has nothing to do.
  AxisResponse response{};  ///< Set only for an `Axis` row, by `prepareResponses`.
};

using PreparedRows = RowList<PreparedRow>;

PreparedRows prepareRows(const Rows& rows, const InverseMass& a, const InverseMass& b);

/// Call this once in each step, before `solveVelocity`.
void prepareResponses(PreparedRows& rows, const SolverJoint& joint, float dt);

/// One iteration. Takes the row's impulse so far and its present rate, and returns its new total.
float solveVelocity(const PreparedRow& prepared, float impulse, float rate, SolverMotor motor,
                    float dt);

/// Returns the pseudo-impulse that removes `share` of the row's position error.
float solvePosition(const PreparedRow& prepared, const SolverJoint& joint, float share);

}  // namespace keel::kit
