// Bodies in water. Its force was worked out for each body alone, so a solver that then loads the
// body finds the water too soft. In a retake the water has rows, and bears any load.
#pragma once

#include "retake/faults.hpp"
#include "retake/group.hpp"

namespace keel::detail {

/// Finds the floating bodies that a joint holds or a dynamic body touches.
void checkFloaters(SolvedStep& step, Vector<Fault>& faults);

void addWaterRows(Group& group, ExactSolver& solver, float seconds);

}  // namespace keel::detail
