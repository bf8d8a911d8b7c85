// Checks each of the solver's steps, and takes again the part of one that went wrong.
//
// A solver is fast because it looks for contacts once and makes a fixed number of passes. That is
// right for nearly every body, and the checks cost those next to nothing. A group for which it is
// not right is stepped again by the core, exactly, and the solver is told the result.
#pragma once

#include <cstdint>

#include "retake/faults.hpp"
#include "retake/retake.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class Review {
 public:
  void beginStep(World& world);
  SolvedStep& step() { return step_; }

  /// Corrects `Scratch::output` after a solve. It makes queries of the solver, but no writes.
  void correct();

  void sendCorrections();

  /// Stores what the joints did in the whole step.
  void endStep();

 private:
  struct Retaken {
    BodyId id{};
    std::uint32_t group{};  // the last that it was in, counted from 1
    BodyMotion motion{};
  };

  void checkBodies();
  void checkRebound(const ActiveBody& entry, const BodyMotion& start, const BodyMotion& end);
  void noteFast(const ActiveBody& entry, const BodyMotion& start, const BodyMotion& end,
                bool clamped);
  void checkKinematic(const ActiveBody& entry, bool clamped);
  void checkBounces();
  void checkPaths();
  void retake(const Fault& fault);
  bool addWalls();
  bool putHeapToSleep(BodyId member);
  bool hasRestlessNeighbour();
  bool maySleep(BodyId member, bool whole);
  void putChatterToSleep();
  void putNeighboursToSleep();
  void keep(const Retaken& body);
  void keepResult(bool sleeps);
  std::uint32_t groupOf(BodyId body) const;
  std::uint32_t groupOf(TouchingPair pair) const;
  void correctBounces();
  void editOutput();
  void addJointLoads();

  SolvedStep step_;
  ContactChecks contactChecks_;
  JointChecks jointChecks_;
  CharacterChecks characterChecks_;
  Movers movers_;
  Neighbours neighbours_;
  Retake retake_;

  Vector<char> jolted_;
  Vector<BodyId> fast_;
  Vector<Fault> faults_;
  Vector<std::size_t> impacts_;

  std::uint32_t groups_{};
  DenseSet<Retaken> retaken_;
  DenseSet<Retaken> givenUp_;  // the bodies of groups that could not be retaken
  Vector<BodyId> sleepers_;    // those put to sleep whose neighbours have yet to be looked at
  Shoves shoves_;              // those of this sub-step
  Vector<Wall> walls_;
  Vector<std::pair<std::uint32_t, Waypoint>> corners_;
  JointLoads loads_, retakenLoads_;
  Vector<BodyId> corrected_;
};

}  // namespace keel::detail
