// A thread pool, for a world that was given none.
#pragma once

#include <memory>

#include "keel/job_system.hpp"

namespace keel::box2d3 {

/// It allocates nothing while it holds no more jobs than threads, and finishes them before it ends.
std::unique_ptr<JobSystem> makeOwnThreads(int count);

}  // namespace keel::box2d3
