// Keeps a world's events from step to step, and fails the test on any that are out of balance or
// out of order. It polls, so that the world under test has no listener that the test did not add.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "keel/world.hpp"

namespace keel::conformance {

class EventLog {
 public:
  /// Call it after each step.
  void record(const PhysicsWorld& world);

  /// Forgets the events, but not which pairs are open.
  void clear();

  /// Whether no pair began or ended since `clear`.
  bool pairsUnchanged() const {
    return starts.empty() && ends.empty() && enters.empty() && exits.empty();
  }

  std::size_t openContacts() const { return touching_.size(); }
  std::size_t openTriggers() const { return overlapping_.size(); }

  bool operator==(const EventLog&) const = default;

  std::vector<CollisionStart> starts;
  std::vector<CollisionStay> stays;
  std::vector<CollisionEnd> ends;
  std::vector<TriggerEnter> enters;
  std::vector<TriggerExit> exits;
  std::vector<BodySleep> sleeps;
  std::vector<BodyWake> wakes;
  std::vector<JointBreak> breaks;
  std::vector<FellOutOfWorld> falls;
  std::vector<Crushed> crushes;
  std::vector<WaterEnter> splashes;
  std::vector<WaterExit> surfacings;

 private:
  std::set<std::pair<ColliderId, ColliderId>> touching_, overlapping_;
  std::set<std::pair<BodyId, FieldId>> wet_;
};

}  // namespace keel::conformance
