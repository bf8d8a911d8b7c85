// Runs Jolt's jobs on the host's thread pool.
#pragma once

#include <memory>

#include "keel/job_system.hpp"
#include "lanes.hpp"
#include "solver.hpp"

namespace keel::jolt {

/// It keeps as many of the host's workers busy as there are lanes after the first.
std::unique_ptr<JPH::JobSystem> makeHostJobs(keel::JobSystem& host, Lanes& lanes);

}  // namespace keel::jolt
