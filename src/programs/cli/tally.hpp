// Collects the events of a run or a replay, which the world keeps for only one step.
#pragma once

#include <map>
#include <string>

#include "keel/world.hpp"
#include "programs/cli/event_list.hpp"
#include "programs/cli/report.hpp"

namespace keel::cli {

class Tallier {
 public:
  /// `resumed` says that the world comes from a snapshot, which holds no events.
  Tallier(PhysicsWorld& world, bool resumed, bool listsEvents);

  /// Call it before counting a step, if the step may have added objects.
  void learnNames(PhysicsWorld& world);

  void countStep(PhysicsWorld& world);
  RunTally finish(PhysicsWorld& world) const;

 private:
  void noteFall(PhysicsWorld& world, BodyId body);

  RunTally tally_;
  std::map<BodyId, Loss> falls_;
  Names names_;
};

}  // namespace keel::cli
