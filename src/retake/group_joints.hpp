// The joints of a group, as rows for its solver.
//
// A light link under a heavy load swings faster than any step can follow, and that is what throws a
// chain apart. So a link is given as much more inertia as its load calls for. Only fast turning is
// damped by that, and a link with little load gets none.
#pragma once

#include <cstddef>
#include <span>

#include "retake/actuators.hpp"
#include "retake/gears.hpp"
#include "retake/group.hpp"
#include "retake/joint_measures.hpp"
#include "support/vectors.hpp"

namespace keel::detail {

class GroupJoints {
 public:
  struct Joint {
    const JointRecord* record{};
    std::size_t a{}, b{};  ///< The participants.
    SolverMotor motor{};
    float nearAngle{}, reach{};
    jacobian::JointPose pose{};
    jacobian::Rows rows{};

    JointLoad load{};
    JointReaction impulse{};  ///< What the last solve gave.
    Vec3 tension{};           ///< The impulse that its bodies have been steadied for.
    bool yields{};            ///< It breaks in this solve, and passes on only `impulse`.
    std::size_t firstRow{}, endRow{};

    // These are for a gear.
    GearTurns turns{};  ///< How its bodies have turned since `pose`.
    std::size_t housing{Group::kWorld};
    Quat housingRotation{};  ///< As of `pose`.
    Vec3 housingTerm{};

    Burden burden{};

    /// Rows have bounds of their own, so three that share a cap are first solved without any. If
    /// they exceed it, `caps` divides it among them, in the direction that they took.
    std::size_t sharingRow{};
    float sharedCap{kInfinity};
    std::optional<Vec3> caps{};
  };

  void begin(Group& group, const JointLoads& earlier);
  std::span<const Joint> all() const { return joints_; }

  /// Makes the rows for where the bodies are now, and returns the greatest `strainOf` any joint.
  float measure(Group& group);

  /// Gives the bodies the inertia that their loads call for, over `seconds`.
  void steady(Group& group, std::span<ExactSolver::Body> bodies, float seconds);

  /// Motors and springs act only if `driven`, which is once in each part of a step.
  void addVelocityRows(Group& group, ExactSolver& solver, float seconds, bool driven);

  /// Reads a solve. Returns whether a load has outgrown what its bodies were steadied for.
  bool read(Group& group, const ExactSolver& solver, float seconds);

  /// Bounds the actuators that have exceeded their cap, or with `every` all that have one. Returns
  /// whether any had exceeded it.
  bool capEfforts(const ExactSolver& solver, bool every);

  /// Makes the joints that are most overloaded yield, or with `every` all that are. Returns whether
  /// there are any. `until` is the time into the step that the solve reaches.
  bool breakOverloaded(const World& world, float until, bool every);

  /// Adds the last solve to the joints' loads.
  void accept();

  /// Follows the hinges' turns through a drift that the group is about to make.
  void drift(Group& group, float seconds);

  void addPositionRows(Group& group, ExactSolver& solver);

  /// Counts in the joints' loads that `share` times the solved correction was added to the
  /// velocities.
  void addCorrection(const ExactSolver& solver, float share);

 private:
  class RowMaker;

  Burden burdenOf(Group& group, const Joint& joint);
  JointReaction impulseOf(const Joint& joint, const ExactSolver& solver) const;

  Vector<Joint> joints_;
  Vector<JointId> ids_;
  Vector<std::size_t> carried_;
  Vector<float> scales_;          // what each member needs
  Vector<jacobian::Row> solved_;  // the rows that were added, from each joint's `firstRow`
  ExactSolver probe_;
};

}  // namespace keel::detail
