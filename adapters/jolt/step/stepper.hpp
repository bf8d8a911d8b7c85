// One step of the simulation, with no contact lost.
//
// Jolt 5.5 drops the contacts that it has no room for. Room is made ahead of the need; when a step
// outruns that, it is undone from the checkpoint that `ThreadBuffers` requested, and taken again
// with more room. Either way the result is the one that unlimited room would give.
//
// Jolt also picks a step's joints before it looks for contacts, so a sleeper that a contact wakes
// would fly free of its joints for a step. That step is undone too, and taken with the body awake.
#pragma once

#include <cstdint>
#include <memory>

#include "jolt/bodies/bodies.hpp"
#include "jolt/bodies/space.hpp"
#include "jolt/internals/checkpoint.hpp"
#include "jolt/internals/step_hooks.hpp"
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
          Joints& joints, ThreadBuffers& buffers, ContactReport& report);

  Result<> step(float dt, StepOutput& output);

  /// Makes room for steps in which `awake` of `bodies` bodies have `contacts` contacts.
  void makeRoom(std::uint32_t bodies, std::uint32_t awake, std::uint32_t contacts);
  void shrinkToFit();

 private:
  /// A body's velocities as the step began. Gravity and damping change them before a checkpoint can
  /// be requested.
  struct Velocities {
    Vec3 linear, angular;
  };

  ContactRoom expectedDemand(std::size_t awake, ContactRoom last) const;
  void setTimeBeforeSleep(float dt);
  void prepareAwakeBodies(float dt);
  bool trySolve(float dt);
  bool undoAndGrow();
  bool undoAndWakeJointed();
  void undo();
  void listMoved(detail::Vector<BodyMotion>& moved) const;

  void OnBodyActivated(const JPH::BodyID& id, JPH::uint64 userData) override;
  void OnBodyDeactivated(const JPH::BodyID& id, JPH::uint64 userData) override;

  SolverSettings settings_;
  Space& space_;
  Bodies& bodies_;
  Joints& joints_;
  ThreadBuffers& buffers_;
  std::unique_ptr<JPH::JobSystem> jobs_;
  StepHooks hooks_;
  ContactListener listener_;
  ContactReport& report_;

  bool solving_{};
  detail::Vector<JPH::BodyID> awake_;  ///< The bodies that were awake as the step began.
  detail::Vector<Velocities> velocities_;

  /// The bodies that the step woke, with the poses in which they slept.
  detail::Vector<BodyPose> woken_;

  detail::Vector<JPH::BodyID> fellAsleep_, wokenWithJoints_;
  Checkpoint checkpoint_;
};

}  // namespace keel::jolt
