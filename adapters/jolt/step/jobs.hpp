// Runs Jolt's jobs on the host's `JobSystem`, or on threads of the world's own.
#pragma once

#include <cstdint>
#include <memory>

#include "jolt/common/solver.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/job_system.hpp"
#include "keel/solver/job_queue.hpp"

namespace keel::jolt {

/// One of Jolt's jobs, whose class only a job system may name.
struct QueuedJob {
  void (*run)(void* job);
  void* job;
  const ThreadBuffers* buffers;

  void operator()(std::uint32_t worker) const {
    buffers->assignThisThread(worker);
    run(job);
  }
};

/// Defined in thread_buffers.cpp. jobs.cpp has no RTTI, so a shared pointer that was made there
/// would fail UBSan's check of virtual calls.
std::shared_ptr<JobQueue<QueuedJob>> makeJobQueue(keel::JobSystem& host, ThreadBuffers& buffers);

/// Returns a job system with one thread for each buffer, the stepping thread included. The other
/// threads are workers of `host` if that is not null.
std::unique_ptr<JPH::JobSystem> makeJobSystem(keel::JobSystem* host, ThreadBuffers& buffers);

}  // namespace keel::jolt
