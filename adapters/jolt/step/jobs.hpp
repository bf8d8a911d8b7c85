// Runs Jolt's jobs on the host's `JobSystem`, or on threads of the world's own.
#pragma once

#include <memory>

#include "jolt/common/solver.hpp"
#include "jolt/step/thread_buffers.hpp"
#include "keel/job_system.hpp"

namespace keel::jolt {

/// Returns a job system with one thread for each buffer, the stepping thread included. The other
/// threads are workers of `host` if that is not null.
std::unique_ptr<JPH::JobSystem> makeJobSystem(keel::JobSystem* host, ThreadBuffers& buffers);

}  // namespace keel::jolt
