// What the core works out for a GeneralJoint, so that no solver has to.
#pragma once

#include "core/state.hpp"
#include "keel/limits.hpp"
#include "math/units.hpp"

namespace keel::detail {

/// Of a joint that has been checked.
SolverGeneralJoint simplified(const GeneralJoint& joint, const SiFactors& si);

bool hasDrive(const SolverGeneralJoint& joint);

/// Whether a drive has a speed to keep, or is still on its way to a position. Under load a spring
/// never arrives, so it is on its way for as long as its axis moves.
bool isDriving(const State& state, const JointSpec& spec);

}  // namespace keel::detail
