// Finds what a group's members touch, and what they could reach along their flights.
#pragma once

#include <cstddef>
#include <span>

#include "retake/crossings.hpp"
#include "retake/movers.hpp"
#include "retake/neighbours.hpp"
#include "retake/seam_contacts.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class Survey {
 public:
  /// Without `neighbours`, the survey is a check of a path that the solver took. It then makes no
  /// contact, and lets a body sink in by `kSafeShare`.
  void begin(Group& group, Movers& movers, const Neighbours* neighbours);

  /// Looks along the members' flights, and returns for how many of the seconds it could.
  float look(float seconds);

  /// Returns whether the members' flights are still those that were looked along.
  bool stillHolds(float seconds) const;

  std::span<const Encounter> encounters() const { return encounters_; }
  Crossing firstCrossing(float seconds);

 private:
  void lookFrom(std::size_t member, const ColliderRecord& collider);
  bool mayMeet(const Participant& own, const ColliderRecord& collider,
               const ColliderRecord& other) const;
  void queryPath(const Flight& flight, const ColliderRecord& collider, const Sway& sway,
                 float margin);
  void findCandidates(std::size_t member, const ColliderRecord& collider, const Sway& sway);
  bool heeds(const BodyRecord& own, const BodyRecord& other) const;
  bool couldPass(const BodyRecord& body, float travel, float thickness) const;
  bool guard(Encounter& encounter, const Sway& sway) const;
  void lookAt(Encounter encounter, const Sway& sway);
  bool hasComeRound(const Encounter& met) const;
  void addHit(Encounter encounter, const SolverHit& hit, const Pose& toNow);
  void hideFlushPieces(std::size_t first);
  float nearGapOf(std::size_t member) const;

  Group* group_{};
  Movers* movers_{};
  const Neighbours* neighbours_{};
  float seconds_{};  // how far ahead the survey reaches
  Vector<Flight> surveyed_;
  Vector<Encounter> encounters_;
  Vector<ColliderId> candidates_;
  Vector<SolverHit> hits_;
  Vector<const Encounter*> surfaces_;
  Crossings crossings_;
  Seams seams_;
};

}  // namespace keel::detail
