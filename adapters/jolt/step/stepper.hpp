// One step of the simulation, with no contact lost.
//
// Jolt 5.5 drops the contacts that it has no room for. Room is made ahead of the need; when a step
// outruns that, it is undone from what was saved at the lanes' alarm, and taken again in a larger
// system. Either way the result is the one that unlimited room would give.
//
// Jolt also picks a step's joints before it looks for contacts, so a sleeper that a contact wakes
// would fly free of its joints for a step. That step is undone too, and taken with the body awake.
#pragma once

#include <memory>
#include <vector>

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/internals/checkpoint.hpp"
#include "jolt/joints/joints.hpp"
#include "jolt/step/contact_listener.hpp"
#include "jolt/step/contact_report.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/solver/contact_rules.hpp"
#include "keel/solver/step_output.hpp"

namespace keel::jolt {

class Stepper final : private JPH::BodyActivationListener {
 public:
  Stepper(const SolverSettings& settings, const ContactRules& rules, Space& space, Bodies& bodies,
          Joints& joints, Lanes& lanes);

  Result<> step(float dt, StepOutput& output);
  ContactReport& contacts() { return report_; }

 private:
  /// Gravity and damping change these before the alarm can sound.
  struct Velocities {
    Vec3 linear, angular;
  };

  Capacity expectedDemand() const;
  void setTimeBeforeSleep(float dt);
  void prepareAwakeBodies(float dt);
  bool trySolve(float dt);
  bool undoAndGrow();
  bool undoAndWakeJointed();
  void undo();
  void findLateContacts();
  void listMoved(std::vector<BodyMotion>& moved) const;

  void OnBodyActivated(const JPH::BodyID& id, JPH::uint64 userData) override;
  void OnBodyDeactivated(const JPH::BodyID& id, JPH::uint64 userData) override;

  SolverSettings settings_;
  Space& space_;
  Bodies& bodies_;
  Joints& joints_;
  Lanes& lanes_;
  std::unique_ptr<JPH::JobSystem> jobs_;
  ContactListener listener_;
  ContactReport report_;

  bool solving_{};
  std::vector<JPH::BodyID> awake_;  ///< As the step began.
  std::vector<Velocities> velocities_;
  std::vector<Placement> woken_;  ///< As they lay.
  std::vector<JPH::BodyID> fellAsleep_, lateRisers_, jointedRisers_;
  Checkpoint checkpoint_;
};

}  // namespace keel::jolt
