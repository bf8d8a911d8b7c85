// Checks a joint's description, and puts it in the one form that solvers and the core work with.
#pragma once

#include <memory>

#include "core/state.hpp"
#include "core/world.hpp"
#include "keel/limits.hpp"
#include "math/units.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Returns the joint's spec, or null after refusing through `check`. Anchors are converted from the
/// poses that `state` holds.
std::shared_ptr<const JointSpec> makeJointSpec(const World& world, const State& state,
                                               const JointDesc& desc, Checker& check);

bool checkJoint(const World& world, const State& state, const JointDesc& desc, Checker& check);

/// Turns a checked description's anchors into frames, and measures a length that it omits.
void placeJoint(const State& state, Dimension dimension, JointDesc& desc);

/// Converts a checked GeneralJoint to SI units, and drops the limits and drives that cannot act.
SolverGeneralJoint simplified(const GeneralJoint& joint, const SiFactors& si);

bool hasDrive(const SolverGeneralJoint& joint);

/// Returns whether a drive has a speed to keep, or is still on its way to a position. Under load a
/// spring never arrives, so it is on its way for as long as its axis moves.
bool isDriving(const State& state, const JointSpec& spec);

}  // namespace keel::detail
