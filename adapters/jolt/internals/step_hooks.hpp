// What the adapter does in the middle of Jolt's step.
#pragma once

#include "jolt/common/solver.hpp"
#include "jolt/internals/contact_slop.hpp"

namespace keel::jolt {

/// Pass it to `JPH::PhysicsSystem::Update` in place of `jobs`. It is a job system because nothing
/// else is called between the velocity solve and the position solve, or before the step returns.
class StepHooks final : public JPH::JobSystem {
 public:
  StepHooks(JPH::PhysicsSystem& system, JPH::JobSystem& jobs) : system_(system), jobs_(jobs) {}

  ContactSlop& slop() { return slop_; }

  /// Whether a step since the last call had no room for some contact. This replaces the result of
  /// `Update`, which Jolt asserts is no error, although the adapter takes such a step again.
  bool takeOverflow();

  JobHandle CreateJob(const char* name, JPH::ColorArg color, const JobFunction& function,
                      JPH::uint32 dependencies) override;
  int GetMaxConcurrency() const override { return jobs_.GetMaxConcurrency(); }
  Barrier* CreateBarrier() override { return jobs_.CreateBarrier(); }
  void DestroyBarrier(Barrier* barrier) override { jobs_.DestroyBarrier(barrier); }
  void WaitForJobs(Barrier* barrier) override;

 private:
  // A job talks to the system that made it, which is always `jobs_`.
  void QueueJob(Job* /*job*/) override {}
  void QueueJobs(Job** /*jobs*/, JPH::uint /*count*/) override {}
  void FreeJob(Job* /*job*/) override {}

  JPH::PhysicsSystem& system_;
  JPH::JobSystem& jobs_;
  JobFunction delayedJob_;  ///< Jolt's last job before the position solve.
  ContactSlop slop_;
  bool overflowed_{};
};

}  // namespace keel::jolt
