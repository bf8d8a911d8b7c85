// Takes a group's step again, from where it began.
//
// The step is cut into as many parts as its joints need. Each part begins with gravity and forces,
// and is cut again wherever a member meets something. Every cut has a solve, so a body bounces when
// and where it should and goes on with the time that it has left.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "retake/group_characters.hpp"
#include "retake/group_contacts.hpp"
#include "retake/group_joints.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class Retake {
 public:
  /// Returns a body that `body` passed into on the solver's path, or null.
  BodyId findObstacle(SolvedStep& step, Movers& movers, BodyId body);

  /// Gives the runs that follow a budget of work to share.
  void beginFault();
  bool isSpent() const;

  /// Returns false if the group is past solving, and then the solver's result must stand.
  bool run(SolvedStep& step, Movers& movers, const Neighbours& neighbours, const JointLoads& loads,
           std::span<const Wall> walls);

  // The result of `run`.

  Group& group() { return group_; }
  const GroupJoints& joints() const { return joints_; }
  const HeldContacts& contacts() const { return held_; }
  std::span<const Shove> shoves() const { return shoves_; }
  std::span<const Waypoint> corners() const { return corners_; }

  /// Each member that pushed a dynamic body or a character outside the group, and that body.
  std::span<const std::pair<BodyId, BodyId>> pushed() const { return pushed_; }

 private:
  float nextPart();
  bool takePart(float seconds);
  void setVelocities(std::size_t member, Vec3 linear, Vec3 angular);
  void kick(float seconds);
  void takeBackKick(float seconds);
  bool solveVelocities(float seconds, bool driven);
  float safeShareOfCorrection();
  void slowByCorrection(float most);
  bool solvePositions(float seconds);
  void drift(float seconds);

  Group group_;
  Survey survey_;
  GroupContacts contacts_;
  GroupJoints joints_;
  GroupCharacters characters_;
  ExactSolver solver_;
  Vector<ExactSolver::Body> bodies_;
  Vector<Acceleration> pulls_;

  std::uint64_t surveyWork_{}, mostWork_{};
  std::uint32_t solves_{};
  HeldContacts held_;
  std::span<const Shove> shoves_;
  Vector<Waypoint> corners_;
  Vector<std::pair<BodyId, BodyId>> pushed_;
};

}  // namespace keel::detail
