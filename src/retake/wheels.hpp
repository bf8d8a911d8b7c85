// Vehicles whose wheels stand on a dynamic body. Only a retake pushes that body.
#pragma once

#include "retake/faults.hpp"
#include "retake/group.hpp"

namespace keel::detail {

/// Finds those vehicles, and ties each to its ground.
void checkWheels(const World& world, Neighbours& neighbours, Vector<Fault>& faults);

/// Adds the suspension and the tyres of the group's members, for `seconds` of the step.
void addWheelRows(Group& group, ExactSolver& solver, float seconds);

}  // namespace keel::detail
