// What the core works out for a GeneralJoint, so that no solver has to.
#pragma once

#include "core/state.hpp"
#include "keel/limits.hpp"
#include "math/units.hpp"

namespace keel::detail {

/// What differs between moving and turning.
struct Measure {
  float most;                    ///< Of a limit, in SI.
  float position, gain, effort;  ///< The factors to SI.
};

inline Measure linearMeasure(const SiFactors& si) {
  return {limits::kMaxSize, si.length, si.mass, si.force};
}

inline Measure angularMeasure(const SiFactors& si) { return {kPi, 1, si.torque, si.torque}; }

/// Of a joint that has been checked.
SolverGeneralJoint simplified(const GeneralJoint& joint, const SiFactors& si);

bool hasDrive(const SolverGeneralJoint& joint);

/// Whether a drive has a speed to keep, or is still on its way to a position. Under load a spring
/// never arrives, so it is on its way for as long as its axis moves.
bool isDriving(const State& state, const JointSpec& spec);

}  // namespace keel::detail
