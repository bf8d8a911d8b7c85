// Collects the events of a run or a replay, which the world keeps for only one step.
#pragma once

#include <map>
#include <string>

#include "keel/world.hpp"
#include "programs/cli/report.hpp"

namespace keel::cli {

class Tallier {
 public:
  /// `resumed` says that the world comes from a snapshot, which holds no events.
  Tallier(PhysicsWorld& world, bool resumed);

  /// Learns the names of new joints, which the world forgets when they break.
  void nameJoints(PhysicsWorld& world);

  void countStep(PhysicsWorld& world);
  RunTally finish(PhysicsWorld& world) const;

 private:
  void noteFall(PhysicsWorld& world, BodyId body);

  RunTally tally_;
  std::map<BodyId, Loss> falls_;
  std::map<JointId, std::string> jointNames_;
};

}  // namespace keel::cli
