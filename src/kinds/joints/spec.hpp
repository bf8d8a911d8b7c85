// Checks a joint's description, and puts it in the one form that solvers and the core work with.
#pragma once

#include <memory>

#include "core/world.hpp"
#include "support/checker.hpp"

namespace keel::detail {

/// Returns the joint's spec, or null after refusing through `check`. Anchors are converted from the
/// poses that `state` holds.
std::shared_ptr<const JointSpec> makeJointSpec(const World& world, const State& state,
                                               const JointDesc& desc, Checker& check);

}  // namespace keel::detail
