// Contacts on the seams of concave solids. A solver's are faults, and a retake's are given a normal
// of the true surface. Dropping them instead would let a corner fall through between two parts.
#pragma once

#include "retake/encounter.hpp"
#include "retake/faults.hpp"

namespace keel::detail {

/// Finds the bodies that the solver has pushed with a seam.
void checkSeams(SolvedStep& step, Vector<Fault>& faults);

/// Corrects the encounters of one group's step.
class Seams {
 public:
  void begin() { exits_.clear(); }

  /// If the encounter is on a seam, gives it the normal, point and gap of the surface there.
  void turnOff(Group& group, Encounter& met);

 private:
  // The way by which one collider leaves another, in the other's frame.
  struct Exit {
    ColliderId own, other;
    Vec3 normal;  // zero if there is none
    float level;  // of the collider's origin along the normal, once it is out
  };

  void leaveSolid(Group& group, Encounter& met);

  Vector<Exit> exits_;
};

}  // namespace keel::detail
