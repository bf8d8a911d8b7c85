// What the core works out for a GeneralJoint, so that no solver has to.
#pragma once

#include "core/state.hpp"
#include "keel/limits.hpp"
#include "math/units.hpp"

namespace keel::detail {

/// Converts a checked GeneralJoint to SI units, and drops the limits and drives that cannot act.
SolverGeneralJoint simplified(const GeneralJoint& joint, const SiFactors& si);

bool hasDrive(const SolverGeneralJoint& joint);

/// Returns whether a drive has a speed to keep, or is still on its way to a position. Under load a
/// spring never arrives, so it is on its way for as long as its axis moves.
bool isDriving(const State& state, const JointSpec& spec);

}  // namespace keel::detail
