// Runs Box2D's tasks on the host's `JobSystem`, or on threads of the world's own.
#pragma once

#include <box2d/box2d.h>

#include <memory>

#include "keel/job_system.hpp"
#include "keel/solver/records.hpp"

namespace keel::box2d3 {

inline constexpr int kMaxWorkers = 64;  ///< Box2D's limit.

class Tasks {
 public:
  explicit Tasks(const SolverSettings& settings);

  /// Sets the world's task hook, unless it has one thread.
  void serve(b2WorldDef& def) const;

 private:
  class Queue;

  std::unique_ptr<JobSystem> ownThreads_;
  std::shared_ptr<Queue> queue_;
};

}  // namespace keel::box2d3
