// Gives each contact a penetration slop that follows the size of its bodies.
//
// Jolt 5.5 has one slop for a whole system. A marble needs that to be tight, but then every crate
// in a pile is pushed out in every step, which makes the step a quarter slower. Only Jolt's
// position solve reads the slop, so just before that runs, each contact is handed a copy of its
// points with the rest of its slop taken off. Jolt still caches and reports the true overlap.
#pragma once

#include <array>
#include <cstddef>

#include "jolt/common/solver.hpp"
#include "keel/solver/memory.hpp"

namespace keel::jolt {

/// The system's own slop, in metres: a twentieth of the smallest body that Keel is tuned for.
inline constexpr float kLeastSlop = 0.0005F;

/// Pass it to `JPH::PhysicsSystem::Update` in place of `jobs`. It is a job system because nothing
/// else is called between the velocity solve and the position solve.
class ContactSlop final : public JPH::JobSystem {
 public:
  ContactSlop(JPH::PhysicsSystem& system, JPH::JobSystem& jobs) : system_(system), jobs_(jobs) {}

  void makeRoom(std::size_t contacts);
  void shrinkToFit();

  /// How many points had more than the least slop in the last step that solved anything.
  std::size_t loosenedPoints() const { return points_.size(); }

  JobHandle CreateJob(const char* name, JPH::ColorArg color, const JobFunction& function,
                      JPH::uint32 dependencies) override;
  int GetMaxConcurrency() const override { return jobs_.GetMaxConcurrency(); }
  Barrier* CreateBarrier() override { return jobs_.CreateBarrier(); }
  void DestroyBarrier(Barrier* barrier) override { jobs_.DestroyBarrier(barrier); }
  void WaitForJobs(Barrier* barrier) override { jobs_.WaitForJobs(barrier); }

 private:
  /// Storage for one of Jolt's cached points, whose class is private.
  struct alignas(float) PointStorage {
    std::array<std::byte, 36> bytes;
  };

  void loosenContacts();

  // A job talks to the system that made it, which is always `jobs_`.
  void QueueJob(Job* /*job*/) override {}
  void QueueJobs(Job** /*jobs*/, JPH::uint /*count*/) override {}
  void FreeJob(Job* /*job*/) override {}

  JPH::PhysicsSystem& system_;
  JPH::JobSystem& jobs_;
  JobFunction delayedJob_;  ///< Jolt's last job before the position solve.
  detail::Vector<PointStorage> points_;
};

}  // namespace keel::jolt
