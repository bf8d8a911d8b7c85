// Contacts on the seams of concave solids. A solver's are faults, and a retake's are given a normal
// of the true surface. Dropping them instead would let a corner fall through between two parts.
#pragma once

#include "retake/encounter.hpp"
#include "retake/faults.hpp"

namespace keel::detail {

/// Finds the bodies that the solver has pushed with a seam.
void checkSeams(SolvedStep& step, Vector<Fault>& faults);

/// If the encounter is on a seam, gives it the normal, point and gap of the surface there.
void turnOffSeam(Group& group, Encounter& met);

}  // namespace keel::detail
